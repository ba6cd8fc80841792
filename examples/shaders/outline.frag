// A glowing outline around one instance.
// Inputs: SceneColor, Instance.
#version 450

layout(location = 0) out vec4 result;

layout(binding = 0) uniform sampler2D scene_color;
layout(binding = 1) uniform usampler2D instance;

layout(push_constant) uniform Selection {
    vec3 color;
    int width; // in pixels
    uvec2 id; // a FraInstanceId as it lies in memory, or 0 for none
} selection;

bool is_selected(ivec2 pixel) {
    return texelFetch(instance, clamp(pixel, ivec2(0), textureSize(instance, 0) - 1), 0).xy == selection.id;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    // Discarded pixels stay as they are.
    if (selection.id == uvec2(0) || is_selected(pixel)) discard;

    int width = clamp(selection.width, 1, 8);
    float nearest = float(width) + 1.0;
    for (int y = -width; y <= width; y++) {
        for (int x = -width; x <= width; x++) {
            if (is_selected(pixel + ivec2(x, y))) nearest = min(nearest, length(vec2(x, y)));
        }
    }
    float glow = (float(width) + 1.0 - nearest) / float(width);
    result = mix(texelFetch(scene_color, pixel, 0), vec4(selection.color, 1), glow);
}
