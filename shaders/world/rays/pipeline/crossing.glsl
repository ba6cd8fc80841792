// The triangle that an any-hit shader is asked about.
#include "world/rays/pipeline/found.glsl"
#include "world/rays/filters.glsl"

Crossing crossing() {
    return Crossing(found_hit(), gl_WorldRayOriginEXT, gl_WorldRayDirectionEXT, gl_HitKindEXT == gl_HitKindFrontFacingTriangleEXT,
                    (gl_InstanceCustomIndexEXT & 1) != 0);
}
