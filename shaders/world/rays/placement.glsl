// An instance as rays meet it.
#include "world/rays/payload.glsl"

struct Placement {
    mat4x3 transform; // it has an inverse
    Address structure; // 0 if its part has none
    TreeTrianglesPtr leaves;
    uint first_triangle; // of the level that the structure holds
    uint mask;
    bool is_double_sided;
    bool may_be_vast; // see `misses_vast_plane`
    bool needs_filter; // whatever its material
};

// A slot that is not traced is hidden by its mask, since a refit cannot leave it out.
Placement placement_of(uint slot) {
    GpuInstance instance = frame.instances.items[slot];
    Placement placement = Placement(mat4x3(1), Address(0), TreeTrianglesPtr(frame.trace.parts), 0, MASK_HIDDEN, false, false, false);
    if ((instance.flags & INSTANCE_VISIBLE) == 0) return placement;
    TracedPart part = frame.trace.parts.items[instance.part];
    if (IS_NULL(part.structure)) return placement;
    placement.structure = part.structure, placement.leaves = part.leaves;
    placement.is_double_sided = part.double_sided != 0;

    // Rays need the inverse, so a flattened instance is given a little thickness.
    mat4x3 transform = transform_of(slot);
    [[unroll]] for (int axis = 0; axis < 3; axis++) {
        vec3 next = transform[(axis + 1) % 3];
        if (transform[axis] == vec3(0)) transform[axis] = normalize_or(cross(next, transform[(axis + 2) % 3]), vec3(0)) * length(next) * 1e-4;
    }
    MeshPtr mesh = frame.parts.items[instance.part].mesh;
    vec3 reach = mat3(abs(transform[0]), abs(transform[1]), abs(transform[2])) * (abs(mesh.value.center) + mesh.value.extent) + abs(transform[3]);
    if (!all(lessThan(reach, vec3(FURTHEST_TRACED)))) return placement;
    placement.transform[3] = transform[3];
    float volume = abs(determinant(mat3(transform)));
    if (!(volume > 1e-36 && volume < 1e36)) return placement;

    vec3 gap = abs(transform * vec4(mesh.value.center, 1) - frame.trace.eyes_center) - mat3(abs(transform[0]), abs(transform[1]), abs(transform[2])) * mesh.value.extent;
    float scale = max_component(vec3(length(transform[0]), length(transform[1]), length(transform[2])));
    float allowed = (length(max(gap, 0.0)) - frame.trace.eyes_radius) * frame.trace.level_error;
    [[unroll]] for (uint index = 0; index < RAY_LEVELS; index++) {
        TracedLevel level = part.levels[index];
        if (IS_NULL(level.structure) || !(level.error * scale < allowed)) continue;
        placement.structure = level.structure, placement.leaves = level.leaves, placement.first_triangle = level.first_triangle;
    }

    bool has_other_layers = instance.layers != DEFAULT_LAYERS;
    placement.transform = transform;
    placement.mask = (has_other_layers ? MASK_OTHER_LAYERS : MASK_DEFAULT_LAYER) | ((instance.flags & INSTANCE_CASTS_SHADOWS) != 0 ? MASK_CASTS_SHADOWS : 0);
    placement.may_be_vast = part.longest_edge * length(vec3(length(transform[0]), length(transform[1]), length(transform[2]))) > frame.vast_size;
    placement.needs_filter = placement.may_be_vast || has_other_layers;
    return placement;
}
