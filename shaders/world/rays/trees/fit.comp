// Fits the boxes of one level of a tree to what lies below: a deformed mesh's triangles, or the instances.
#include "common/frame.glsl"
#include "world/sort.glsl"

ITEM_GROUP;

const uint NODE_WORDS = 28;
layout(constant_id = 0) const bool IS_MESH = false;

PUSH(TreeFitPush) {
    TreeNodesPtr nodes;
    TreeNodesPtr at_rest; // this and the next two are a mesh's
    TreeTrianglesPtr triangles;
    Vec3sPtr positions;
    SortKeysPtr order; // this and the next are the instances'
    TreeBoxesPtr boxes;
    uint first;
    uint count;
    uint below; // how many nodes the instances' next level has, or 0 at the last
} push;

uint child_of(uint item, uint side) {
    if (IS_MESH) return push.at_rest.items[push.first + item].children[side];
    uint index = 4 * item + side;
    if (push.below > 0) return index < push.below ? push.first + push.count + index : TREE_NO_CHILD;
    uint slot = push.order.items[index].z;
    return slot < frame.instance_slots ? TREE_LEAF | slot : TREE_NO_CHILD;
}

TreeBox box_of(uint child) {
    TreeBox box = TreeBox(vec3(TREE_FAR), vec3(-TREE_FAR));
    if (child == TREE_NO_CHILD) return box;
    if (child < TREE_LEAF) {
        TreeNode node = push.nodes.items[child];
        [[unroll]] for (uint axis = 0; axis < 3; axis++) {
            box.low[axis] = min(min_component(node.low[axis].xyz), node.low[axis].w);
            box.high[axis] = max(max_component(node.high[axis].xyz), node.high[axis].w);
        }
        return box;
    }
    if (!IS_MESH) return push.boxes.items[child & ~TREE_LEAF];
    uint first = child & TREE_FIRST_MASK, last = first + (child >> TREE_COUNT_SHIFT & 7u);
    for (uint corner = 3 * first; corner < 3 * last + 3; corner++) {
        vec3 position = push.positions.items[push.triangles.items[corner / 3][corner % 3]];
        if (all(lessThan(abs(position), vec3(FURTHEST_TRACED)))) box = TreeBox(min(box.low, position), max(box.high, position));
    }
    return box;
}

void main() {
    uint item = item_index() / 4, side = item_index() % 4;
    if (item >= push.count) return;
    uint child = child_of(item, side), index = push.first + item;
    TreeBox box = box_of(child);
    // Word by word, since the other children's threads write the same vectors.
    FloatsPtr words = FloatsPtr(push.nodes);
    [[unroll]] for (uint axis = 0; axis < 3; axis++) {
        words.items[index * NODE_WORDS + 4 * axis + side] = box.low[axis];
        words.items[index * NODE_WORDS + 12 + 4 * axis + side] = box.high[axis];
    }
    WordsPtr(push.nodes).items[index * NODE_WORDS + 24 + side] = child;
}
