// The first ray of each pixel, and what is kept of it.
//
// Ray generation with much to remember traces slowly. So a small pipeline traces the first rays, compute shades
// the pixels that need no others, and only the rest are followed by ray generation that also shades.
#include "common/first_hits.glsl"
#include "features/tracing/start.glsl"

PUSH(CameraRaysPush) {
    WordsPtr ray_counters;
    StartsPtr starts;
    StorageId first_hits;
    StorageId first_rays;
    uint is_rasterized; // whether those two hold what a rasterizer found
    uint casts_first; // whether that leaves out the triangles
    uint has_emission; // whether the colour holds what the opaque surfaces emit
    StorageId color;
    StorageId depth;
    StorageId normal;
    StorageId motion;
    StorageId instance;
    StorageId veils; // may be none
    StorageId guides; // this and the rest are 0 without the denoiser
    StorageId guide_motions;
    StorageId albedos;
} push;

SHARED const uint RAY_COUNTERS = 256;

// The share of a key light that arrives.
uint pack_shadow(vec3 arrived) {
    uvec3 steps = uvec3(round(saturate(arrived) * 1023.0));
    return steps.r | steps.g << 10 | steps.b << 20;
}

vec3 unpack_shadow(uint bits) {
    return vec3(uvec3(bits) >> uvec3(0, 10, 20) & 1023u) / 1023.0;
}

Hit load_first_hit(ivec2 pixel, uvec4 ray) {
    uvec4 hit = imageLoad(rgba32ui_images[push.first_hits], pixel);
    return Hit(hit.x, hit.y, uintBitsToFloat(hit.zw), uintBitsToFloat(ray.x));
}

// How far a ray must look for what lies before a rasterized hit, or in its very plane.
float reach_before(CameraRay ray, Hit rasterized) {
    return rasterized.instance == NO_INSTANCE ? ray.reach : min(rasterized.distance + 1e-3 * (ray.start + rasterized.distance), ray.reach);
}

// Those beyond each pixel's first. There are many counters, so that neighbours seldom wait for each other.
void count_rays(ivec2 pixel, uint rays) {
    if (rays > 0) atomicAdd(push.ray_counters.items[(pixel.x / 8 + pixel.y / 4 * 17) % RAY_COUNTERS], rays);
}
