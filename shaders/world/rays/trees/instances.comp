// Writes what traversal reads of each instance, and its box.
#include "world/rays/placement.glsl"

ITEM_GROUP;

PUSH(TreeInstancesPush) {
    TreeInstancesPtr records;
    TreeBoxesPtr boxes;
    WordsPtr centers; // a box around the boxes' centres, ordered, with its low corner inverted; it starts as zeros
} push;

void main() {
    uint slot = item_index();
    if (slot >= frame.instance_slots) return;
    Placement it = placement_of(slot);
    push.boxes.items[slot] = TreeBox(vec3(TREE_FAR), vec3(-TREE_FAR));
    if (it.mask == MASK_HIDDEN) return;

    GpuPart part = part_of(slot);
    mat3 linear = mat3(it.transform), rows = transpose(inverse(linear));
    bool needs_filter = it.needs_filter || (part.flags & (PART_MASKED | PART_TRANSLUCENT)) != 0;
    uint flags = (it.is_double_sided ? TREE_DOUBLE_SIDED : 0) | (it.may_be_vast ? TREE_MAY_BE_VAST : 0) | (needs_filter ? TREE_NEEDS_FILTER : 0);
    vec3 origin = it.transform[3];
    push.records.items[slot] = TreeInstance(vec4[](vec4(rows[0], origin.x), vec4(rows[1], origin.y), vec4(rows[2], origin.z)), TreeNodesPtr(it.structure),
                                            it.leaves, part.mesh.value.positions, it.mask | flags, 0);

    mat3 stretch = mat3(abs(linear[0]), abs(linear[1]), abs(linear[2]));
    vec3 center = it.transform * vec4(part.mesh.value.center, 1), extent = stretch * part.mesh.value.extent;
    extent += 2.0 * ROUNDING * (extent + stretch * abs(part.mesh.value.center) + abs(origin));
    push.boxes.items[slot] = TreeBox(center - extent, center + extent);
    uvec3 low = subgroupMax(~to_ordered(center)), high = subgroupMax(to_ordered(center));
    if (subgroupMin(slot) != slot) return;
    [[unroll]] for (uint axis = 0; axis < 3; axis++) {
        atomicMax(push.centers.items[axis], low[axis]);
        atomicMax(push.centers.items[3 + axis], high[axis]);
    }
}
