// Choosing among weights in proportion to them.
#include "common/frame.glsl"

const float ALMOST_ONE = 0.999999;

float total_weight(WeightTree tree) {
    return dot(tree.groups.items[0], vec4(1));
}

float chance_of(WeightTree tree, uint index) {
    float total = total_weight(tree);
    return total > 0.0 ? FloatsPtr(tree.groups).items[tree.first_leaf + index] / total : 0.0;
}

// The total must not be 0. The second number chooses in the last five levels of a deep tree, for which
// the first has too few bits left. `at` is where in its weight the choice fell, which is as good as a new number.
uint choose(WeightTree tree, vec2 random, out float chance, out float at) {
    uint index = 0, level_start = 0, last = tree.count - 1;
    int top = (findMSB(last | 1u) & ~1) + 2;
    at = random.x;
    chance = 1.0;
    for (int shift = top; shift > 0; shift -= 2) {
        if (shift == 10 && top > 10) at = random.y;
        vec4 weights = tree.groups.items[level_start + index];
        float first = weights.x, second = first + weights.y, third = second + weights.z, total = third + weights.w;
        at = min(at, ALMOST_ONE) * total;
        vec3 taken = at < first ? vec3(0, 0, weights.x) : at < second ? vec3(1, first, weights.y)
                   : at < third ? vec3(2, second, weights.z) : vec3(3, third, weights.w);
        at = (at - taken.y) / taken.z;
        chance *= taken.z / total;
        level_start += (last >> shift) + 1;
        index = min(index * 4 + uint(taken.x), last >> (shift - 2));
    }
    return index;
}

// What a leaf may hold, so that no sum overflows or vanishes.
float leaf_weight(float weight) {
    return weight > 1e-30 ? min(weight, 1e30) : 0.0;
}

// The environment's cells form a square with a power of two to a side.
float cells_across(uint count) {
    return float(1u << findMSB(count) / 2);
}

uvec2 from_morton(uint index) {
    uvec2 bits = uvec2(index, index >> 1) & 0x55555555u;
    bits = (bits | bits >> 1) & 0x33333333u;
    bits = (bits | bits >> 2) & 0x0f0f0f0fu;
    bits = (bits | bits >> 4) & 0x00ff00ffu;
    return (bits | bits >> 8) & 0xffffu;
}

uint to_morton(uvec2 bits) {
    bits = (bits | bits << 8) & 0x00ff00ffu;
    bits = (bits | bits << 4) & 0x0f0f0f0fu;
    bits = (bits | bits << 2) & 0x33333333u;
    bits = (bits | bits << 1) & 0x55555555u;
    return bits.x | bits.y << 1;
}
