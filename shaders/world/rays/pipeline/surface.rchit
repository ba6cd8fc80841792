// Says what was hit. Ray generation shades it, so no ray is traced from here.
#include "world/rays/pipeline/found.glsl"

layout(location = 0) rayPayloadInEXT Hit hit;

void main() {
    hit = found_hit();
}
