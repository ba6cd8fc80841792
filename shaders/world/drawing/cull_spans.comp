// Lists the clusters of a span of a large mesh's runs, with a thread for each run.
#include "world/drawing/detail.glsl"

layout(local_size_x = SPAN_RUNS) in;

void cull(uint span) {
    uint owner = push.bins.items[2 * span], index = push.bins.items[2 * span + 1] + gl_LocalInvocationIndex, slot = owner & 0xffffffu;
    GpuPart part = part_of(slot);
    if (index >= part.mesh.value.run_count) return;
    Viewpoint viewpoint = push.viewpoints.items[owner >> 24];
    mat4x3 transform = transform_of(slot);
    Run run = part.mesh.value.runs.items[index];
    if (!is_drawn(run, part, tolerance_of(viewpoint, transform, part))) return;
    if ((part.flags & PART_DEFORMED) == 0 && misses_viewpoint(viewpoint, footprint_of(viewpoint, transform, run.center, run.extent, margin_of(part)))) return;
    list_clusters(owner, run);
}

void main() {
    WITH_GROUP_ITEM(cull, min(push.counters.value.spans.count, push.capacity));
}
