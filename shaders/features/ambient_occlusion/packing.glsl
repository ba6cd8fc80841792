// What the passes of ambient occlusion hand on: a view depth and an openness in one word.
#include "common/frame.glsl"

// The sampling pattern repeats after this many pixels each way, and the blur spans exactly that.
const int SSAO_TILE = 4;

// A view depth that is beyond any radius, and whose square is finite.
const float NO_SURFACE = 1e15;

// The passes work in buffers, which a software device reads several times faster than images.
uint index_of(ivec2 pixel) {
    return pixel.y * frame.size.x + pixel.x;
}

// A pixel with no surface is 0.
uint pack_occlusion(float view_depth, float open) {
    return floatBitsToUint(max(view_depth - frame.camera.z_near, 1e-6)) >> 7 << 8 | uint(round(saturate(open) * 255.0));
}

float occlusion_depth(uint bits) {
    return uintBitsToFloat(bits >> 8 << 7) + frame.camera.z_near;
}

float occlusion_open(uint bits) {
    return (bits & 255u) / 255.0;
}
