// Steps of a bitonic sort of a power of two of keys. A step whose pairs lie far apart is a dispatch of its own. All
// that follow it stay within a workgroup's keys, and run together.
#include "world/sort.glsl"

layout(local_size_x = SORT_BLOCK / 2) in;

PUSH(SortPush) {
    SortKeysPtr order;
    uint run; // the length of the runs being merged, or 0 to sort each block from nothing
    uint gap;
} push;

shared uvec3 block[SORT_BLOCK];

void order_pair(inout uvec3 first, inout uvec3 second, bool ascends) {
    bool is_after = first.x != second.x ? first.x > second.x : first.y != second.y ? first.y > second.y : first.z > second.z;
    uvec3 was_first = first;
    if (is_after == ascends) first = second, second = was_first;
}

uint first_of_pair(uint pair, uint gap) {
    return (pair & ~(gap - 1)) << 1 | pair & gap - 1;
}

void main() {
    uint thread = gl_LocalInvocationID.x, start = (gl_WorkGroupID.y * GROUPS_PER_ROW + gl_WorkGroupID.x) * SORT_BLOCK;
    if (push.gap >= SORT_BLOCK) {
        uint at = first_of_pair(start / 2 + thread, push.gap);
        uvec3 first = push.order.items[at].xyz, second = push.order.items[at + push.gap].xyz;
        order_pair(first, second, (at & push.run) == 0);
        push.order.items[at].xyz = first, push.order.items[at + push.gap].xyz = second;
        return;
    }
    for (uint side = 0; side < 2; side++) block[2 * thread + side] = push.order.items[start + 2 * thread + side].xyz;
    for (uint run = max(push.run, 2); run <= max(push.run, SORT_BLOCK); run *= 2) {
        for (uint gap = min(run, SORT_BLOCK) / 2; gap > 0; gap /= 2) {
            barrier();
            uint at = first_of_pair(thread, gap);
            order_pair(block[at], block[at + gap], (start + at & run) == 0);
        }
    }
    barrier();
    for (uint side = 0; side < 2; side++) push.order.items[start + 2 * thread + side].xyz = block[2 * thread + side];
}
