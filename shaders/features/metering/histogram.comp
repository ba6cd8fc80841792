// Counts the luminances on a grid over the picture: of surfaces, and then of the background.
#include "common/frame.glsl"
#include "common/exposure.glsl"

PIXEL_GROUP;

PUSH(HistogramPush) {
    WordsPtr bins;
    SampledId color;
    SampledId instance;
    uvec2 grid;
} push;

void main() {
    if (any(greaterThanEqual(gl_GlobalInvocationID.xy, push.grid))) return;
    vec2 uv = (gl_GlobalInvocationID.xy + 0.5) / push.grid;
    ivec2 pixel = ivec2(uv * frame.size);
    vec4 color = texelFetch(textures[push.color], pixel, 0);
    // No exposure makes black or nothing visible, so neither has a say.
    float bin = (log2(max(luminance(color.rgb) / max(color.a, 1e-3), 1e-30)) - HISTOGRAM_START) / HISTOGRAM_STEP;
    if (!(bin > 0.0 && color.a > 0.0)) return;
    bin = min(bin, HISTOGRAM_BINS - 1.001);

    // The middle counts most. A sample is split between two bins, so that exposure changes smoothly.
    float weight = 1024.0 * min(color.a, 1.0) * (1.0 - 1.5 * dot(uv - 0.5, uv - 0.5));
    uint index = uint(bin) + (texelFetch(uint_textures[push.instance], pixel, 0).x == 0 ? HISTOGRAM_BINS : 0);
    atomicAdd(push.bins.items[index], uint(weight * (1.0 - fract(bin))));
    atomicAdd(push.bins.items[index + 1], uint(weight * fract(bin)));
}
