// The properties of a surface.
#include "world/shading/interface.glsl"

// Normals point to the side that it is seen from. Of the fields that hosts' shaders know too:
//   alpha is 1 unless the material blends;
//   roughness is perceptual, as in glTF;
//   an unlit surface has its colour in `emissive`, and reflects nothing;
//   thickness is in metres, and 0 for a thin wall.
struct Surface {
    SURFACE_FIELDS(DECLARE_FIELD)
    vec3 position;
    vec3 geometric_normal;
    vec3 dielectric_f0; // before `specular` scales it
    bool front_facing;
    bool unlit;
    bool responds; // see `response_to`
    bool has_lods; // so that another view may see a slightly different shape
};

// One without the layers of HAS_LAYERS, whose other fields are undefined.
Surface plain_surface() {
    Surface surface;
    surface.sheen_color = surface.anisotropy_direction = surface.diffuse_transmission_color = vec3(0);
    surface.sheen_roughness = surface.anisotropy = surface.dispersion = surface.diffuse_transmission = 0.0;
    surface.iridescence = surface.iridescence_thickness = 0.0;
    surface.iridescence_ior = 1.0;
    surface.responds = false;
    return surface;
}

bool has_rich_layers(Surface surface) {
    return surface.sheen_color != vec3(0) || surface.anisotropy + surface.iridescence + surface.diffuse_transmission > 0.0;
}

// How far red's and blue's indices of refraction lie from green's.
float ior_spread(Surface surface) {
    return (surface.ior - 1.0) * 0.025 * surface.dispersion;
}
