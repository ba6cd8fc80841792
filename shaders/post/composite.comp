// Turns radiance into the final picture.
#include "common/frame.glsl"

PIXEL_GROUP;

PUSH(CompositePush) {
    SampledId color;
    StorageId picture;
    float exposure;
} push;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec4 color = texelFetch(textures[push.color], pixel, 0);
    vec3 exposed = color.rgb * push.exposure;
    imageStore(rgba8_images[push.picture], pixel, vec4(sqrt(exposed / (1.0 + exposed)), color.a));
}
