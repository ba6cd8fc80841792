// How far each pixel is spread, and the most of that in tiles as wide as the widest blur.
//
// A pixel has its circle's radius, its view depth, and half of its way while the shutter is open. A tile has the
// lowest radius, the widest, and the longest way.
#include "common/focus.glsl"

PUSH(LensPush) {
    SampledId color;
    SampledId blurs;
    SampledId tiles;
    StorageId target;
    StorageId spacings; // for depth of field: how far apart a pixel's taps lay
} push;

vec4 tiles_around(ivec2 pixel) {
    ivec2 tile = pixel / int(widest_blur()), last = textureSize(textures[push.tiles], 0) - 1;
    vec4 all = vec4(1e9, 0, 0, 0);
    for (int tap = 0; tap < 9; tap++) {
        vec4 other = texelFetch(textures[push.tiles], clamp(tile + ivec2(tap % 3, tap / 3) - 1, ivec2(0), last), 0);
        all = vec4(min(all.x, other.x), max(all.y, other.y), dot(other.zw, other.zw) > dot(all.zw, all.zw) ? other.zw : all.zw);
    }
    return all;
}

ivec2 beside(ivec2 pixel, vec2 offset) {
    return clamp(pixel + ivec2(round(offset)), ivec2(0), ivec2(frame.size) - 1);
}

// From 0 to 1, and even over any few neighbours. While frames are averaged, it changes with each.
float noise_at(ivec2 pixel) {
    return fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))) + 0.618034 * float(frame.trace.still_frames % 1024));
}
