// The compute rasterizer: a workgroup takes a cluster, and a thread draws a triangle by itself or, if it
// is large, lists it for whole workgroups to share.
#include "world/drawing/triangle.glsl"

layout(local_size_x = CLUSTER_TRIANGLES) in;

// Where large triangles are listed, one whose box has more pixels than this counts as large.
const int SMALL_PIXELS = 96;
const uint MAX_SHARES = 256;

bool share_out(Triangle triangle) {
    ivec2 blocks = block_counts(triangle);
    uint shares = min((blocks.x * blocks.y + 63) / 64, MAX_SHARES), first;
    if (PEEK(push.counters.value.large_triangles.count) >= LARGE_TRIANGLE_CAPACITY) return false;
    RESERVE_GROUPS(first, push.counters.value.large_triangles, shares);
    for (uint i = 0; i < shares && first + i < LARGE_TRIANGLE_CAPACITY; i++) {
        push.large_triangles.items[first + i] = uvec2(triangle.id - 1, i | shares << 16);
    }
    // With the list full, drawing alone is slow but right.
    return first + shares <= LARGE_TRIANGLE_CAPACITY;
}

void draw(uint place) {
    Triangle triangle;
    if (!set_up(push.bins.items[BIN_COMPUTE * push.capacity + place], gl_LocalInvocationIndex, triangle)) return;
    ivec2 size = triangle.pixels.zw - triangle.pixels.xy + 1;
    if (!IS_NULL(push.large_triangles) && size.x * size.y > SMALL_PIXELS && share_out(triangle)) return;
    // One flat loop, so that threads with boxes of different shapes stay in step.
    for (ivec2 pixel = triangle.pixels.xy; pixel.y <= triangle.pixels.w;) {
        draw_pixel(triangle, pixel);
        pixel = pixel.x < triangle.pixels.z ? ivec2(pixel.x + 1, pixel.y) : ivec2(triangle.pixels.x, pixel.y + 1);
    }
}

void main() {
    WITH_GROUP_ITEM(draw, push.counters.value.compute_clusters.count);
}
