// The alpha test and the clip plane of the graphics pipeline.
#include "world/drawing/work.glsl"

layout(location = 0) flat in uint id;
layout(location = 1) in vec3 weights;

void discard_if_cut_out() {
    Candidate it = load_candidate((id - 1) / CLUSTER_TRIANGLES);
    uint triangle = it.cluster.first_triangle + (id - 1) % CLUSTER_TRIANGLES;
    TrianglePoint filtered = TrianglePoint(it.instance, triangle, weights, dFdx(weights), dFdy(weights), vec2(0));
    if (TARGET != TARGET_SHADOW && !gl_FrontFacing && (it.part.flags & PART_DOUBLE_SIDED) == 0) discard;
    if (is_clipped(ivec2(gl_FragCoord.xy), gl_FragCoord.z)) discard;
    if (!needs_alpha_test(it.part)) return;
    if (TARGET == TARGET_LAYERS && (it.part.flags & PART_BLENDED) != 0) {
        if (alpha_at(it.part, filtered) <= 0.0) discard;
    } else if (fails_alpha_test(it.part, it.instance, triangle, weights)) {
        discard;
    }
}
