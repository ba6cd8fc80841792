// A material's textures and colours at a point.
#include "world/point.glsl"

bool has_map(MaterialPtr material, uint map) {
    return (material.value.present_maps & 1u << map) != 0;
}

uint uv_set_of(MaterialPtr material, uint map) {
    return material.value.maps[map].sampling & 255u;
}

#define MAP_SAMPLER(map) nonuniformEXT(sampler2D(textures[nonuniformEXT(map.image)], samplers[nonuniformEXT(map.sampling >> 8 & 255u)]))

// Anisotropic filtering for a device that has none: taps along the footprint's longer side.
vec4 sample_in_taps(GpuMap map, vec2 uv, mat2 gradients) {
    vec2 size = vec2(textureSize(MAP_SAMPLER(map), 0)), lengths = vec2(length(gradients[0] * size), length(gradients[1] * size));
    if (lengths.x < lengths.y) gradients = mat2(gradients[1], gradients[0]), lengths = lengths.yx;
    uint taps = clamp(uint(min(lengths.x / max(lengths.y, 1.0), 16.0) + 0.5), 1, map.sampling >> 16);
    vec2 step = gradients[0] / taps;
    vec4 sum = vec4(0);
    for (uint tap = 0; tap < taps; tap++) sum += textureGrad(MAP_SAMPLER(map), uv + step * (tap + 0.5 - 0.5 * taps), step, gradients[1]);
    return sum / taps;
}

vec4 sample_map(GpuMap it, Coordinates at) {
    mat2 linear = mat2(it.linear), gradients = linear * at.gradients;
    vec2 uv = linear * at.uv + it.offset;
    if (at.shift != vec2(0)) {
        // Whole tiles are taken off first, unless the sampler clamps, to leave bits for the shift.
        bvec2 repeats = notEqual((it.sampling >> 8 & 255u) / uvec2(1, 3) % 3, uvec2(2));
        precise vec2 within_tiles = mix(uv, uv - 2.0 * round(uv / 2.0), repeats);
        uv = within_tiles + linear * at.shift;
    }
    if (HAS_TAPS && it.sampling >> 16 > 1) return sample_in_taps(it, uv, gradients);
    return textureGrad(MAP_SAMPLER(it), uv, gradients[0], gradients[1]);
}

vec4 sample_map(MaterialPtr material, uint map, Coordinates at) {
    return sample_map(material.value.maps[map], at);
}

vec4 vertex_color(PairsPtr colors, uint vertex) {
    uvec2 halves = colors.items[vertex];
    return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
}

vec4 color_at(MeshPtr mesh, uvec3 corners, vec3 weights) {
    PairsPtr colors = mesh.value.colors;
    if (IS_NULL(colors)) return vec4(1);
    return mat3x4(vertex_color(colors, corners.x), vertex_color(colors, corners.y), vertex_color(colors, corners.z)) * weights;
}

vec4 base_color_factor(GpuPart part, uint instance, uvec3 corners, vec3 weights) {
    return part.material.value.base_color * values_of(instance).tint * color_at(part.mesh, corners, weights);
}

// A texel of the base colour's map, with straight alpha.
vec4 straightened(MaterialPtr material, vec4 texel) {
    return material.value.is_premultiplied != 0 ? vec4(texel.rgb / max(texel.a, 1.0 / 512.0), texel.a) : texel;
}

// Bends `normal` by a normal map's texel. `tangent` has the bitangent's sign in W.
vec3 bend_normal(vec3 normal, vec4 tangent, vec3 texel, float scale) {
    vec3 along = normalize_or(tangent.xyz - normal * dot(normal, tangent.xyz), vec3(0));
    vec3 bent = texel * 2.0 - 1.0;
    // A map of two channels has no blue.
    if (texel.z == 0.0) bent.z = sqrt(saturate(1.0 - dot(bent.xy, bent.xy)));
    bent.xy *= scale;
    return normalize_or(mat3(along, cross(normal, along) * tangent.w, normal) * bent, normal);
}

// The tangent of a mesh that has none: the way that U grows on this triangle.
vec4 triangle_tangent(mat2x3 edges, mat2 uv_edges, vec3 normal) {
    float flip = determinant(uv_edges) < 0.0 ? -1.0 : 1.0;
    vec3 along_u = normalize_or(edges * vec2(uv_edges[1].y, -uv_edges[0].y) * flip, vec3(0));
    vec3 along_v = normalize_or(edges * vec2(-uv_edges[1].x, uv_edges[0].x) * flip, vec3(0));
    // Green points up the picture, against V.
    return vec4(along_u, dot(cross(normal, along_u), along_v) < 0.0 ? 1.0 : -1.0);
}

// In object space. `uv_edges` are the triangle's edges in the coordinates that stand in for a mesh without tangents.
vec4 tangent_at(MeshPtr mesh, uvec3 corners, vec3 weights, mat2x3 edges, mat2 uv_edges, vec3 normal) {
    WordsPtr tangents = mesh.value.tangents;
    if (IS_NULL(tangents)) return triangle_tangent(edges, uv_edges, normal);
    return mat3x4(unpack_tangent(tangents.items[corners.x]), unpack_tangent(tangents.items[corners.y]), unpack_tangent(tangents.items[corners.z])) * weights;
}

vec4 placed_tangent(mat3 linear, vec4 tangent) {
    return vec4(linear * tangent.xyz, (tangent.w < 0.0) != (determinant(linear) < 0.0) ? -1.0 : 1.0);
}
