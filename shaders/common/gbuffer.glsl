// The compressed G-buffer: a surface's material in 16 bytes. Its normal and depth have images of their
// own, and what it emits goes straight to the colour target.
//
//   x  base colour 8:8:8 (square roots), occlusion 8
//   y  roughness 8, metallic 8, geometric normal 8:8
//   z  dielectric F0 8:8:8 (square roots), specular 8
//   w  the flags below
//
// A second image has a word for each layer over that base. It is written and read only where a flag says so.
//
//   x  clearcoat 5, its roughness 5, its normal 10:10
//   y, z  the instance and the triangle of a surface that has more than all this holds, and so is described again
#include "world/surface.glsl"

const uint GBUFFER_HAS_LODS = 1, GBUFFER_HAS_COAT = 2, GBUFFER_HAS_MORE = 4;

bool has_more(Surface surface) {
    return HAS_LAYERS && has_rich_layers(surface) || HAS_SHADERS && surface.responds;
}

uint pack_bytes(ivec4 bytes) {
    return bytes.x & 255 | (bytes.y & 255) << 8 | (bytes.z & 255) << 16 | bytes.w << 24;
}

uvec4 pack_layers(Surface surface, TrianglePoint point) {
    uvec2 coat_normal = nearest_integers(to_octahedron(surface.clearcoat_normal) * 511.0) + 511;
    uvec2 coat = nearest_integers(saturate(vec2(surface.clearcoat, sqrt(surface.clearcoat_roughness))) * 31.0);
    return uvec4(coat.x | coat.y << 5 | coat_normal.x << 10 | coat_normal.y << 20, point.instance, point.triangle, 0);
}

uvec4 pack_material(Surface surface) {
    vec4 x = saturate(vec4(sqrt(surface.base_color), surface.occlusion)) * 255.0;
    vec4 y = vec4(saturate(vec2(surface.roughness, surface.metallic)) * 255.0, to_octahedron(surface.geometric_normal) * 127.0);
    vec4 z = saturate(vec4(sqrt(surface.dielectric_f0), surface.specular)) * 255.0;
    return uvec4(pack_bytes(nearest_integers(x)), pack_bytes(nearest_integers(y)), pack_bytes(nearest_integers(z)),
                 (surface.has_lods ? GBUFFER_HAS_LODS : 0) | (surface.clearcoat > 0.0 ? GBUFFER_HAS_COAT : 0) | (has_more(surface) ? GBUFFER_HAS_MORE : 0));
}

// An opaque surface that emits nothing, without its layers.
Surface unpack_surface(uvec4 material, uint normal, vec3 position) {
    vec4 x = unpackUnorm4x8(material.x), y = unpackUnorm4x8(material.y), z = unpackUnorm4x8(material.z);
    Surface surface = plain_surface();
    surface.position = position;
    surface.geometric_normal = from_octahedron(unpackSnorm4x8(material.y).zw);
    surface.normal = unpack_direction(normal);
    surface.base_color = x.rgb * x.rgb;
    surface.occlusion = x.a;
    surface.roughness = y.x;
    surface.metallic = y.y;
    surface.dielectric_f0 = z.rgb * z.rgb;
    surface.specular = z.a;
    surface.clearcoat = surface.clearcoat_roughness = 0.0;
    surface.clearcoat_normal = surface.normal;
    surface.alpha = 1.0;
    surface.emissive = surface.absorption = vec3(0);
    surface.transmission = surface.thickness = 0.0;
    surface.ior = 1.5;
    surface.front_facing = true;
    surface.unlit = false;
    surface.has_lods = (material.w & GBUFFER_HAS_LODS) != 0;
    return surface;
}

void unpack_layers(uvec4 layers, inout Surface surface) {
    vec2 coat = vec2(layers.xx >> uvec2(0, 5) & 31u) / 31.0;
    surface.clearcoat = coat.x;
    surface.clearcoat_roughness = coat.y * coat.y;
    surface.clearcoat_normal = from_octahedron(vec2(layers.xx >> uvec2(10, 20) & 1023u) / 511.0 - 1.0);
}
