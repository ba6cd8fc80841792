// Averages ambient occlusion over one period of its pattern, along one axis and within one surface.
#include "light/ssao.glsl"

PIXEL_GROUP;

PUSH(SsaoBlurPush) {
    SampledId source;
    StorageId target;
    uint is_last; // the first pass runs across and packs its result; the last runs down and writes a float
    float power;
} push;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), axis = push.is_last != 0 ? ivec2(0, 1) : ivec2(1, 0);
    if (!is_inside_picture(pixel)) return;
    uint center = texelFetch(uint_textures[push.source], pixel, 0).x;
    float open = 1.0;
    if (center != 0) {
        uvec4 others;
        const ivec4 OFFSETS = ivec4(-2, -1, 1, 2);
        vec4 depths, opens;
        [[unroll]] for (int i = 0; i < 4; i++) {
            others[i] = texelFetch(uint_textures[push.source], clamp(pixel + axis * OFFSETS[i], ivec2(0), ivec2(frame.size) - 1), 0).x;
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
    if (push.is_last != 0) {
        imageStore(r32f_images[push.target], pixel, vec4(pow(max(open, 1e-3), push.power)));
    } else {
        imageStore(r32ui_images[push.target], pixel, uvec4(center & ~255u | (center != 0 ? uint(round(open * 255.0)) : 0u)));
    }
}
