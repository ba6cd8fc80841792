// The triangle that an any-hit shader is asked about.
#extension GL_EXT_ray_tracing : require
#include "world/rays/filters.glsl"

hitAttributeEXT vec2 weights;

// An instance's custom index says whether it may have vast triangles.
Crossing crossing() {
    return Crossing(Hit(gl_InstanceID, gl_PrimitiveID, weights, gl_HitTEXT), gl_WorldRayOriginEXT, gl_WorldRayDirectionEXT,
                    gl_HitKindEXT == gl_HitKindFrontFacingTriangleEXT, gl_InstanceCustomIndexEXT != 0);
}
