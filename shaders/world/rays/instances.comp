// Writes the instances of the top-level acceleration structure, one for each slot of the scene.
#include "world/rays/payload.glsl"

ITEM_GROUP;

// VkAccelerationStructureInstanceKHR.
SHARED struct StructureInstance {
    vec4 rows[3];
    uint index_and_mask;
    uint group_and_flags;
    uint64_t structure; // 0 leaves it out
};

layout(buffer_reference, scalar, buffer_reference_align = 16) writeonly buffer StructureInstancesPtr { StructureInstance items[]; };

PUSH(StructureInstancesPush) {
    StructureInstancesPtr records;
    uint64_t stand_in; // the structure of a slot that is not traced, which its mask hides
} push;

const uint FACING_CULL_DISABLE = 1, FORCE_NO_OPAQUE = 8;

void main() {
    uint slot = item_index();
    if (slot >= frame.instance_slots) return;
    GpuInstance instance = frame.instances.items[slot];
    StructureInstance record = StructureInstance(vec4[](vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0)), MASK_HIDDEN << 24, 0, push.stand_in);
    if ((instance.flags & INSTANCE_VISIBLE) != 0) {
        TracedPart part = frame.trace.parts.items[instance.part];
        if (part.structure != 0ul) record.structure = part.structure;
        record.group_and_flags = part.double_sided * FACING_CULL_DISABLE << 24;

        // Rays need the inverse, so a flattened instance is given a little thickness.
        mat4x3 transform = transform_of(slot);
        [[unroll]] for (int axis = 0; axis < 3; axis++) {
            vec3 next = transform[(axis + 1) % 3];
            if (transform[axis] == vec3(0)) transform[axis] = normalize_or(cross(next, transform[(axis + 2) % 3]), vec3(0)) * length(next) * 1e-4;
        }
        // One that still has none, or reaches too far, is hidden by its mask: a refit cannot leave it out.
        float volume = abs(determinant(mat3(transform)));
        bool is_solid = volume > 1e-36 && volume < 1e36;
        vec3 corner = vec3(0);
        if (part.structure != 0ul) {
            MeshPtr mesh = frame.parts.items[instance.part].mesh;
            corner = abs(mesh.value.center) + mesh.value.extent;
        }
        vec3 reach = mat3(abs(transform[0]), abs(transform[1]), abs(transform[2])) * corner + abs(transform[3]);
        bool is_near = all(lessThan(reach, vec3(FURTHEST_TRACED)));
        is_solid = is_solid && is_near && part.structure != 0ul;
        vec3 origin = is_near ? transform[3] : vec3(0);
        mat3x4 rows = transpose(is_solid ? transform : mat4x3(vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), origin));
        record.rows = vec4[](rows[0], rows[1], rows[2]);
        bool has_other_layers = instance.layers != DEFAULT_LAYERS;
        uint mask = (has_other_layers ? MASK_OTHER_LAYERS : MASK_DEFAULT_LAYER) | ((instance.flags & INSTANCE_CASTS_SHADOWS) != 0 ? MASK_CASTS_SHADOWS : 0);
        // See `misses_vast_plane`.
        bool may_be_vast = part.longest_edge * length(vec3(length(transform[0]), length(transform[1]), length(transform[2]))) > frame.vast_size;
        if (is_solid) record.index_and_mask = mask << 24 | uint(may_be_vast);
        if (may_be_vast || has_other_layers) record.group_and_flags |= FORCE_NO_OPAQUE << 24;
    }
    push.records.items[slot] = record;
}
