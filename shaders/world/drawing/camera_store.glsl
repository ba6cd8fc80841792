// The compute rasterizer's depth test for the camera: depth above id, in one 64-bit word.
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "world/drawing/work.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 8) buffer VisibilityPtr { uint64_t items[]; };

void store(ivec2 pixel, float depth, uint id) {
    atomicMax(VisibilityPtr(push.target_buffer).items[pixel.y * frame.size.x + pixel.x], uint64_t(floatBitsToUint(depth)) << 32 | id);
}

// Whether something nearer has been stored. An answer that is out of date only costs time.
bool is_behind(ivec2 pixel, float depth) {
    return floatBitsToUint(depth) < push.target_buffer.items[pixel.y * frame.size.x + pixel.x].y;
}
