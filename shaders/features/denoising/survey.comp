// Compares each tile's samples with what its history expected. Hundreds together show a change in its first frame.
#include "common/change.glsl"
#include "common/sites.glsl"
#include "features/denoising/likeness.glsl"

const uint SIDE = SURVEY_TILE / 2, GROUP = SIDE * SIDE;
layout(local_size_x = SIDE, local_size_y = SIDE) in;

PUSH(DenoiseSurveyPush) {
    SampledId samples;
    SampledId guides;
    SampledId guide_motions;
    SampledId previous_guides; // 0 when there is no history
    SampledId previous_means;
    StorageId survey; // for each signal: the mean brightness, and `change_in` the channel that has changed most
} push;

// Of each thread: a column of sums for `ratio_of` each channel, and the sum of all samples' brightness and their number.
shared mat3x4 pairs[GROUP];
shared vec2 totals[GROUP];

// Adds a site's sample.
void compare(ivec2 site, uint signal, inout mat3x4 pair, inout vec2 total) {
    ivec2 pixel = pixel_of_site(site);
    Guide guide = unpack_guide(half_of(fetch(push.guides, pixel), signal));
    if (!is_site(site) || !guide.exists) return;
    vec3 found = unpack_halves(half_of(fetch(push.samples, site), signal)).rgb;
    total += vec2(brightness(found), 1);
    vec3 motion = unpack_halves(half_of(fetch(push.guide_motions, pixel), signal)).xyz;
    if (push.previous_guides == 0) return;
    ivec2 last_size = textureSize(uint_textures[push.previous_guides], 0), was_at = ivec2(round(in_last_frame(vec2(pixel) + motion.xy, last_size)));
    if (any(greaterThanEqual(uvec2(was_at), uvec2(last_size)))) return;
    if (!is_same_surface(guide, unpack_guide(half_of(fetch(push.previous_guides, was_at), signal)), guide.view_depth + motion.z, 3.0)) return;
    vec3 expected = unpack_halves(half_of(fetch(push.previous_means, was_at), signal)).rgb;
    // A channel that is all but dark must not count as much as one that shows.
    found += 0.1 * brightness(found), expected += 0.1 * brightness(expected);
    pair += transpose(mat4x3(found, expected, found * found, expected * expected));
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    vec4 result = vec4(0);
    [[dont_unroll]] for (uint signal = 0; signal < 2; signal++) {
        mat3x4 pair = mat3x4(0);
        vec2 total = vec2(0);
        for (int corner = 0; corner < 4; corner++) compare(ivec2(gl_GlobalInvocationID.xy) * 2 + ivec2(corner & 1, corner >> 1), signal, pair, total);
        for (uint apart = GROUP / 2; apart > 0; apart /= 2) {
            if (thread >= apart && thread < 2 * apart) pairs[thread] = pair, totals[thread] = total;
            barrier();
            if (thread < apart) pair += pairs[thread + apart], total += totals[thread + apart];
        }
        float change = max(max(change_in(ratio_of(pair[0])), change_in(ratio_of(pair[1]))), change_in(ratio_of(pair[2])));
        result = vec4(result.zw, total.x / max(total.y, 1.0), change);
    }
    if (thread == 0) imageStore(rgba16f_images[push.survey], ivec2(gl_WorkGroupID.xy), result);
}
