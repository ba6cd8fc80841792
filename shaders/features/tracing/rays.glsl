// Casting rays from ray generation.
#include "world/rays/payload.glsl"

// False when nothing needs them (see `World::has_any_hit`), and the pipeline has no any-hit shaders.
layout(constant_id = 0) const bool HAS_ANY_HIT = false;
const uint RAY_FLAGS = HAS_ANY_HIT ? 0 : gl_RayFlagsOpaqueEXT;

layout(location = 0) rayPayloadEXT Hit found;
layout(location = 1) rayPayloadEXT Shadow shadow;

// Tracing any other is undefined.
bool is_valid_ray(vec3 origin, vec3 direction) {
    return dot(abs(origin), vec3(1)) < ENDLESS && dot(direction, direction) < 2.0;
}

// The nearest surface. `passed` and `seed` are as in `Hit`. An opaque surface in the very plane of one
// that has been passed is still found.
Hit cast_ray(vec3 origin, vec3 direction, float passed, float reach, bool is_from_camera, uint seed) {
    found = Hit(NO_INSTANCE, seed, vec2(0), passed);
    if (!is_valid_ray(origin, direction)) return found;
    uint flags = RAY_FLAGS | (is_from_camera ? gl_RayFlagsCullBackFacingTrianglesEXT : 0);
    uint mask = MASK_OTHER_LAYERS | (is_in_view(DEFAULT_LAYERS) ? MASK_DEFAULT_LAYER : 0) | (is_from_camera ? 0 : MASK_CASTS_SHADOWS);
    traceRayEXT(accelerationStructureEXT(frame.trace.structure), flags, mask, 0, 0, 0, origin, passed * 0.9999, direction, reach, 0);
    return found;
}

// The share of a light that arrives.
vec3 cast_shadow_ray(vec3 origin, vec3 direction, float reach, bool passes_thin_glass) {
    if (!is_valid_ray(origin, direction) || !(reach > 0.0)) return vec3(0);
    shadow = Shadow(vec3(1), passes_thin_glass && frame.physical == 0, false);
    uint flags = RAY_FLAGS | gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
    traceRayEXT(accelerationStructureEXT(frame.trace.structure), flags, MASK_CASTS_SHADOWS, 1, 0, 1, origin, 0.0, direction, reach, 1);
    return shadow.has_arrived ? (HAS_ANY_HIT ? shadow.transmittance : vec3(1)) : vec3(0);
}
