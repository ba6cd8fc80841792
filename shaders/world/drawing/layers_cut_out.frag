#include "world/drawing/cut_out.glsl"
#include "world/drawing/link_layer.glsl"

void main() {
    discard_if_cut_out();
    link_layer(id);
}
