// Culls each instance against each view, chooses its level of detail, and lists its clusters.
#include "world/drawing/cull.glsl"

ITEM_GROUP;

bool belongs_in_target(GpuPart part) {
    return !IS_NULL(part.mesh) && (push.needed_flags == 0 || (part.flags & push.needed_flags) != 0) && (part.flags & push.refused_flags) == 0;
}

// The coarsest level that strays less than the view allows, where the instance is nearest.
Lod choose_lod(MeshPtr mesh, Viewpoint viewpoint, mat4x3 transform) {
    mat3 linear = mat3(transform);
    float scale = sqrt(max_component(vec3(dot(linear[0], linear[0]), dot(linear[1], linear[1]), dot(linear[2], linear[2]))));
    float depth = dot(transform * vec4(mesh.value.center, 1) - viewpoint.origin, viewpoint.forward) - dot(abs(viewpoint.forward * linear), mesh.value.extent);
    float allowed = viewpoint.lod_error * viewpoint.pixel_size * (viewpoint.orthographic != 0 ? 1.0 : depth);
    uint level = 0;
    while (level + 1 < mesh.value.lod_count && mesh.value.lods[level + 1].error * scale < allowed) level++;
    return mesh.value.lods[level];
}

void cull(uint slot) {
    uint flags = frame.instances.items[slot].flags;
    if ((flags & INSTANCE_VISIBLE) == 0) return;
    // What a view leaves out still casts its shadow.
    if (TARGET != TARGET_SHADOW && !is_in_view(frame.instances.items[slot].layers)) return;
    GpuPart part = part_of(slot);
    if (!belongs_in_target(part)) return;
    mat4x3 transform = transform_of(slot);
    vec3 center = part.mesh.value.center, extent = part.mesh.value.extent;
    if (heights_above_clip_plane(transform, center, extent).y < 0.0) return;

    for (uint index = 0; index < push.viewpoint_count; index++) {
        Viewpoint viewpoint = push.viewpoints.items[index];
        if ((flags & viewpoint.instance_mask) != viewpoint.instance_flags) continue;
        Footprint footprint = footprint_of(viewpoint, transform, center, extent, margin_of(part));
        if (misses_viewpoint(viewpoint, footprint) || is_behind_static_casters(viewpoint, footprint)) continue;
        uint first;
        if (is_hidden(transform, center, extent, margin_of(part))) {
            if (IS_NULL(push.late_counters)) continue;
            RESERVE_THREADS(first, push.late_counters.value.instances, 1);
            push.late_instances.items[first] = slot;
            continue;
        }
        Lod lod = choose_lod(part.mesh, viewpoint, transform);
        // Once the list is far past full, it is left alone, so that its count cannot wrap around.
        if (PEEK(push.counters.value.candidates.count) > 0x40000000u) return;
        RESERVE_THREADS(first, push.counters.value.candidates, lod.cluster_count);
        for (uint i = 0; i < lod.cluster_count && first + i < push.capacity; i++) {
            push.candidates.items[push.first_candidate + first + i] = uvec2(slot | index << 24, lod.first_cluster + i);
        }
    }
}

void main() {
    bool is_late = push.first_candidate != 0;
    uint count = is_late ? push.counters.value.instances.count : frame.instance_slots;
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * 64) cull(is_late ? push.late_instances.items[i] : i);
}
