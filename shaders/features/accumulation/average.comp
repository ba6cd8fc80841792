// Averages the frames since the last change.
#include "common/frame.glsl"

PIXEL_GROUP;

PUSH(AccumulatePush) {
    StorageId color;
    StorageId average;
    float weight;
} push;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec4 color = imageLoad(rgba16f_images[push.color], pixel);
    if (push.weight < 1.0) color = mix(imageLoad(rgba32f_images[push.average], pixel), color, push.weight);
    imageStore(rgba32f_images[push.average], pixel, color);
    imageStore(rgba16f_images[push.color], pixel, color);
}
