// Motion blur, gathered along the longest way nearby. A tap counts if it passes over the pixel, or if it lies behind
// and the pixel's own surface moves aside.
#include "features/lens/blurs.glsl"

PIXEL_GROUP;

const float MOST_PAIRS = 12.0;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec4 color = texelFetch(textures[push.color], pixel, 0), own = texelFetch(textures[push.blurs], pixel, 0), sum = vec4(0);
    vec2 longest = tiles_around(pixel).zw;
    float reach = length(longest), pairs = reach > 0.5 ? clamp(ceil(reach), 2.0, MOST_PAIRS) : 0.0, noise = noise_at(pixel), total = 0.0;
    for (float pair = 0.0; pair < pairs; pair++) {
        // A pixel that moves takes every other pair along its own way, which may cross the longest.
        vec2 way = mod(pair, 2.0) == 1.0 && length(own.zw) > reach / 2.0 ? own.zw : longest;
        float distance = length(way) * (pair + noise) / pairs;
        vec2 offset = normalize(way) * distance;
        vec4 first = texelFetch(textures[push.blurs], beside(pixel, offset), 0), second = texelFetch(textures[push.blurs], beside(pixel, -offset), 0);
        vec2 depths = vec2(first.y, second.y), reaches = vec2(length(first.zw), length(second.zw));
        vec2 is_behind = saturate(0.5 + (depths - own.y) / (0.05 * abs(own.y) + 1e-4));
        vec2 shares = mix(saturate(reaches - distance + 0.5), vec2(saturate(length(own.zw) - distance + 0.5)), is_behind);
        sum += texelFetch(textures[push.color], beside(pixel, offset), 0) * shares.x + texelFetch(textures[push.color], beside(pixel, -offset), 0) * shares.y;
        total += shares.x + shares.y;
    }
    if (total > 0.0) {
        // Whatever moves slower than the longest way fills only a part of the taps, and all of the pixel.
        float own_share = length(own.zw) > 0.5 ? min(length(own.zw) / reach, 1.0) : 1.0;
        color = mix(color, sum / total, min(total / (2.0 * pairs * own_share), 1.0));
    }
    imageStore(rgba16f_images[push.target], pixel, color);
}
