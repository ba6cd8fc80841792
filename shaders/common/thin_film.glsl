// Iridescence, after Belcour and Barla (2017), as `KHR_materials_iridescence` has it.
#include "common/math.glsl"

float schlick_weight(float cosine) {
    float rest = saturate(1.0 - cosine), square = rest * rest;
    return square * square * rest;
}

// How a ripple over the spectrum looks, in linear sRGB. The eye's three curves are taken as bells, and X has two.
vec3 color_of_ripple(float nanometres, vec3 shift) {
    const vec4 HEIGHTS = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14), CENTRES = vec4(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const vec4 VARIANCES = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    const mat3 FROM_XYZ = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
    float phase = 2e-9 * PI * nanometres;
    vec4 bells = HEIGHTS * sqrt(2.0 * PI * VARIANCES) / 1.0685e-7 * cos(CENTRES * phase + shift.xyzx) * exp(-VARIANCES * phase * phase);
    return FROM_XYZ * vec3(bells.x + bells.w, bells.yz);
}

// The reflectance of a film in air, over a base that would reflect `f0` head on.
vec3 film_reflectance(float cosine, float ior, float nanometres, vec3 f0) {
    // A film of no thickness is no film.
    ior = mix(1.0, ior, smoothstep(0.0, 0.03, nanometres));
    float inside = sqrt(max(1.0 - (1.0 - cosine * cosine) / (ior * ior), 0.0)), top = (ior - 1.0) / (ior + 1.0);
    vec3 root = sqrt(clamp(f0, 0.0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root), bottom = (base_ior - ior) / (base_ior + ior);
    top = mix(top * top, 1.0, schlick_weight(cosine));
    bottom = mix(bottom * bottom, vec3(1), schlick_weight(inside));

    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999), shift = PI + PI * vec3(lessThan(base_ior, vec3(ior)));
    vec3 from_below = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip), sum = top + from_below, term = from_below - (1.0 - top);
    [[unroll]] for (float order = 1.0; order <= 2.0; order++) {
        term *= sqrt(round_trip);
        sum += 2.0 * term * color_of_ripple(order * 2.0 * ior * nanometres * inside, order * shift);
    }
    return saturate(sum);
}
