// From exposed radiance to the values of an sRGB picture.
#include "common/math.glsl"

// As `ToneMapping` numbers them.
const uint TONE_ACES = 0, TONE_NEUTRAL = 1, TONE_REINHARD = 2, TONE_AGX = 4;

// Stephen Hill's fit of the ACES rendering and sRGB output transforms. The matrices are written by rows.
vec3 aces_fitted(vec3 color) {
    const mat3 TO_RENDERING = mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    const mat3 TO_DISPLAY = mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    vec3 x = color * TO_RENDERING;
    return (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081) * TO_DISPLAY;
}

// Khronos PBR Neutral: takes off a dielectric's 4% of gloss, and bends only what is near white.
vec3 pbr_neutral(vec3 color) {
    const float GLOSS = 0.04, KNEE = 0.8 - GLOSS, HEADROOM = 1.0 - KNEE, DESATURATION = 0.15;
    float darkest = min(min_component(color), 2.0 * GLOSS);
    color -= darkest - darkest * darkest / (4.0 * GLOSS);
    float peak = max_component(color);
    if (peak <= KNEE) return color;
    float bent = 1.0 - HEADROOM * HEADROOM / (peak + HEADROOM - KNEE);
    return mix(vec3(bent), color * (bent / peak), 1.0 / (DESATURATION * (peak - bent) + 1.0));
}

// Sobotka's AgX, with Wrensch's fit of its curve: 16.5 stops of primaries that have been drawn in.
vec3 agx(vec3 color) {
    const mat3 INSET = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    vec3 x = saturate((log2(max(INSET * color, 1e-10)) + 12.47393) / 16.5);
    x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(inverse(INSET) * x, 1e-9), vec3(2.2));
}

vec3 tone_mapped(vec3 color, uint curve) {
    color = clamp(color, 0.0, 1e9);
    if (curve == TONE_ACES) color = aces_fitted(color);
    if (curve == TONE_NEUTRAL) color = pbr_neutral(color);
    if (curve == TONE_REINHARD) color /= 1.0 + color;
    if (curve == TONE_AGX) color = agx(color);
    return saturate(color);
}

vec3 encode_srgb(vec3 linear) {
    return mix(1.055 * pow(max(linear, 0.0031308), vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}
