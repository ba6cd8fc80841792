// Cel shading: light in a few flat bands, and ink where the surface breaks or folds.
// Inputs: SceneColor, ViewDepth, Normal.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

layout(binding = 0) uniform sampler2D scene_color;
layout(binding = 1) uniform sampler2D view_depth;
layout(binding = 2) uniform sampler2D normal;

layout(push_constant) uniform Settings {
    vec3 ink_color;
    float ink_width; // in pixels, or 0 for no ink
    float stops_per_band; // each band is so many doublings brighter than the last
} settings;

// 1 where the surface breaks or folds within a step of this pixel.
float edge(vec2 step) {
    // The reciprocal of depth is linear across a plane, however it is tilted.
    float here = 1.0 / texture(view_depth, uv).r;
    float around = 1.0 / texture(view_depth, uv - step).r + 1.0 / texture(view_depth, uv + step).r;
    vec4 facing = texture(normal, uv), next = texture(normal, uv + step);
    bool breaks = 2.0 * here - around > 0.04 * here;
    bool folds = facing.a * next.a > 0.99 && dot(facing.xyz, next.xyz) < 0.6;
    return float(breaks || folds);
}

void main() {
    vec4 color = texture(scene_color, uv);
    // The background has no normal, and stays as it is.
    if (texture(normal, uv).a == 0.0) discard;

    float brightness = max(dot(color.rgb, vec3(0.2126, 0.7152, 0.0722)), 1e-4);
    float band = exp2(round(log2(brightness) / settings.stops_per_band) * settings.stops_per_band);
    vec2 step = settings.ink_width / vec2(textureSize(scene_color, 0));
    float ink = max(edge(vec2(step.x, 0)), edge(vec2(0, step.y)));
    result = vec4(mix(color.rgb * band / brightness, settings.ink_color, ink), color.a);
}
