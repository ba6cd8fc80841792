// How far the denoiser may treat two pixels as one surface.
#include "common/signals.glsl"

// How much view depth may differ across so many pixels of a surface.
float depth_tolerance(Guide guide, float pixels) {
    float pixel_size = abs(pixel_size_at(guide.view_depth));
    return pixel_size * pixels / max(guide.view_cosine, 0.02) + abs(guide.view_depth) * 2e-3;
}

bool is_same_surface(Guide guide, Guide other, float view_depth, float pixels) {
    return other.exists && other.route == guide.route && dot(other.normal, guide.normal) > 0.75
        && abs(other.view_depth - view_depth) <= depth_tolerance(guide, pixels);
}

// The size of a difference of colours. Luminance alone would let warm and cool light run into each other.
float magnitude(vec3 difference) {
    return sqrt(dot(difference, difference) / 3.0);
}

uvec2 half_of(uvec4 texel, uint signal) {
    return signal == 0 ? texel.xy : texel.zw;
}
