// Averages ambient occlusion over one period of its pattern, along one axis and within one surface.
#include "features/ambient_occlusion/packing.glsl"

PIXEL_GROUP;

// The first pass runs across and packs its result. The last runs down and writes a float.
layout(constant_id = 0) const bool IS_LAST = false;

PUSH(SsaoBlurPush) {
    WordsPtr source;
    WordsPtr target; // of the first pass
    StorageId result; // of the last
    float power;
} push;

void main() {
    // The axis is worked out, since lavapipe goes wrong where a specialization constant chooses between vectors.
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), axis = ivec2(1 - int(IS_LAST), int(IS_LAST));
    if (!is_inside_picture(pixel)) return;
    uint center = push.source.items[index_of(pixel)];
    float open = 1.0;
    if (center != 0) {
        uvec4 others;
        const ivec4 OFFSETS = ivec4(-2, -1, 1, 2);
        vec4 depths, opens;
        [[unroll]] for (int i = 0; i < 4; i++) {
            others[i] = push.source.items[index_of(clamp(pixel + axis * OFFSETS[i], ivec2(0), ivec2(frame.size) - 1))];
            depths[i] = others[i] == 0 ? 1e30 : occlusion_depth(others[i]);
            opens[i] = occlusion_open(others[i]);
        }
        // The gentler slope is the surface's own. It is bounded for a surface that is one pixel thin.
        float depth = occlusion_depth(center), pixel_size = pixel_size_at(depth), before = depth - depths.y, after = depths.z - depth;
        float slope = clamp(abs(before) < abs(after) ? before : after, -16.0 * pixel_size, 16.0 * pixel_size);
        vec4 misfit = abs(depths - depth - slope * OFFSETS) / (3.0 * pixel_size + abs(slope));
        vec4 weights = saturate(2.0 - misfit) * vec4(0.5, 1, 1, 0.5);
        open = (occlusion_open(center) + dot(opens, weights)) / (1.0 + dot(weights, vec4(1)));
    }
    if (IS_LAST) {
        imageStore(r32f_images[push.result], pixel, vec4(pow(max(open, 1e-3), push.power)));
    } else {
        push.target.items[index_of(pixel)] = center & ~255u | (center != 0 ? uint(round(open * 255.0)) : 0u);
    }
}
