// The alpha test of the graphics pipeline.
#include "raster/work.glsl"

layout(location = 0) flat in uint id;
layout(location = 1) in vec3 weights;

void discard_if_cut_out() {
    Candidate it = load_candidate((id - 1) / CLUSTER_TRIANGLES);
    float scale = TARGET == TARGET_CAMERA ? frame.texture_gradient_scale : 1.0;
    uint triangle = it.cluster.first_triangle + (id - 1) % CLUSTER_TRIANGLES;
    TrianglePoint point = TrianglePoint(it.instance, triangle, weights, dFdx(weights) * scale, dFdy(weights) * scale);
    bool is_back = TARGET == TARGET_CAMERA && !gl_FrontFacing && (it.part.flags & PART_DOUBLE_SIDED) == 0;
    if (is_back || fails_alpha_test(it.part, point)) discard;
}
