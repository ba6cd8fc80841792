// Culls each instance against each view, and lists the clusters of the detail that it needs.
#include "world/drawing/detail.glsl"

ITEM_GROUP;

bool belongs_in_target(GpuPart part) {
    return !IS_NULL(part.mesh) && (push.needed_flags == 0 || (part.flags & push.needed_flags) != 0) && (part.flags & push.refused_flags) == 0;
}

void list_runs(uint owner, GpuPart part, Tolerance tolerance) {
    uvec2 range = runs_within(part.mesh, tolerance);
    if (range.y - range.x <= FEW_RUNS) {
        for (uint index = range.x; index < range.y; index++) {
            Run run = part.mesh.value.runs.items[index];
            if (is_drawn(run, part, tolerance)) list_clusters(owner, run);
        }
        return;
    }
    if (PEEK(push.counters.value.spans.count) > 0x40000000u) return;
    uint first, spans = (range.y - range.x + SPAN_RUNS - 1) / SPAN_RUNS;
    RESERVE_GROUPS(first, push.counters.value.spans, spans);
    for (uint i = 0; i < spans && first + i < push.capacity; i++) {
        push.bins.items[2 * (first + i)] = owner;
        push.bins.items[2 * (first + i) + 1] = range.x + i * SPAN_RUNS;
    }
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
        list_runs(slot | index << 24, part, tolerance_of(viewpoint, transform, part));
    }
}

void main() {
    bool is_late = push.first_candidate != 0;
    uint count = is_late ? push.counters.value.instances.count : frame.instance_slots;
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * 64) cull(is_late ? push.late_instances.items[i] : i);
}
