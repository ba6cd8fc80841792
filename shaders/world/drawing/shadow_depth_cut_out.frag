#include "world/drawing/cut_out.glsl"

layout(location = 0) out float depth;

void main() {
    discard_if_cut_out();
    depth = gl_FragCoord.z;
}
