// The compute rasterizer's depth test for shadow maps. Positive floats order as their bits do.
#include "world/drawing/work.glsl"

void store(ivec2 pixel, float depth, uint id) {
    imageAtomicMax(r32ui_images[push.target_image], pixel, floatBitsToUint(depth));
}

// Whether something nearer has been stored. An answer that is out of date only costs time.
bool is_behind(ivec2 pixel, float depth) {
    return floatBitsToUint(depth) <= imageLoad(r32ui_images[push.target_image], pixel).x;
}
