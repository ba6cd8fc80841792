#include "world/surface.glsl"

// The point that the camera sees at a pixel, of the triangle with this id.
TrianglePoint point_of_id(PairsPtr candidates, uint id, ivec2 pixel, inout float depth) {
    uvec2 candidate = candidates.items[(id - 1) / CLUSTER_TRIANGLES];
    uint first = part_of(candidate.x).mesh.value.clusters.items[candidate.y].first_triangle;
    return point_seen_at(pixel, candidate.x, first + (id - 1) % CLUSTER_TRIANGLES, depth);
}

// The motion of a point that is seen at this pixel and depth.
vec4 motion_at(ivec2 pixel, float depth, TrianglePoint point) {
    vec4 motion = motion_of(pixel, view_depth_of(depth), offset_at(pixel, view_depth_of(depth)) + displacement_of(point));
    return vec4(motion.xyz, has_new_pattern(point.instance));
}
