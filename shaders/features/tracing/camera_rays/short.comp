// Finishes the lines of sight that end with their first hit.
#include "features/tracing/camera_rays/follow.glsl"

PIXEL_GROUP;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    uvec4 first = imageLoad(rgba32ui_images[push.first_rays], pixel);
    if (first.w == FIRST_VEILED || !follow_camera_ray(pixel, first)) return;
    imageStore(rgba32ui_images[push.first_rays], pixel, uvec4(first.xyz, FIRST_FINISHED));
}
