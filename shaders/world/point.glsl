// A point on a triangle: how it is found from a pixel, its coordinates, and its motion.
#include "world/vast.glsl"

// A point of an instance's triangle. The gradients say how its barycentric weights change across a
// pixel, or across the footprint of a ray, and choose the textures' mip levels.
struct TrianglePoint {
    uint instance;
    uint triangle;
    vec3 weights;
    vec3 weights_dx;
    vec3 weights_dy;
    vec2 shift; // of the second and third weight, kept apart since on a vast triangle the sum is too coarse for textures
};

// The point without a footprint, whose textures are read at their finest.
TrianglePoint exact_point(uint instance, uint triangle, vec2 weights) {
    return TrianglePoint(instance, triangle, vec3(1.0 - weights.x - weights.y, weights), vec3(0), vec3(0), vec2(0));
}

vec3 shifted_weights(TrianglePoint point) {
    return point.weights + vec3(-point.shift.x - point.shift.y, point.shift);
}

// One set of texture coordinates at a point, with their gradients and the triangle's edges in them.
struct Coordinates {
    vec2 uv;
    vec2 shift;
    mat2 gradients;
    mat2 edges;
};

uvec3 corners_of(MeshPtr mesh, uint triangle) {
    return mesh.value.triangles.items[triangle];
}

mat3 corner_positions(MeshPtr mesh, uvec3 corners) {
    Vec3sPtr positions = mesh.value.positions;
    return mat3(positions.items[corners.x], positions.items[corners.y], positions.items[corners.z]);
}

// In object space, with `flat_normal` where a vertex has none.
mat3 corner_normals(WordsPtr normals, uvec3 corners, vec3 flat_normal) {
    mat3 each;
    [[unroll]] for (uint i = 0; i < 3; i++) {
        uint bits = normals.items[corners[i]];
        each[i] = mix(unpack_direction(bits), flat_normal, bvec3(bits == NO_NORMAL));
    }
    return each;
}

Coordinates coordinates_at(MeshPtr mesh, uint uv_set, uvec3 corners, TrianglePoint point) {
    Vec2sPtr uvs = mesh.value.uvs;
    uint sets = mesh.value.uv_sets, set = 1u << (uv_set & 31u);
    if (uv_set == UV_SET_PICTURE || (sets & set) == 0) return Coordinates(vec2(0), vec2(0), mat2(0), mat2(0));
    corners += bitCount(sets & set - 1) * mesh.value.vertex_count;
    vec2 first = uvs.items[corners.x];
    mat2 edges = mat2(uvs.items[corners.y] - first, uvs.items[corners.z] - first);
    return Coordinates(first + edges * point.weights.yz, edges * point.shift, edges * mat2(point.weights_dx.yz, point.weights_dy.yz), edges);
}

// Whether one of the pools' changes has come since the view's last frame.
bool is_unseen(uint revision) {
    return int(revision - frame.seen_patterns) > 0;
}

// Whether the texture of a point has moved or changed since the last frame.
bool has_new_pattern(uint instance) {
    uint flags = frame.instances.items[instance].flags;
    bool has_new_part = (flags & INSTANCE_NEW_PART) != 0 && frame.instances.items[instance].moved_in_frame == frame.number;
    GpuPart part = part_of(instance);
    bool is_animated = (part.flags & (frame.has_new_time != 0 ? PART_ANIMATED | PART_FILTER : PART_FILTER)) != 0;
    bool is_updated = (part.flags & PART_UPDATED) != 0 && is_unseen(part.mesh.value.pattern_revision);
    return has_new_part || is_animated || is_updated || part.mesh.value.has_new_pattern != 0 || is_unseen(part.material.value.pattern_revision);
}

// From where a point is to where it was in the last frame. It is exactly 0 for one at rest.
vec3 displacement_of(TrianglePoint point) {
    point.instance = afresh(point.instance, 2);
    GpuInstance instance = frame.instances.items[point.instance];
    MeshPtr mesh = part_of(point.instance).mesh;
    bool has_moved = instance.moved_in_frame == frame.number, has_deformed = !IS_NULL(mesh.value.previous_positions);
    has_deformed = has_deformed && (mesh.value.moved_revision == 0 || is_unseen(mesh.value.moved_revision));
    if (!has_moved && !has_deformed) return vec3(0);
    uvec3 corners = corners_of(mesh, point.triangle);
    Vec3sPtr earlier = has_deformed ? mesh.value.previous_positions : mesh.value.positions;
    mat3 now = corner_positions(mesh, corners), before = mat3(earlier.items[corners.x], earlier.items[corners.y], earlier.items[corners.z]);
    precise vec3 displacement = mat3(instance.transform) * ((before - now) * shifted_weights(point));
    if (has_moved) displacement += (frame.previous_transforms.items[point.instance] - instance.transform) * vec4(before * shifted_weights(point), 1);
    // A view that skips frames takes the motion of the last one to have gone on throughout.
    return displacement * frame.frames_since;
}

// Where the line through `origin` meets a triangle's plane, as barycentric weights. `corners` and
// `origin` must be relative to the same point.
vec3 weights_along(mat3 corners, vec3 origin, vec3 direction) {
    vec3 first = corners[1] - corners[0], second = corners[2] - corners[0], offset = origin - corners[0];
    vec3 across = cross(direction, second);
    float area = dot(first, across);
    vec2 weights = vec2(dot(offset, across), dot(direction, cross(offset, first))) / area;
    return abs(area) > 1e-30 ? vec3(1.0 - weights.x - weights.y, weights) : vec3(1, 0, 0);
}

// The point of a vast triangle that the camera sees at a pixel. The weights are those of the frame's origin, and the shift leads from there.
TrianglePoint point_seen_on_plane(ivec2 pixel, uint instance, uint triangle, mat3 corners, inout float depth) {
    vec4 plane = plane_of(corners);
    mat3 seen;
    [[unroll]] for (int i = 0; i < 3; i++) {
        vec3 origin, direction;
        line_of_sight(sample_point(pixel + ivec2(i == 1, i == 2)), origin, direction);
        float view_depth = distance_to(plane, frame.camera.eye + origin, direction);
        // At the horizon, a rasterizer may give it a pixel whose line of sight passes above.
        view_depth = view_depth > frame.camera.z_near && view_depth < frame.camera.z_far ? view_depth : view_depth_of(depth);
        if (i == 0) depth = max(depth_of(view_depth), 1e-30);
        seen[i] = origin + direction * view_depth;
    }
    mat3x2 gradients = weight_gradients(corners, plane.xyz);
    TrianglePoint point = exact_point(instance, triangle, gradients * -corners[0]);
    point.shift = gradients * (frame.camera.eye + seen[0]);
    point.weights_dx.yz = gradients * (seen[1] - seen[0]);
    point.weights_dy.yz = gradients * (seen[2] - seen[0]);
    return point;
}

// The point of a triangle, line or dot that the camera sees at a pixel. `depth` is made exact where it is not.
TrianglePoint point_seen_at(ivec2 pixel, uint instance, uint triangle, inout float depth) {
    MeshPtr mesh = part_of(instance).mesh;
    mat3 corners = placed(transform_of(instance), corner_positions(mesh, corners_of(mesh, triangle)));
    mat3 from_eye = corners - mat3(frame.camera.eye, frame.camera.eye, frame.camera.eye);
    vec3 origin, direction;
    line_of_sight(sample_point(pixel), origin, direction);

    TrianglePoint point = exact_point(instance, triangle, vec2(0));
    if (mesh.value.corners == 2) {
        vec3 across = cross(from_eye[1] - from_eye[0], direction);
        float along = saturate(dot(cross(origin - from_eye[0], direction), across) / max(dot(across, across), 1e-30));
        point.weights = vec3(1.0 - along, along, 0);
    }
    if (mesh.value.corners != 3) return point;

    if (is_vast(corners)) {
        point = point_seen_on_plane(pixel, instance, triangle, corners, depth);
    } else {
        vec3 weights = weights_along(from_eye, origin, direction);
        line_of_sight(sample_point(pixel + ivec2(1, 0)), origin, direction);
        point.weights_dx = weights_along(from_eye, origin, direction) - weights;
        line_of_sight(sample_point(pixel + ivec2(0, 1)), origin, direction);
        point.weights_dy = weights_along(from_eye, origin, direction) - weights;
        // Rasterizers round their corners, so a sliver can own a pixel that lies far outside it.
        weights = max(weights, 0.0);
        point.weights = weights / (weights.x + weights.y + weights.z);
    }
    if (has_new_pattern(instance)) {
        // No history will average this sample, so it is taken as without TAA, at the pixel's centre.
        point.shift -= mat2(point.weights_dx.yz, point.weights_dy.yz) * frame.camera.jitter;
    } else {
        point.weights_dx *= frame.texture_gradient_scale;
        point.weights_dy *= frame.texture_gradient_scale;
    }
    return point;
}
