// Lays decals over a surface.
#include "world/decals/slabs.glsl"
#include "world/described.glsl"
#include "world/maps.glsl"

// A decal fades over this much of the cosine before its steepest angle, and of its depth at each end.
const float DECAL_FADE = 0.1;

// `footprint` is how the position changes across a pixel.
void apply_decal(inout Surface surface, uint index, uint instance, mat2x3 footprint) {
    GpuDecal decal = frame.decals.placed.items[index];
    vec3 within = decal.transform * vec4(surface.position, 1);
    bool is_meant = (decal.layers & frame.instances.items[instance].layers) != 0 && (decal.only_instance == 0 || decal.only_instance == instance + 1);
    if (!(max_component(abs(within)) < 0.5) || !is_meant) return;
    mat3 axes = transpose(mat3(decal.transform));
    float cosine = dot(normalize(axes[2]), surface.geometric_normal);
    float cover = decal.opacity * saturate((cosine - decal.least_cosine) / min(DECAL_FADE, 1.001 - decal.least_cosine)) * saturate((0.5 - abs(within.z)) / DECAL_FADE);
    if (cover <= 0.0) return;

    MaterialPtr material = decal.material;
    Coordinates at = Coordinates(vec2(0.5 + within.x, 0.5 - within.y), vec2(0), transpose(mat2x3(axes[0], -axes[1])) * footprint, mat2(0));
    vec4 color = material.value.base_color;
    vec3 emissive = material.value.emissive, normal = surface.clearcoat_normal;
    vec2 finish = vec2(material.value.roughness, material.value.metallic);
    uint maps = material.value.present_maps & (1u << MAP_BASE_COLOR | 1u << MAP_METALLIC_ROUGHNESS | 1u << MAP_NORMAL | 1u << MAP_EMISSIVE);
    for (; maps != 0; maps &= maps - 1) {
        uint map = findLSB(maps);
        vec4 texel = sample_map(material, map, at);
        if (map == MAP_BASE_COLOR) color *= straightened(material, texel);
        if (map == MAP_METALLIC_ROUGHNESS) finish *= texel.gb;
        if (map == MAP_EMISSIVE) emissive *= texel.rgb;
        if (map == MAP_NORMAL) normal = bend_normal(normal, vec4(axes[0], dot(cross(normal, axes[0]), axes[1]) < 0.0 ? -1.0 : 1.0), texel.xyz, material.value.normal_scale);
    }
    vec4 shares = decal.strengths * (cover * saturate(color.a));
    surface.base_color = mix(surface.base_color, color.rgb, shares.x);
    surface.transmission *= 1.0 - shares.x;
    if (has_map(material, MAP_NORMAL)) surface.normal = normalize_or(mix(surface.normal, normal, shares.y), normal);
    surface.roughness = mix(surface.roughness, finish.x, shares.z);
    surface.metallic = mix(surface.metallic, finish.y, shares.z);
    surface.emissive = mix(surface.emissive, emissive, shares.w);
}

// Those that are in all three of its slabs, in their order.
void apply_decals(inout Surface surface, uint instance, mat2x3 footprint) {
    ivec3 slabs = slabs_at(surface.position);
    uvec3 starts = uvec3(slab_start(0, slabs.x), slab_start(1, slabs.y), slab_start(2, slabs.z));
    #define IN_ALL(word) (frame.decals.slabs.items[starts.x + (word)] & frame.decals.slabs.items[starts.y + (word)] & frame.decals.slabs.items[starts.z + (word)])
    for (uint summary = 0; summary < decal_summaries(); summary++) {
        for (uint words = IN_ALL(summary); words != 0; words &= words - 1) {
            // Clamped, since lavapipe may run a body with no thread active, and still load.
            uint word = min(32 * summary + findLSB(words), max(frame.decals.count, 1) - 1 >> 5);
            for (uint bits = IN_ALL(decal_summaries() + word); bits != 0; bits &= bits - 1) {
                apply_decal(surface, min(32 * word + findLSB(bits), max(frame.decals.count, 1) - 1), instance, footprint);
            }
        }
    }
}
