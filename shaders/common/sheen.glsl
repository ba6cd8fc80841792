// The sheen of cloth, after Estevez and Kulla (2017), as `KHR_materials_sheen` has it. `tools/fit_tables` has the same.
#include "common/math.glsl"

const float MIN_SHEEN_ALPHA = 0.005;

float sheen_fit(float x, float alpha) {
    float t = (1.0 - alpha) * (1.0 - alpha);
    return mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * pow(x, mix(0.19823, 0.16801, t))) + mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

float sheen_lambda(float cosine, float alpha) {
    float fit = sheen_fit(max(min(cosine, 1.0 - cosine), 1e-9), alpha);
    return exp(cosine < 0.5 ? fit : 2.0 * sheen_fit(0.5, alpha) - fit);
}

// With the light's cosine. The cosines are those of the viewer, the light and their half vector.
float sheen_value(float alpha, float view, float light, float half_way) {
    if (light <= 0.0) return 0.0;
    float density = (2.0 + 1.0 / alpha) * pow(max(1.0 - half_way * half_way, 1e-12), 0.5 / alpha) / (2.0 * PI);
    return density / ((1.0 + sheen_lambda(view, alpha) + sheen_lambda(light, alpha)) * 4.0 * view);
}
