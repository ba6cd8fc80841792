// Fills a view's texture, which is linear and premultiplied.
#include "common/frame.glsl"
#include "common/srgb.glsl"

PIXEL_GROUP;

PUSH(TexturePush) {
    SampledId source;
    StorageId target;
    uint is_finished; // and so sRGB with straight alpha, where radiance is as the texture wants it
} push;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec4 color = texelFetch(textures[push.source], pixel, 0);
    imageStore(rgba16f_images[push.target], pixel, push.is_finished != 0 ? vec4(linear_of(color.rgb), 1) * color.a : color);
}
