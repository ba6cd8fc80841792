#include "world/drawing/cut_out.glsl"

void main() {
    discard_if_cut_out();
}
