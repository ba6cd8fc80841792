#include "scene/surface.glsl"

// The point that the camera sees at a pixel, of the triangle with this id.
TrianglePoint point_of_id(PairsPtr candidates, uint id, ivec2 pixel) {
    uvec2 candidate = candidates.items[(id - 1) / CLUSTER_TRIANGLES];
    uint first = part_of(candidate.x).mesh.value.clusters.items[candidate.y].first_triangle;
    return point_seen_at(pixel, candidate.x, first + (id - 1) % CLUSTER_TRIANGLES);
}
