// Blends the glow of all smaller levels into a level.

PIXEL_GROUP;

PUSH(BloomUpPush) {
    SampledId smaller;
    StorageId target;
    vec2 smaller_texel;
    uvec2 size;
    float share; // of the smaller levels
} push;

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(texel, push.size))) return;
    vec4 sum = vec4(0);
    [[unroll]] for (uint corner = 0; corner < 4; corner++) {
        vec2 point = (texel + 0.5) * 0.5 + vec2(corner & 1, corner >> 1) - 0.5;
        sum += textureLod(LINEAR(push.smaller), point * push.smaller_texel, 0.0);
    }
    imageStore(rgba16f_images[push.target], ivec2(texel), mix(imageLoad(rgba16f_images[push.target], ivec2(texel)), sum / 4.0, push.share));
}
