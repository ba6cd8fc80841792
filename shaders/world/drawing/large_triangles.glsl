// The compute rasterizer's large triangles. Of each batch of 64 blocks, a thread tests one block, and then
// the workgroup draws those that the triangle touches, a pixel for each thread.
#define LARGE_TRIANGLES
#include "world/drawing/triangle.glsl"

layout(local_size_x = 64) in;

shared uint touched[2];

void draw(uint place) {
    uint thread = gl_LocalInvocationIndex;
    uvec2 share = push.large_triangles.items[place];
    Triangle triangle;
    if (!set_up(share.x / CLUSTER_TRIANGLES, share.x % CLUSTER_TRIANGLES, triangle)) return;
    uvec2 blocks = uvec2(block_counts(triangle));
    ivec2 origin = triangle.pixels.xy & ~7;
    // After a map has scrolled, most of a large triangle is there already.
    ivec4 finished = ivec4(push.viewpoints.items[push.candidates.items[share.x / CLUSTER_TRIANGLES].x >> 24].finished);
    // How much an edge's value can grow from a block's centre, with half a pixel to spare for rounding.
    vec3 reach = 4.0 * edge_slopes(triangle);

    for (uint first = (share.y & 0xffffu) * 64; first < blocks.x * blocks.y; first += (share.y >> 16) * 64) {
        if (thread < 2) touched[thread] = 0;
        barrier();
        uint block = first + thread;
        ivec2 corner = origin + 8 * ivec2(block % blocks.x, block / blocks.x);
        bool is_finished = all(greaterThanEqual(corner, finished.xy)) && all(lessThanEqual(corner + 7, finished.zw));
        if (block < blocks.x * blocks.y && !is_finished && min_component(edges_at(triangle, vec2(corner + 4)) + reach) >= 0.0) {
            atomicOr(touched[thread / 32], 1u << thread % 32);
        }
        barrier();
        uvec2 masks = uvec2(touched[0], touched[1]);
        barrier();
        for (uint word = 0; word < 2; word++) {
            for (uint bits = masks[word]; bits != 0; bits &= bits - 1) {
                block = first + word * 32 + findLSB(bits);
                ivec2 pixel = origin + ivec2(8 * uvec2(block % blocks.x, block / blocks.x) + uvec2(thread % 8, thread / 8));
                if (all(greaterThanEqual(pixel, triangle.pixels.xy)) && all(lessThanEqual(pixel, triangle.pixels.zw))) draw_pixel(triangle, pixel);
            }
        }
    }
}

void main() {
    WITH_GROUP_ITEM(draw, min(push.counters.value.large_triangles.count, LARGE_TRIANGLE_CAPACITY));
}
