// Turns the id of each pixel's triangle into the hit that a ray would have found.
#include "common/first_hits.glsl"
#include "features/geometry/visibility.glsl"
#include "world/drawing/triangle_id.glsl"
#include "world/rays/payload.glsl"

PIXEL_GROUP;

PUSH(FirstHitsPush) {
    Visibility opaque;
    Visibility translucent;
    PairsPtr opaque_candidates;
    PairsPtr translucent_candidates;
    StorageId hits;
    StorageId rays;
} push;

// On an edge, a point lies in the plane of the next wall too, and its rays could leave on either side of that.
const float INSET = 2e-5;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    uvec2 visible = visible_at(push.opaque, pixel), veil = visible_at(push.translucent, pixel);
    PairsPtr candidates = push.opaque_candidates;
    // The margin takes in a decal that lies in its wall's plane.
    bool is_veiled = veil.x != 0 && uintBitsToFloat(veil.y) >= 0.9999 * uintBitsToFloat(visible.y);
    if (is_veiled && (part_of(push.translucent_candidates.items[(veil.x - 1) / CLUSTER_TRIANGLES].x).flags & PART_LINES_OR_POINTS) != 0) {
        // No ray could find a line.
        visible = veil, candidates = push.translucent_candidates, is_veiled = false;
    }

    uvec4 hit = uvec4(NO_INSTANCE, 0, 0, 0);
    float distance = 0.0;
    if (visible.x != 0) {
        float depth = uintBitsToFloat(visible.y);
        TrianglePoint point = point_of_id(candidates, visible.x, pixel, depth);
        // The shift of any other triangle only moves its textures.
        MeshPtr mesh = part_of(point.instance).mesh;
        bool is_on_vast = is_vast(placed(transform_of(point.instance), corner_positions(mesh, corners_of(mesh, point.triangle))));
        hit = uvec4(point.instance, point.triangle, floatBitsToUint(is_on_vast ? shifted_weights(point).yz : mix(point.weights.yz, vec2(1.0 / 3.0), INSET)));
        CameraRay ray = camera_ray_of(pixel);
        distance = max(view_depth_of(depth) * ray.stretch - ray.start, 0.0);
    }
    imageStore(rgba32ui_images[push.hits], pixel, hit);
    imageStore(rgba32ui_images[push.rays], pixel, uvec4(floatBitsToUint(distance), 0, 0, is_veiled ? FIRST_VEILED : FIRST_OPEN));
}
