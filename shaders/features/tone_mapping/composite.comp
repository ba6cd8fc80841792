// Turns radiance into the final picture, whose alpha is straight.
#include "common/frame.glsl"
#include "common/exposure.glsl"
#include "features/tone_mapping/curves.glsl"

PIXEL_GROUP;

layout(constant_id = 0) const uint CURVE = 0;

PUSH(CompositePush) {
    Exposure exposure;
    SampledId color;
    SampledId bloom; // of half the size, or none
    vec2 bloom_texel;
    float bloom_intensity;
    StorageId picture;
} push;

// Interleaved gradient noise of less than a step, so that a colour that 8 bits hold exactly is kept. It is
// the same in every frame.
float dither(ivec2 pixel) {
    return (fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715)))) - 0.5) * (0.9 / 255.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec4 color = texelFetch(textures[push.color], pixel, 0);
    float alpha = color.a > 0.0 ? min(color.a, 1.0) : 0.0;
    vec3 radiance = storable(color.rgb) / max(alpha, 1.0 / 512.0);
    if (push.bloom != 0) {
        radiance = mix(radiance, textureLod(LINEAR(push.bloom), (pixel + 0.5) * 0.5 * push.bloom_texel, 0.0).rgb, push.bloom_intensity);
    }
    vec3 encoded = encode_srgb(tone_mapped(radiance * exposure_factor(push.exposure), CURVE)) + dither(pixel);
    imageStore(rgba8_images[push.picture], pixel, alpha > 0.0 ? vec4(encoded, alpha) : vec4(0));
}
