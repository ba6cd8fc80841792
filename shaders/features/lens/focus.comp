// Depth of field. A pixel averages what lies as far as it or farther over its own circle, and is then covered by
// nearer things as far as their circles reach it.
#include "features/lens/blurs.glsl"

PIXEL_GROUP;

const float MOST_TAPS = 64.0;
const mat2 GOLDEN_TURN = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    float own = texelFetch(textures[push.blurs], pixel, 0).x, radius = abs(own), nearer = own - 0.75 - 0.25 * radius;
    float noise = noise_at(pixel), spacing = 0.0;
    vec2 spoke = vec2(cos(2.0 * PI * noise), sin(2.0 * PI * noise));
    vec4 color = texelFetch(textures[push.color], pixel, 0);

    if (radius > 0.25) {
        float taps = clamp(ceil(4.0 * radius * radius), 6.0, MOST_TAPS), total = 1e-3;
        color *= total;
        for (float tap = 0.5; tap < taps; tap++, spoke = GOLDEN_TURN * spoke) {
            vec2 offset = spoke * (radius * sqrt(tap / taps));
            if (texelFetch(textures[push.blurs], beside(pixel, offset), 0).x < nearer) continue;
            // Filtering would take in what lies nearer, which only a small circle can bear.
            if (radius < 2.0) color += textureLod(LINEAR(push.color), (vec2(pixel) + 0.5 + offset) / vec2(frame.size), 0.0);
            else color += texelFetch(textures[push.color], beside(pixel, offset), 0);
            total++;
        }
        color /= total;
        spacing = radius * sqrt(PI / taps);
    }

    vec4 around = tiles_around(pixel), front = vec4(0);
    float reach = min(max(abs(around.x), nearer), around.y) + 0.5, covered = 0.0, front_radius = 0.0;
    if (around.x < nearer && reach > 1.0) {
        float taps = min(ceil(4.0 * reach * reach), MOST_TAPS);
        // They crowd in the middle, where the small circles are.
        for (float tap = 0.5; tap < taps; tap++, spoke = GOLDEN_TURN * spoke) {
            float distance = reach * tap / taps;
            ivec2 other = beside(pixel, spoke * distance);
            float theirs = texelFetch(textures[push.blurs], other, 0).x;
            if (theirs >= nearer) continue;
            float share = saturate(abs(theirs) + 0.5 - length(round(spoke * distance))) * (2.0 * distance * reach / taps) / max(theirs * theirs, 1.0);
            front += texelFetch(textures[push.color], other, 0) * share, front_radius += abs(theirs) * share, covered += share;
        }
    }
    if (covered > 0.0) {
        color = mix(color, front / covered, min(covered, 1.0));
        spacing = max(spacing, front_radius / covered * sqrt(PI / MOST_TAPS) * min(4.0 * covered, 1.0));
    }
    imageStore(rgba16f_images[push.target], pixel, color);
    imageStore(r32f_images[push.spacings], pixel, vec4(spacing));
}
