// Paints the pixels that are near a selected one and not selected themselves. Most words have none, and end early.
#include "common/frame.glsl"

PIXEL_GROUP;

SHARED const uint OUTLINE_MAX_WIDTH = 8;

PUSH(OutlinePush) {
    WordsPtr pixels;
    uvec2 words;
    StorageId picture;
    uint color;
    int width;
} push;

uint word_at(ivec2 word) {
    return all(lessThan(uvec2(word), push.words)) ? push.pixels.items[word.y * push.words.x + word.x] : 0;
}

// A word with 16 pixels of its neighbours on each side.
uvec2 window_at(ivec2 word) {
    uint own = word_at(word);
    return uvec2(word_at(word - ivec2(1, 0)) >> 16 | own << 16, own >> 16 | word_at(word + ivec2(1, 0)) << 16);
}

// 32 of its pixels, from one of the first 32.
uint pixels_from(uvec2 window, int first) {
    return window.x >> first | window.y << 1 << 31 - first;
}

void main() {
    ivec2 word = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(uvec2(word), push.words))) return;
    uvec2 any_row = uvec2(0);
    for (int y = -push.width; y <= push.width; y++) any_row |= window_at(word + ivec2(0, y));
    uint near = 0;
    for (int x = -push.width; x <= push.width; x++) near |= pixels_from(any_row, 16 + x);

    vec4 color = unpackUnorm4x8(push.color);
    for (uint left = near & ~word_at(word); left != 0; left &= left - 1) {
        int bit = findLSB(left);
        ivec2 pixel = ivec2(word.x * 32 + bit, word.y);
        if (!is_inside_picture(pixel)) break;
        float distance = 1e3;
        for (int y = -push.width; y <= push.width; y++) {
            uint row = pixels_from(window_at(word + ivec2(0, y)), bit); // the pixel's own column is bit 16
            uint by_distance = row >> 16 | bitfieldReverse(row) >> 15;
            if (by_distance != 0) distance = min(distance, length(vec2(findLSB(by_distance), y)));
        }
        float covered = color.a * saturate(float(push.width) + 1.0 - distance);
        vec4 below = imageLoad(rgba8_images[push.picture], pixel);
        float alpha = mix(below.a, 1.0, covered);
        imageStore(rgba8_images[push.picture], pixel, vec4(mix(below.rgb, color.rgb, covered / max(alpha, 1e-6)), alpha));
    }
}
