// Writes the instances of the top-level acceleration structure, one for each slot of the scene.
#include "world/rays/placement.glsl"

ITEM_GROUP;

// VkAccelerationStructureInstanceKHR.
SHARED struct StructureInstance {
    vec4 rows[3];
    uint index_and_mask;
    uint group_and_flags;
    Address structure; // 0 leaves it out
};

layout(buffer_reference, scalar, buffer_reference_align = 16) writeonly buffer StructureInstancesPtr { StructureInstance items[]; };

PUSH(StructureInstancesPush) {
    StructureInstancesPtr records;
    Address stand_in; // the structure of a slot that is not traced, which its mask hides
} push;

const uint FACING_CULL_DISABLE = 1, FORCE_NO_OPAQUE = 8;

void main() {
    uint slot = item_index();
    if (slot >= frame.instance_slots) return;
    Placement it = placement_of(slot);
    mat3x4 rows = transpose(it.transform);
    uint flags = (it.is_double_sided ? FACING_CULL_DISABLE : 0) | (it.needs_filter ? FORCE_NO_OPAQUE : 0);
    uint custom_index = it.first_triangle / RAY_LEVEL_ALIGNMENT << 1 | uint(it.may_be_vast);
    push.records.items[slot] = StructureInstance(vec4[](rows[0], rows[1], rows[2]), it.mask << 24 | custom_index, flags << 24,
                                                 !IS_NULL(it.structure) ? it.structure : push.stand_in);
}
