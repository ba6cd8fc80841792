// Says that a shadow ray reached its light.
#extension GL_EXT_ray_tracing : require
#include "world/rays/payload.glsl"

layout(location = 1) rayPayloadInEXT Shadow shadow;

void main() {
    shadow.has_arrived = true;
}
