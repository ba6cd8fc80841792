// Which of a mesh's runs a viewpoint draws. See `Run`.
#include "world/drawing/cull.glsl"

// A workgroup takes so many runs of a large mesh.
const uint SPAN_RUNS = 64;

// The error in object space that a viewpoint allows an instance, at any of its points.
struct Tolerance {
    vec4 slope; // a plane
};

Tolerance tolerance_of(Viewpoint viewpoint, mat4x3 transform, GpuPart part) {
    // A shader can raise waves on what is flat, and so has no levels to speak of.
    if ((part.flags & PART_DISPLACED) != 0) return Tolerance(vec4(0));
    mat3 linear = mat3(transform);
    float scale = sqrt(max_component(vec3(dot(linear[0], linear[0]), dot(linear[1], linear[1]), dot(linear[2], linear[2]))));
    vec4 depth = viewpoint.orthographic != 0 ? vec4(0, 0, 0, 1) : vec4(viewpoint.forward * linear, dot(transform[3] - viewpoint.origin, viewpoint.forward));
    return Tolerance(depth * min(viewpoint.lod_error * viewpoint.pixel_size / max(scale, 1e-30), 1e30));
}

// Where a box is nearest, or with a negative extent farthest. It is the same to the bit for every run that asks.
float allowed_in(Tolerance it, vec3 center, vec3 extent) {
    precise vec3 terms = it.slope.xyz * center - abs(it.slope.xyz) * extent;
    precise float allowed = terms.x + terms.y + terms.z + it.slope.w;
    return allowed > 0.0 ? min(allowed, 1e37) : 0.0;
}

// The first of a mesh's runs that may be drawn, and the one after the last.
uvec2 runs_within(MeshPtr mesh, Tolerance tolerance) {
    RunsPtr runs = mesh.value.runs;
    uint count = mesh.value.run_count;
    if (count <= 4) return uvec2(0, count);
    vec3 extent = mesh.value.extent * 1.01;
    float least = 0.99 * allowed_in(tolerance, mesh.value.center, extent), most = 1.01 * allowed_in(tolerance, mesh.value.center, -extent);
    uvec2 range = uvec2(0);
    for (uint step = 1u << findMSB(count); step > 0; step /= 2) {
        uvec2 next = min(range + step, count);
        if (runs.items[next.x - 1].coarser_error < least) range.x = next.x;
        if (runs.items[next.y - 1].least_error < most) range.y = next.y;
    }
    return uvec2(min(range.x, range.y), range.y);
}

bool is_drawn(Run run, GpuPart part, Tolerance tolerance) {
    // A run's own boxes hold only at rest.
    if ((part.flags & PART_DEFORMED) != 0) {
        run.center = run.coarser_center = part.mesh.value.center;
        run.extent = run.coarser_extent = part.mesh.value.extent;
    }
    return run.error < allowed_in(tolerance, run.center, run.extent) && !(run.coarser_error < allowed_in(tolerance, run.coarser_center, run.coarser_extent));
}

// `owner` is the instance's slot with the viewpoint above it.
void list_clusters(uint owner, Run run) {
    // Once the list is far past full, it is left alone, so that its count cannot wrap around.
    if (PEEK(push.counters.value.candidates.count) > 0x40000000u) return;
    uint first;
    RESERVE_THREADS(first, push.counters.value.candidates, run.cluster_count);
    for (uint i = 0; i < run.cluster_count && first + i < push.capacity; i++) {
        push.candidates.items[push.first_candidate + first + i] = uvec2(owner, run.first_cluster + i);
    }
}
