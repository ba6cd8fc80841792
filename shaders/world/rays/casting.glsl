// Casting rays. A `.rgen` file is compiled twice: as ray generation, and with IN_COMPUTE as a compute shader that
// walks Fra's own trees. It declares RAYS_FOR_PIXELS or RAYS_FOR_ITEMS, and must check its `launch_id`.
#include "world/rays/filters.glsl"
#include "world/rays/launch.glsl"

// False when nothing needs the filters. See `World::has_any_hit`.
layout(constant_id = 0) const bool HAS_ANY_HIT = false;

// An opaque surface in the very plane of one that has been passed is still found.
const float PASSED_MARGIN = 0.9999;

#ifdef IN_COMPUTE
#include "world/rays/trees/traversal.glsl"
#else
#include "world/rays/pipeline/traversal.glsl"
#endif

// Tracing any other is undefined.
bool is_valid_ray(vec3 origin, vec3 direction) {
    return dot(abs(origin), vec3(1)) < ENDLESS && dot(direction, direction) < 2.0;
}

// The nearest surface. `passed` and `seed` are as in `Hit`.
Hit cast_ray(vec3 origin, vec3 direction, float passed, float reach, bool is_from_camera, uint seed) {
    if (!is_valid_ray(origin, direction) || !(passed <= reach)) return Hit(NO_INSTANCE, 0, vec2(0), passed);
    uint mask = MASK_OTHER_LAYERS | (is_in_view(DEFAULT_LAYERS) ? MASK_DEFAULT_LAYER : 0) | (is_from_camera ? 0 : MASK_CASTS_SHADOWS);
    return find_nearest(origin, direction, passed, reach, mask, is_from_camera, seed);
}

// The share of a light that arrives.
vec3 cast_shadow_ray(vec3 origin, vec3 direction, float reach) {
    if (!is_valid_ray(origin, direction) || !(reach > 0.0)) return vec3(0);
    Shadow result = find_shadow(origin, direction, reach);
    if (!result.has_arrived) return vec3(0);
    return HAS_ANY_HIT ? result.transmittance * exp(-max(result.optical_depth, 0.0)) : vec3(1);
}
