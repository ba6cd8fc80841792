// Fills one level of a tree of weights from the level below.
#include "common/frame.glsl"

ITEM_GROUP;

PUSH(SumWeightsPush) {
    WeightGroupsPtr groups;
    FloatsPtr sums;
    uint count;
} push;

void main() {
    if (item_index() < push.count) push.sums.items[item_index()] = dot(push.groups.items[item_index()], vec4(1));
}
