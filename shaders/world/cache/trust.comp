// Decides how far each region's light still holds. The cache feeds itself, so without this the light of a lamp that is
// gone would linger for seconds.
#include "common/change.glsl"
#include "world/cache/lessons.glsl"

const uint GROUP = 64;
layout(local_size_x = GROUP) in;

// Each thread's sums of the regions' logarithms and of their weights, which are their precisions.
shared vec2 sums[GROUP];

vec2 ratio_in(CacheRegion region) {
    return ratio_of(vec4(region.sums[0], region.sums[1], region.sums[2], region.sums[3]) / LESSON_UNITS);
}

void main() {
    CacheRegionsPtr regions = frame.trace.cache.regions;
    uint thread = gl_LocalInvocationID.x;
    vec2 sum = vec2(0);
    for (uint index = thread; index < CACHE_REGIONS; index += GROUP) {
        vec2 ratio = ratio_in(regions.items[index]);
        sum += vec2(ratio.x, 1) / max(ratio.y, 1e-3);
    }
    sums[thread] = sum;
    barrier();
    // What has changed much of the scene has reached the rest too, where there may be too few lessons to tell.
    sum = vec2(0);
    for (uint other = 0; other < GROUP; other++) sum += sums[other];
    float overall = change_in(vec2(sum.x, 1) / sum.y);
    for (uint index = thread; index < CACHE_REGIONS; index += GROUP) {
        float change = max(change_in(ratio_in(regions.items[index])), overall);
        regions.items[index] = CacheRegion(0, uint[](0, 0, 0, 0), saturate(1.0 - 2.0 * change));
    }
}
