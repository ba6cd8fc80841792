// Where a pixel's noisy paths start: what the camera's pass leaves for the first wave.
#include "features/tracing/facet.glsl"

struct Start {
    Hit hit;
    vec3 direction;
    vec3 throughput;
    Cone cone;
    uint depth; // the reflections and refractions before it
    uint lobes; // those that its paths take; 0 when there is no start
    bool is_refracted;
    bool is_reflected;
};

// Two texels: the hit, and the rest.
void store_start(StorageId hits, StorageId rays, ivec2 pixel, Start start) {
    uint flags = start.lobes | uint(start.is_refracted) << 4 | uint(start.is_reflected) << 5 | start.depth << 6;
    // The width keeps a float's range and 6 bits of its mantissa.
    uint width = floatBitsToUint(start.cone.width) << 1 & ~0x3ffffu;
    vec4 halves = min(vec4(start.throughput, start.cone.spread), MAX_RADIANCE);
    imageStore(rgba32ui_images[rays], pixel, uvec4(pack_direction(start.direction), packHalf2x16(halves.xy), packHalf2x16(halves.zw), width | flags));
    if (start.lobes == 0) return;
    imageStore(rgba32ui_images[hits], pixel, uvec4(start.hit.instance, start.hit.triangle, floatBitsToUint(start.hit.weights)));
}

bool has_start(SampledId rays, ivec2 pixel) {
    return (texelFetch(uint_textures[rays], pixel, 0).w & 15u) != 0;
}

Start load_start(SampledId hits, SampledId rays, ivec2 pixel) {
    uvec4 hit = texelFetch(uint_textures[hits], pixel, 0), ray = texelFetch(uint_textures[rays], pixel, 0);
    vec4 halves = vec4(unpackHalf2x16(ray.y), unpackHalf2x16(ray.z));
    Cone cone = Cone(uintBitsToFloat((ray.w & ~0x3ffffu) >> 1), halves.w);
    return Start(Hit(hit.x, hit.y, uintBitsToFloat(hit.zw), 0.0), unpack_direction(ray.x), halves.rgb, cone,
                 ray.w >> 6 & 0xfffu, ray.w & 15u, (ray.w & 16u) != 0, (ray.w & 32u) != 0);
}

bool has_shadow_rays(uint depth, bool is_diffused) {
    return frame.physical != 0 || (depth <= frame.trace.shadow_ray_depth && (!is_diffused || frame.trace.gi_shadows != 0));
}

bool does_glass_reflect(bool is_refracted) {
    return frame.physical != 0 || !is_refracted || frame.trace.reflections_in_refraction != 0;
}
