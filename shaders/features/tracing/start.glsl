// Where a site's noisy paths start: what the camera's pass leaves for the first wave.
#include "common/signals.glsl"
#include "common/sites.glsl"
#include "features/tracing/facet.glsl"

struct Start {
    Hit hit;
    vec3 direction;
    vec3 throughput;
    Cone cone;
    uint media;
    uint depth; // the reflections and refractions before it
    uint lobes; // those that its paths take; 0 when there is no start
    bool is_refracted;
    bool is_reflected;
    float distance_behind;
};

const Start NO_START = Start(Hit(0, 0, vec2(0), 0.0), vec3(0, 0, 1), vec3(0), Cone(0.0, 0.0), 0, 0, 0, false, false, 0.0);

SHARED struct PackedStart {
    uvec4 hit;
    uvec2 throughput_and_spread;
    uint direction;
    float width;
    uint media;
    uint depth_and_flags; // the lobes lowest, and highest the distance behind as a 16-bit float without a sign
};

// Each site has a main start, and then a side one.
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer StartsPtr { PackedStart items[]; };

uint start_index(ivec2 site, bool is_side) {
    return 2 * (site.y * site_count().x + site.x) + uint(is_side);
}

// Unless it is another pixel's turn.
void store_start(StartsPtr starts, ivec2 pixel, bool is_side, Start start) {
    if (pixel != pixel_of_site(site_of(pixel))) return;
    uint index = start_index(site_of(pixel), is_side);
    uint flags = start.lobes | uint(start.is_refracted) << 4 | uint(start.is_reflected) << 5 | start.depth << 6;
    if (HAS_SHADERS) flags |= packHalf2x16(vec2(clamp(start.distance_behind, 0.0, MAX_RADIANCE), 0)) << 17;
    if (start.lobes == 0) starts.items[index].depth_and_flags = 0;
    else starts.items[index] = PackedStart(uvec4(start.hit.instance, start.hit.triangle, floatBitsToUint(start.hit.weights)),
        pack_halves(vec4(start.throughput, start.cone.spread)), pack_direction(start.direction), start.cone.width, start.media, flags);
}

bool has_start(StartsPtr starts, ivec2 site, bool is_side) {
    return is_site(site) && starts.items[start_index(site, is_side)].depth_and_flags != 0;
}

Start load_start(StartsPtr starts, ivec2 site, bool is_side) {
    PackedStart it = starts.items[start_index(site, is_side)];
    vec4 halves = unpack_halves(it.throughput_and_spread);
    uint flags = it.depth_and_flags;
    return Start(Hit(it.hit.x, it.hit.y, uintBitsToFloat(it.hit.zw), 0.0), unpack_direction(it.direction), halves.rgb, Cone(it.width, halves.w),
                 it.media, flags >> 6 & 2047u, flags & 15u, (flags & 16u) != 0, (flags & 32u) != 0, unpackHalf2x16(flags >> 17).x);
}

// The values of `ShownLight`.
const uint SHOWN_ALL = 0, SHOWN_DIRECT = 1, SHOWN_INDIRECT = 2, SHOWN_REFLECTIONS = 3, SHOWN_CACHE = 4;

float shown(uint kind) {
    return float(frame.trace.shown_light == SHOWN_ALL || frame.trace.shown_light == kind);
}

bool has_shadow_rays(uint depth, bool is_diffused) {
    return frame.physical != 0 || (depth <= frame.trace.shadow_ray_depth && (!is_diffused || frame.trace.gi_shadows != 0));
}

bool does_glass_reflect(bool is_refracted) {
    return frame.physical != 0 || !is_refracted || frame.trace.reflections_in_refraction != 0;
}
