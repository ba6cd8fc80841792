#include "world/drawing/cut_out.glsl"

layout(location = 0) out uint out_id;

void main() {
    discard_if_cut_out();
    out_id = id;
}
