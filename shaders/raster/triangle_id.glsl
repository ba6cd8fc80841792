#include "scene/surface.glsl"

// The point that the camera sees at a pixel, of the triangle with this id.
TrianglePoint point_of_id(PairsPtr candidates, uint id, ivec2 pixel) {
    uvec2 candidate = candidates.items[(id - 1) / CLUSTER_TRIANGLES];
    uint first = part_of(candidate.x).mesh.value.clusters.items[candidate.y].first_triangle;
    return point_seen_at(pixel, candidate.x, first + (id - 1) % CLUSTER_TRIANGLES);
}

// The motion of a point that is seen at this pixel and depth, and lies at `position`.
vec4 motion_at(ivec2 pixel, float depth, TrianglePoint point, vec3 position) {
    // Taken as a displacement, so that a surface at rest has no motion however its triangle was rounded.
    bool has_moved = frame.instances.items[point.instance].moved_in_frame == frame.number;
    vec3 displacement = has_moved ? previous_position_of(point) - position : vec3(0);
    return motion_of(pixel, view_depth_of(depth), world_position_at(pixel, depth) + displacement);
}
