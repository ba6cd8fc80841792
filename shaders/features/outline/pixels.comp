// Packs whether each pixel shows a selected instance into words of 32 along its row.
#include "common/frame.glsl"

PIXEL_GROUP;

PUSH(OutlinePixelsPush) {
    WordsPtr slots;
    WordsPtr pixels;
    uvec2 words;
    SampledId instance;
} push;

void main() {
    uvec2 word = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(word, push.words))) return;
    uint bits = 0, count = min(frame.size.x - word.x * 32, 32);
    for (uint bit = 0; bit < count; bit++) {
        uint slot = texelFetch(uint_textures[push.instance], ivec2(word.x * 32 + bit, word.y), 0).x - 1;
        if (slot < frame.instance_slots) bits |= (push.slots.items[slot / 32] >> slot % 32 & 1u) << bit;
    }
    push.pixels.items[word.y * push.words.x + word.x] = bits;
}
