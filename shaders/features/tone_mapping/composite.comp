// Turns radiance into the final picture, whose alpha is straight.
#include "common/frame.glsl"
#include "common/exposure.glsl"
#include "common/highlights.glsl"
#include "features/tone_mapping/curves.glsl"

PIXEL_GROUP;

layout(constant_id = 0) const uint CURVE = 0;
layout(constant_id = 1) const bool IS_GRADED = false;

PUSH(CompositePush) {
    Exposure exposure;
    SampledId color;
    SampledId bloom; // of half the size, or none
    vec2 bloom_texel;
    float bloom_intensity;
    StorageId picture;
    vec3 balance[3]; // a matrix, by columns
    float saturation;
    float contrast;
    SampledId color_table; // may be none
    StorageId highlights; // may be none
    float headroom; // over white, in whites
} push;

const float MIDDLE_GREY = 0.18;

vec3 graded(vec3 color) {
    color = mat3(push.balance[0], push.balance[1], push.balance[2]) * min(color, 1e9);
    color = max(mix(vec3(luminance(color)), color, push.saturation), 1e-12);
    return MIDDLE_GREY * pow(color / MIDDLE_GREY, vec3(push.contrast));
}

vec3 looked_up(vec3 encoded) {
    vec3 size = vec3(textureSize(volume_textures[push.color_table], 0));
    return textureLod(sampler3D(volume_textures[push.color_table], samplers[SAMPLER_LINEAR]), (encoded * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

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
    vec3 exposed = radiance * exposure_factor(push.exposure);
    if (IS_GRADED) exposed = graded(exposed);
    vec3 encoded = encode_srgb(tone_mapped(exposed, CURVE));
    if (IS_GRADED && push.color_table != 0) encoded = looked_up(encoded);
    encoded += dither(pixel);
    if (push.highlights != 0) imageStore(rgba32ui_images[push.highlights], pixel, pack_highlight(clamp(exposed, 0.0, 1e9), push.headroom, encoded));
    imageStore(rgba8_images[push.picture], pixel, alpha > 0.0 ? vec4(encoded, alpha) : vec4(0));
}
