// The hit that a hit shader is called for. An instance's custom index says where the triangles of its level start, and
// in its lowest bit whether it may have vast ones.
#extension GL_EXT_ray_tracing : require
#include "world/rays/payload.glsl"

hitAttributeEXT vec2 weights;

Hit found_hit() {
    return Hit(gl_InstanceID, gl_PrimitiveID + (gl_InstanceCustomIndexEXT >> 1) * RAY_LEVEL_ALIGNMENT, weights, gl_HitTEXT);
}
