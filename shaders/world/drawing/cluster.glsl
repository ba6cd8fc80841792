// The vertex shader of the graphics pipeline. An instance of a draw is a cluster, and its vertices are
// not shared, so each triangle knows its id without `gl_PrimitiveID`, which halves some GPUs' speed.
#include "world/drawing/work.glsl"

layout(location = 0) flat out uint out_id;
#ifdef CUT_OUT
layout(location = 1) out vec3 out_weights;
#endif

void main() {
    uint draw = gl_VertexIndex / DRAW_VERTEX_STRIDE, vertex = gl_VertexIndex % DRAW_VERTEX_STRIDE, bin = draw / 2;
    bool at_back = draw % 2 != 0;
    uint index = push.bins.items[bin * push.capacity + (at_back ? push.capacity - 1 - gl_InstanceIndex : gl_InstanceIndex)];
    Candidate it = load_candidate(index);
    Viewpoint viewpoint = push.viewpoints.items[it.viewpoint];
    mat4x3 transform = transform_of(it.instance);

    uint corners = bin != BIN_LINES_AND_POINTS ? 3 : at_back ? 1 : 2, place = vertex / corners, corner = vertex % corners;
    if (corners == 3 && determinant(mat3(transform)) < 0.0) corner = 2 - corner;
    // A cluster that is not full leaves its last triangles beyond the far plane.
    vec4 clip = vec4(0, 0, -1, 1);
    if (place < it.cluster.triangle_count) {
        uint triangle = it.cluster.first_triangle + place;
        vec3 position = placed(transform, it.part.mesh.value.positions.items[it.part.mesh.value.triangles.items[triangle][corner]]);
        bool may_be_vast = 2.0 * max_component(mat3(abs(transform[0]), abs(transform[1]), abs(transform[2])) * it.cluster.extent) > frame.vast_size;
        if (TARGET == TARGET_SHADOW && may_be_vast) {
            position += retreat_of(viewpoint, placed(transform, corner_positions(it.part.mesh, corners_of(it.part.mesh, triangle))));
        }
        clip = project(viewpoint, position);
        // Rounded as the compute rasterizer does, which may draw the next cluster. A share of a pixel at a far corner
        // of a vast triangle would be metres where it passes the camera.
        vec2 point;
        if (TARGET == TARGET_CAMERA && !may_be_vast && snap(viewpoint, clip, point)) clip.xy = (point / viewpoint.size * 2.0 - 1.0) * clip.w;
    }

    // Some devices clip a point only by where it lies in the picture.
    if (corners == 1 && !(clip.z >= 0.0 && clip.z <= clip.w)) clip = vec4(4, 4, -1, 1);

    out_id = triangle_id(index, place);
#ifdef CUT_OUT
    out_weights = vec3(equal(uvec3(corner), uvec3(0, 1, 2)));
#endif
    gl_PointSize = 1.0;
#ifdef ATLAS
    // All views are drawn at once, each clipped to its own part of the target.
    gl_ClipDistance[0] = clip.w + clip.x;
    gl_ClipDistance[1] = clip.w - clip.x;
    gl_ClipDistance[2] = clip.w + clip.y;
    gl_ClipDistance[3] = clip.w - clip.y;
    clip.xy = (clip.xy * viewpoint.size + (2.0 * viewpoint.corner + viewpoint.size - push.target_size) * clip.w) / push.target_size;
#endif
    gl_Position = clip;
}
