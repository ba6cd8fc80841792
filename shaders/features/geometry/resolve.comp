// Turns the id of each pixel's triangle into the G-buffer.
#include "common/gbuffer.glsl"
#include "world/drawing/triangle_id.glsl"
#include "features/geometry/visibility.glsl"

PIXEL_GROUP;

PUSH(ResolvePush) {
    Visibility visibility;
    PairsPtr candidates;
    StorageId color;
    StorageId depth;
    StorageId normal;
    StorageId material;
    StorageId material_layers;
    StorageId motion;
    StorageId instance;
} push;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    uvec2 visible = visible_at(push.visibility, pixel);
    if (visible.x == 0 ? !IS_PLAIN : !is_of_this_run(push.candidates.items[(visible.x - 1) / CLUSTER_TRIANGLES].x)) return;
    float depth = uintBitsToFloat(visible.y);
    vec3 origin, direction, emissive = vec3(0);
    line_of_sight(sample_point(pixel), origin, direction);
    vec3 to_viewer = -normalize(direction), normal = to_viewer;
    uint instance = 0;

    if (visible.x == 0) {
        imageStore(rgba16f_images[push.motion], pixel, background_motion(pixel));
    } else {
        TrianglePoint point = point_of_id(push.candidates, visible.x, pixel, depth);
        imageStore(rgba16f_images[push.motion], pixel, motion_at(pixel, depth, point));
        Surface surface = surface_at(point, to_viewer);
        note_seen(afresh(point.instance, 1), pixel);
        emissive = surface.emissive;
        normal = surface.normal;
        instance = point.instance + 1;
        imageStore(rgba32ui_images[push.material], pixel, pack_material(surface));
        if (surface.clearcoat > 0.0 || has_more(surface)) imageStore(rgba32ui_images[push.material_layers], pixel, pack_layers(surface, point));
    }
    imageStore(rgba16f_images[push.color], pixel, vec4(storable(emissive), instance != 0));
    imageStore(r32f_images[push.depth], pixel, vec4(depth));
    imageStore(r32ui_images[push.normal], pixel, uvec4(pack_direction(normal)));
    imageStore(rg32ui_images[push.instance], pixel, uvec4(instance, floatBitsToUint(depth), 0, 0));
}
