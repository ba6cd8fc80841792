// Takes the picture from straight to premultiplied alpha, which blending needs, or back.
#include "common/frame.glsl"

PIXEL_GROUP;

PUSH(PictureAlphaPush) {
    StorageId picture;
    uint premultiplies;
} push;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec4 color = imageLoad(rgba8_images[push.picture], pixel);
    // Light that has been added where nothing was needs some alpha to show.
    float alpha = max(color.a, max_component(color.rgb));
    color = push.premultiplies != 0 ? vec4(color.rgb * color.a, color.a) : vec4(color.rgb / max(alpha, 1e-3), alpha);
    imageStore(rgba8_images[push.picture], pixel, color);
}
