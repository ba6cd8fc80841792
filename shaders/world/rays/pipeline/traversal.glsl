// Traversal by the driver, from ray generation.
#extension GL_EXT_ray_tracing : require

#define RAYS_FOR_PIXELS
#define RAYS_FOR_ITEMS
#define launch_id gl_LaunchIDEXT

const uint RAY_FLAGS = HAS_ANY_HIT ? 0 : gl_RayFlagsOpaqueEXT;

layout(location = 0) rayPayloadEXT Hit found;
layout(location = 1) rayPayloadEXT Shadow shadow;

Hit find_nearest(vec3 origin, vec3 direction, float passed, float reach, uint mask, bool is_from_camera, uint seed) {
    found = Hit(NO_INSTANCE, seed, vec2(0), passed);
    uint flags = RAY_FLAGS | (is_from_camera ? gl_RayFlagsCullBackFacingTrianglesEXT : 0);
    traceRayEXT(accelerationStructureEXT(frame.trace.structure), flags, mask, 0, 0, 0, origin, passed * PASSED_MARGIN, direction, reach, 0);
    return found;
}

Shadow find_shadow(vec3 origin, vec3 direction, float reach) {
    shadow = Shadow(vec3(1), vec3(0), false);
    uint flags = RAY_FLAGS | gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
    traceRayEXT(accelerationStructureEXT(frame.trace.structure), flags, MASK_CASTS_SHADOWS, 1, 0, 1, origin, 0.0, direction, reach, 1);
    return shadow;
}
