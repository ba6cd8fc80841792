// What rays carry, and what they read of the surfaces that they pass.
#include "world/surface.glsl"

// An instance is in just the default layer, or in others, which `accepts` tells apart. No ray has the last
// mask. It hides an instance, where a mask of 0 would make Mesa take it as inactive.
const uint MASK_DEFAULT_LAYER = 1, MASK_OTHER_LAYERS = 2, MASK_CASTS_SHADOWS = 4, MASK_HIDDEN = 8;
const uint NO_INSTANCE = ~0u;
const float ENDLESS = 1e20;

// Until something is hit, two fields tell `accepts` what to do with surfaces that are seen through.
struct Hit {
    uint instance;
    uint triangle; // before: a seed with which to pass blended surfaces by chance, or 0 to stop at them
    vec2 weights;
    float distance; // before: how far along the ray such surfaces have been passed already
};

struct Shadow {
    vec3 transmittance;
    vec3 optical_depth; // of the solids on the way, whose faces are met in any order
    bool has_arrived;
};

// Whether a ray only seems to hit a vast triangle, since it starts in its plane or leads away from it. Traversal
// cannot tell within centimetres, and a start that far off the surface would lose the shadows of small things.
bool misses_vast_plane(uint instance, uint triangle, vec3 origin, vec3 direction) {
    MeshPtr mesh = part_of(instance).mesh;
    mat3 corners = placed(transform_of(instance), corner_positions(mesh, corners_of(mesh, triangle)));
    if (!is_vast(corners)) return false;
    vec4 plane = plane_of(corners);
    // The planes of a tilted quad's two triangles differ by this much.
    float doubt = ROUNDING * dot(abs(plane.xyz), magnitude_of(corners));
    return height_above(plane, origin) * sign(dot(plane.xyz, direction)) >= -doubt;
}

// What the view's layers leave out is hidden from the camera, and unless it casts shadows, from all other rays too.
bool is_left_out(uint instance, bool is_from_camera) {
    bool casts_shadows = (frame.instances.items[instance].flags & INSTANCE_CASTS_SHADOWS) != 0;
    return !is_in_view(frame.instances.items[instance].layers) && (is_from_camera || !casts_shadows);
}

// The share of rays that a point stops.
float coverage_at(GpuPart part, TrianglePoint point) {
    if ((part.flags & (PART_MASKED | PART_BLENDED)) == 0) return 1.0;
    float alpha = alpha_at(part, point);
    return (part.flags & PART_MASKED) != 0 ? float(alpha >= part.material.value.alpha_cutoff) : saturate(alpha);
}

// One map at a point, or white if the material lacks it.
vec4 map_at(GpuPart part, uint map, TrianglePoint point) {
    if (!has_map(part.material, map)) return vec4(1);
    Coordinates at = coordinates_at(part.mesh, uv_set_of(part.material, map), corners_of(part.mesh, point.triangle), point);
    vec4 texel = sample_map(part.material, map, at);
    return map == MAP_BASE_COLOR ? straightened(part.material, texel) : texel;
}
