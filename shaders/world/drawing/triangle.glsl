// The compute rasterizer's triangle. `store` and `is_behind` must be defined first.
//
// Coverage is tested in homogeneous coordinates, so nothing needs clipping. Two triangles that share an
// edge compute exactly opposite values for it, and both take a pixel that lies on it, so there are no cracks.
#include "world/drawing/work.glsl"

layout(constant_id = 1) const uint HAS_CUT_OUTS = 0;

struct Triangle {
    // A component for each corner: pixels times w, depth times w, and w, which is 1 for a snapped corner.
    vec3 x;
    vec3 y;
    vec3 z;
    vec3 w;
    vec3 weight_scales; // what undoes that division, for perspective
    float orientation; // 1 or -1, to make the inside positive
    ivec4 pixels; // the first and last that it may cover
    ivec2 corner; // of its view
    uint id;
    uint instance;
    uint index;
    bool needs_alpha_test;
#ifdef LARGE_TRIANGLES
    bool is_vast;
    vec3 depth_plane; // a vast one's depth is this times (x, y, 1)
    vec3 slack; // how far below 0 an edge's value may be
#endif
};

vec3 edges_at(Triangle triangle, vec2 point) {
    precise vec3 x = triangle.x - point.x * triangle.w, y = triangle.y - point.y * triangle.w;
    precise vec3 edges = x.yzx * y.zxy - x.zxy * y.yzx;
    return edges * triangle.orientation;
}

// How much each edge's value can grow from one pixel to the next.
vec3 edge_slopes(Triangle triangle) {
    return abs(triangle.y.yzx * triangle.w.zxy - triangle.y.zxy * triangle.w.yzx) + abs(triangle.x.yzx * triangle.w.zxy - triangle.x.zxy * triangle.w.yzx);
}

#ifdef LARGE_TRIANGLES
// Sets a vast triangle up without rounding, since a share of a pixel at a far corner would be metres where it passes
// the camera. It grows by that share, to meet its neighbours.
void set_up_vast(Viewpoint viewpoint, mat3 corners, inout Triangle triangle) {
    vec4 plane = plane_of(corners);
    plane.w = height_above(plane, viewpoint.origin - retreat_of(viewpoint, corners));
    plane = plane * inverse(viewpoint.to_clip);
    triangle.depth_plane = vec3(plane.xy * 2.0 / viewpoint.size, plane.w - plane.x - plane.y) / -plane.z;
    triangle.is_vast = dot(abs(triangle.depth_plane), vec3(1)) < 1e30;
    [[unroll]] for (uint i = 0; i < 3; i++) {
        vec4 clip = project(viewpoint, corners[i]);
        precise vec2 point = (clip.xy + clip.w) * (viewpoint.size * 0.5);
        triangle.x[i] = point.x, triangle.y[i] = point.y, triangle.z[i] = clip.z, triangle.w[i] = clip.w;
    }
    triangle.weight_scales = vec3(1);
    triangle.slack = edge_slopes(triangle) / 256.0;
}
#endif

// False when the triangle covers no pixel, faces away, or lies past the end of its cluster.
bool set_up(uint candidate, uint place, out Triangle triangle) {
    Candidate it = load_candidate(candidate);
    if (place >= it.cluster.triangle_count) return false;
    Viewpoint viewpoint = push.viewpoints.items[it.viewpoint];
    mat4x3 transform = transform_of(it.instance);
    triangle.index = it.cluster.first_triangle + place;
    mat3 corners = placed(transform, corner_positions(it.part.mesh, corners_of(it.part.mesh, triangle.index)));

    vec2 low = vec2(1e9), high = vec2(-1e9);
    bool all_snapped = true;
    [[unroll]] for (uint i = 0; i < 3; i++) {
        vec4 clip = project(viewpoint, corners[i]);
        vec2 point;
        bool is_snapped = snap(viewpoint, clip, point);
        precise vec4 corner = is_snapped ? vec4(point, clip.z / clip.w, 1) : vec4((clip.xy + clip.w) * (viewpoint.size * 0.5), clip.zw);
        triangle.x[i] = corner.x, triangle.y[i] = corner.y, triangle.z[i] = corner.z, triangle.w[i] = corner.w;
        triangle.weight_scales[i] = is_snapped ? 1.0 / clip.w : 1.0;
        low = min(low, point), high = max(high, point), all_snapped = all_snapped && is_snapped;
    }
    if (!all_snapped) {
        bool is_outside = max_component(triangle.x) < 0.0 || min_component(triangle.x - viewpoint.size.x * triangle.w) > 0.0
                       || max_component(triangle.y) < 0.0 || min_component(triangle.y - viewpoint.size.y * triangle.w) > 0.0
                       || min_component(triangle.z - triangle.w) > 0.0;
        if (is_outside) return false;
        low = vec2(0), high = viewpoint.size;
    }
    vec4 pixels = vec4(max(ceil(low - 0.5), viewpoint.wanted.xy), min(floor(high - 0.5), viewpoint.wanted.zw));
    bool is_finished = all(greaterThanEqual(pixels.xy, viewpoint.finished.xy)) && all(lessThanEqual(pixels.zw, viewpoint.finished.zw));
    if (any(greaterThan(pixels.xy, pixels.zw)) || is_finished || max_component(triangle.z) <= 0.0) return false;

#ifdef LARGE_TRIANGLES
    triangle.is_vast = false;
    triangle.slack = vec3(0);
    if (is_vast(corners)) set_up_vast(viewpoint, corners, triangle);
#endif

    // With Y down, a front face has a negative area, unless its instance is mirrored.
    triangle.orientation = 1.0;
    float area = dot(edges_at(triangle, pixels.xy), triangle.w);
    bool is_front = (area < 0.0) != (determinant(mat3(transform)) < 0.0);
    if (!(abs(area) > 0.0) || !(is_front || has_back_faces(it.part, viewpoint))) return false;
    triangle.orientation = sign(area);
    triangle.pixels = ivec4(pixels);
    triangle.corner = ivec2(viewpoint.corner);
    triangle.id = triangle_id(candidate, place);
    triangle.instance = it.instance;
    triangle.needs_alpha_test = needs_alpha_test(it.part);
    return true;
}

void draw_pixel(Triangle triangle, ivec2 pixel) {
    vec2 point = vec2(pixel) + 0.5;
    vec3 edges = edges_at(triangle, point);
#ifdef LARGE_TRIANGLES
    if (min_component(edges + triangle.slack) < 0.0) return;
    float depth = triangle.is_vast ? dot(triangle.depth_plane, vec3(point, 1)) : dot(edges, triangle.z) / dot(edges, triangle.w);
#else
    if (min_component(edges) < 0.0) return;
    float depth = dot(edges, triangle.z) / dot(edges, triangle.w);
#endif
    if (!(depth > 0.0 && depth <= 1.0)) return;
    if (HAS_CUT_OUTS != 0 && is_clipped(pixel, depth)) return;
    if (HAS_CUT_OUTS != 0 && triangle.needs_alpha_test) {
        if (is_behind(triangle.corner + pixel, depth)) return;
        vec3 weights = edges * triangle.weight_scales;
        if (fails_alpha_test(part_of(triangle.instance), triangle.instance, triangle.index, weights / (weights.x + weights.y + weights.z))) return;
    }
    store(triangle.corner + pixel, depth, triangle.id);
}

// A large triangle is cut into blocks of 8x8 pixels, and those into batches of 64.
ivec2 block_counts(Triangle triangle) {
    return (triangle.pixels.zw >> 3) - (triangle.pixels.xy >> 3) + 1;
}
