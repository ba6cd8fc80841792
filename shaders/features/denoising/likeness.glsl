// How far the denoiser may treat two pixels as one surface.
#include "common/signals.glsl"

// The side of a tile of the survey, in sites.
SHARED const uint SURVEY_TILE = 16;

// How much view depth may differ across so many pixels of a surface.
float depth_tolerance(Guide guide, float pixels) {
    float pixel_size = abs(pixel_size_at(guide.view_depth));
    return pixel_size * pixels / max(guide.view_cosine, 0.02) + abs(guide.view_depth) * 2e-3;
}

bool is_same_surface(Guide guide, Guide other, float view_depth, float pixels) {
    return other.exists && other.route == guide.route && dot(other.normal, guide.normal) > 0.75
        && abs(other.view_depth - view_depth) <= depth_tolerance(guide, pixels);
}

// How sharply a signal is kept from surfaces that face another way: a reflection by no more than its lobe would blur it.
float normal_sharpness(Guide guide) {
    float angle = min(0.06 + 1.5 * guide.roughness * guide.roughness, 0.4);
    return 2.0 / (angle * angle);
}

// The negative logarithm of the weight that a signal gives a surface so many pixels away.
float unlikeness(Guide guide, Guide other, float pixels) {
    return abs(other.view_depth - guide.view_depth) / (1.5 * depth_tolerance(guide, pixels) + 1e-20)
         + (1.0 - dot(other.normal, guide.normal)) * normal_sharpness(guide) + abs(other.roughness - guide.roughness) * 8.0
         + (other.route == guide.route ? 0.0 : 100.0);
}

// Unlike luminance, it takes a red or a blue light as seriously as a green one.
float brightness(vec3 color) {
    return dot(color, vec3(1.0 / 3.0));
}

// The size of a difference of colours. Luminance alone would let warm and cool light run into each other.
float magnitude(vec3 difference) {
    return sqrt(dot(difference, difference) / 3.0);
}

uvec2 half_of(uvec4 texel, uint signal) {
    return signal == 0 ? texel.xy : texel.zw;
}

// Where the last frame's images have a pixel of this frame, at whatever scale that was rendered.
vec2 in_last_frame(vec2 pixel, ivec2 last_size) {
    return last_size == ivec2(frame.size) ? pixel : (pixel + 0.5) * vec2(last_size) / vec2(frame.size) - 0.5;
}
