#include "world/drawing/link_layer.glsl"

layout(location = 0) flat in uint id;

void main() {
    link_layer(id);
}
