// Fills the gaps between the taps of depth of field.
#include "features/lens/blurs.glsl"

PIXEL_GROUP;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec4 sum = texelFetch(textures[push.color], pixel, 0);
    float spacing = imageLoad(r32f_images[push.spacings], pixel).x, total = 1.0;
    for (uint tap = 0; tap < 12 && spacing > 1.0; tap++) {
        float turn = 2.399963 * float(tap), distance = 0.8 * spacing * sqrt((float(tap) + 0.5) / 12.0);
        ivec2 other = beside(pixel, vec2(cos(turn), sin(turn)) * distance);
        float share = saturate(imageLoad(r32f_images[push.spacings], other).x / distance);
        sum += texelFetch(textures[push.color], other, 0) * share, total += share;
    }
    imageStore(rgba16f_images[push.target], pixel, sum / total);
}
