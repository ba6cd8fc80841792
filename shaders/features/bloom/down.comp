// Halves an image with a binomial filter. Every texel counts the same wherever it lies, so a highlight
// that moves keeps its glow.
#include "common/math.glsl"
#include "common/exposure.glsl"

PIXEL_GROUP;

// Bilinear taps along each axis: 2 for the weights 1 3 3 1, and 3 for 1 5 10 10 5 1.
layout(constant_id = 0) const uint TAPS = 2;

PUSH(BloomDownPush) {
    Exposure exposure;
    SampledId source;
    StorageId target;
    vec2 source_texel;
    uvec2 size;
    uint is_first;
} push;

// After exposure. A glint that is smaller than a pixel comes and goes as it moves, and this keeps it
// from flashing across the picture.
const float BRIGHTEST = 64.0;

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(texel, push.size))) return;
    float brightest = push.is_first != 0 ? BRIGHTEST / max(exposure_factor(push.exposure), 1e-20) : MAX_RADIANCE;
    // Chosen as scalars: Mesa gets a choice of vectors by a specialization constant wrong.
    float offset = TAPS == 2 ? 0.75 : 5.0 / 3.0, weight = TAPS == 2 ? 0.5 : 6.0 / 32.0;
    vec3 offsets = vec3(-offset, offset, 0), weights = vec3(weight, weight, 1.0 - 2.0 * weight);
    vec3 sum = vec3(0);
    [[unroll]] for (uint y = 0; y < TAPS; y++) {
        [[unroll]] for (uint x = 0; x < TAPS; x++) {
            vec2 point = 2.0 * texel + 1.0 + vec2(offsets[x], offsets[y]);
            vec3 radiance = storable(textureLod(LINEAR(push.source), point * push.source_texel, 0.0).rgb);
            sum += radiance * (weights[x] * weights[y] * brightest / max(max_component(radiance), brightest));
        }
    }
    imageStore(rgba16f_images[push.target], ivec2(texel), vec4(sum, 1));
}
