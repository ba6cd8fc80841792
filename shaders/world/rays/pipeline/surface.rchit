// Says what was hit. Ray generation shades it, so no ray is traced from here.
#extension GL_EXT_ray_tracing : require
#include "world/rays/payload.glsl"

layout(location = 0) rayPayloadInEXT Hit hit;
hitAttributeEXT vec2 weights;

void main() {
    hit = Hit(gl_InstanceID, gl_PrimitiveID, weights, gl_HitTEXT);
}
