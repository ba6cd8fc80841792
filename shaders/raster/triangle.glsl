// The compute rasterizer's triangle. `store` must be defined first.
//
// Coverage is tested in homogeneous coordinates, so nothing needs clipping. Two triangles that share an
// edge compute exactly opposite values for it, and both take a pixel that lies on it, so there are no cracks.
#include "raster/work.glsl"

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
};

vec3 edges_at(Triangle triangle, vec2 point) {
    precise vec3 x = triangle.x - point.x * triangle.w, y = triangle.y - point.y * triangle.w;
    precise vec3 edges = x.yzx * y.zxy - x.zxy * y.yzx;
    return edges * triangle.orientation;
}

// False when the triangle covers no pixel, faces away, or lies past the end of its cluster.
bool set_up(uint candidate, uint place, out Triangle triangle) {
    Candidate it = load_candidate(candidate);
    if (place >= it.cluster.triangle_count) return false;
    View view = push.views.items[it.view];
    mat4x3 transform = frame.instances.items[it.instance].transform;
    triangle.index = it.cluster.first_triangle + place;
    mat3 positions = corner_positions(it.part.mesh, corners_of(it.part.mesh, triangle.index));

    vec2 low = vec2(1e9), high = vec2(-1e9);
    bool all_snapped = true;
    [[unroll]] for (uint i = 0; i < 3; i++) {
        vec4 clip = project(view, transform, positions[i]);
        vec2 point;
        bool is_snapped = snap(view, clip, point);
        precise vec4 corner = is_snapped ? vec4(point, clip.z / clip.w, 1) : vec4((clip.xy + clip.w) * (view.size * 0.5), clip.zw);
        triangle.x[i] = corner.x, triangle.y[i] = corner.y, triangle.z[i] = corner.z, triangle.w[i] = corner.w;
        triangle.weight_scales[i] = is_snapped ? 1.0 / clip.w : 1.0;
        low = min(low, point), high = max(high, point), all_snapped = all_snapped && is_snapped;
    }
    if (!all_snapped) {
        bool is_outside = max_component(triangle.x) < 0.0 || min_component(triangle.x - view.size.x * triangle.w) > 0.0
                       || max_component(triangle.y) < 0.0 || min_component(triangle.y - view.size.y * triangle.w) > 0.0
                       || min_component(triangle.z - triangle.w) > 0.0;
        if (is_outside) return false;
        low = vec2(0), high = view.size;
    }
    vec4 pixels = vec4(max(ceil(low - 0.5), view.wanted.xy), min(floor(high - 0.5), view.wanted.zw));
    bool is_finished = all(greaterThanEqual(pixels.xy, view.finished.xy)) && all(lessThanEqual(pixels.zw, view.finished.zw));
    if (any(greaterThan(pixels.xy, pixels.zw)) || is_finished || max_component(triangle.z) <= 0.0) return false;

    // With Y down, a front face has a negative area, unless its instance is mirrored.
    triangle.orientation = 1.0;
    float area = dot(edges_at(triangle, pixels.xy), triangle.w);
    bool is_front = (area < 0.0) != (determinant(mat3(transform)) < 0.0);
    if (!(abs(area) > 0.0) || !(is_front || has_back_faces(it.part, view))) return false;
    triangle.orientation = sign(area);
    triangle.pixels = ivec4(pixels);
    triangle.corner = ivec2(view.corner);
    triangle.id = triangle_id(candidate, place);
    triangle.instance = it.instance;
    triangle.needs_alpha_test = needs_alpha_test(it.part);
    return true;
}

vec3 weights_at(Triangle triangle, vec2 point) {
    vec3 weights = edges_at(triangle, point) * triangle.weight_scales;
    return weights / (weights.x + weights.y + weights.z);
}

void draw_pixel(Triangle triangle, ivec2 pixel) {
    vec2 point = vec2(pixel) + 0.5;
    vec3 edges = edges_at(triangle, point);
    if (min_component(edges) < 0.0) return;
    float depth = dot(edges, triangle.z) / dot(edges, triangle.w);
    if (!(depth > 0.0 && depth <= 1.0)) return;
    if (HAS_CUT_OUTS != 0 && triangle.needs_alpha_test) {
        float scale = TARGET == TARGET_CAMERA ? frame.texture_gradient_scale : 1.0;
        vec3 weights = weights_at(triangle, point);
        vec3 dx = (weights_at(triangle, point + vec2(1, 0)) - weights) * scale, dy = (weights_at(triangle, point + vec2(0, 1)) - weights) * scale;
        if (fails_alpha_test(part_of(triangle.instance), TrianglePoint(triangle.instance, triangle.index, weights, dx, dy))) return;
    }
    store(triangle.corner + pixel, depth, triangle.id);
}

// A large triangle is cut into blocks of 8x8 pixels, and those into batches of 64.
ivec2 block_counts(Triangle triangle) {
    return (triangle.pixels.zw >> 3) - (triangle.pixels.xy >> 3) + 1;
}
