// Gives each instance a key by which neighbours of like size sort together. Along Hilbert's curve any run is connected,
// so the tree can simply take them four at a time.
#include "common/frame.glsl"
#include "world/sort.glsl"

ITEM_GROUP;

PUSH(TreeKeysPush) {
    TreeBoxesPtr boxes;
    WordsPtr centers;
    SortKeysPtr order;
    uint count; // those past the last slot sort to the end
} push;

const int BITS = 20;

// Skilling's transform, after which the interleaved bits are the place along the curve.
uvec3 to_hilbert(uvec3 point) {
    for (uint bit = 1u << BITS - 1; bit > 1; bit >>= 1) {
        [[unroll]] for (int axis = 0; axis < 3; axis++) {
            uint swapped = (point[axis] & bit) != 0 ? 0 : (point.x ^ point[axis]) & bit - 1;
            point.x ^= (point[axis] & bit) != 0 ? bit - 1 : swapped;
            point[axis] ^= swapped;
        }
    }
    point.y ^= point.x, point.z ^= point.y;
    uint flips = 0;
    for (uint bit = 1u << BITS - 1; bit > 1; bit >>= 1) flips ^= (point.z & bit) != 0 ? bit - 1 : 0;
    return point ^ flips;
}

// Ten bits of each, interleaved.
uint interleaved(uvec3 bits) {
    bits &= 1023u;
    bits = (bits | bits << 16) & 0x030000ffu;
    bits = (bits | bits << 8) & 0x0300f00fu;
    bits = (bits | bits << 4) & 0x030c30c3u;
    bits = (bits | bits << 2) & 0x09249249u;
    return bits.x << 2 | bits.y << 1 | bits.z;
}

void main() {
    uint slot = item_index();
    if (slot >= push.count) return;
    uvec2 key = uvec2(~0u);
    TreeBox box = push.boxes.items[slot];
    if (slot < frame.instance_slots && box.low.x <= box.high.x) {
        vec3 low = from_ordered(~uvec3(push.centers.items[0], push.centers.items[1], push.centers.items[2]));
        float side = max(max_component(from_ordered(uvec3(push.centers.items[3], push.centers.items[4], push.centers.items[5])) - low), 1e-20);
        uvec3 place = to_hilbert(uvec3(saturate(((box.low + box.high) / 2.0 - low) / side) * float((1 << BITS) - 1)));
        // What is far larger than the gaps between instances would bloat the boxes of its small neighbours.
        float gaps = max_component(box.high - box.low) / side * sqrt(float(frame.instance_slots));
        uint smallness = uint(gaps < 32.0) + uint(gaps < 8.0) + uint(gaps < 2.0);
        key = uvec2(smallness << 30 | interleaved(place >> 10), interleaved(place));
    }
    push.order.items[slot] = uvec4(key, slot, 0);
}
