// Depth as a colour, for an atlas that compute shaders draw into as well.
layout(location = 0) out float depth;

void main() {
    depth = gl_FragCoord.z;
}
