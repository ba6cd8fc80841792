// Halves the opaque picture once more, for what is seen through rough glass.
#include "common/frame.glsl"

PIXEL_GROUP;

PUSH(BackdropPush) {
    SampledId source;
    float source_level;
    StorageId target;
} push;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(rgba16f_images[push.target]);
    if (any(greaterThanEqual(texel, size))) return;
    vec4 sum = vec4(0);
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec2 at = (texel + 0.5 + (vec2(i & 1, i >> 1) - 0.5) * 0.75) / size;
        // Filtering between levels would read the one that is being written too.
        sum += textureLod(sampler2D(textures[push.source], samplers[SAMPLER_ONE_LEVEL]), at, push.source_level);
    }
    imageStore(rgba16f_images[push.target], texel, sum / 4.0);
}
