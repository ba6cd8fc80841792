// Culls each candidate by frustum, cone and depth, and puts it into its bin.
#include "world/drawing/cull.glsl"

ITEM_GROUP;

// Tested in object space, where the cone is true under any transform.
bool faces_away(Cluster cluster, Viewpoint viewpoint, mat4x3 transform) {
    if (cluster.cone_cutoff >= 1.0) return false;
    mat3 to_object = inverse(mat3(transform));
    bool is_parallel = viewpoint.orthographic != 0;
    vec3 looking = is_parallel ? to_object * viewpoint.forward : cluster.center - to_object * (viewpoint.origin - transform[3]);
    return dot(looking, cluster.cone_axis) > (cluster.cone_cutoff + 1e-3) * length(looking) + (is_parallel ? 0.0 : length(cluster.extent));
}

void cull(uint index) {
    Candidate it = load_candidate(index);
    Viewpoint viewpoint = push.viewpoints.items[it.viewpoint];
    mat4x3 transform = transform_of(it.instance);
    bool has_back = has_back_faces(it.part, viewpoint), is_deformed = (it.part.flags & PART_DEFORMED) != 0;
    if (push.frustum_culling != 0 && !has_back && !is_deformed && faces_away(it.cluster, viewpoint, transform)) return;

    float reach = is_deformed ? it.part.mesh.value.cluster_reach : 0.0;
    vec3 center = reach < 0.0 ? it.part.mesh.value.center : it.cluster.center;
    vec3 extent = reach < 0.0 ? it.part.mesh.value.extent : it.cluster.extent + reach;
    vec2 heights = heights_above_clip_plane(transform, center, extent);
    if (heights.y < 0.0) return;
    Footprint footprint = footprint_of(viewpoint, transform, center, extent, margin_of(it.part));
    if (misses_viewpoint(viewpoint, footprint) || is_behind_static_casters(viewpoint, footprint)) return;
    uint place;
    if (is_hidden(transform, center, extent, margin_of(it.part))) {
        if (IS_NULL(push.late_counters)) return;
        RESERVE_THREADS(place, push.late_counters.value.candidates, 1);
        if (place < push.capacity) push.candidates.items[push.capacity + place] = push.candidates.items[index];
        return;
    }

    uint bin = needs_alpha_test(it.part) || heights.x < 0.0 ? BIN_CUT_OUT : has_back ? BIN_TWO_SIDED : BIN_ONE_SIDED;
    bool at_back = it.cluster.triangle_count <= CLUSTER_TRIANGLES / 2;
    vec2 size = footprint.pixels.zw - footprint.pixels.xy + 1.0;
    if ((it.part.flags & PART_LINES_OR_POINTS) != 0) {
        bin = BIN_LINES_AND_POINTS;
        at_back = it.part.mesh.value.corners == 1;
    } else if (push.compute_pixels > 0.0 && !(max(size.x, size.y) > push.compute_pixels)) {
        RESERVE_GROUPS(place, push.counters.value.compute_clusters, 1);
        push.bins.items[BIN_COMPUTE * push.capacity + place] = index;
        return;
    }
    place = atomicAdd(push.counters.value.draws[2 * bin + uint(at_back)].instance_count, 1);
    push.bins.items[bin * push.capacity + (at_back ? push.capacity - 1 - place : place)] = index;
}

void main() {
    uint count = min(push.counters.value.candidates.count, push.capacity);
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * 64) cull(push.first_candidate + i);
}
