// Says that nothing was hit.
#extension GL_EXT_ray_tracing : require
#include "world/rays/payload.glsl"

layout(location = 0) rayPayloadInEXT Hit hit;

void main() {
    hit.instance = NO_INSTANCE;
}
