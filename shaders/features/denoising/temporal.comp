// Blends the samples around each pixel with what the same surface showed in earlier frames, and estimates the noise
// that is left.
#include "common/random.glsl"
#include "common/sites.glsl"
#include "features/denoising/likeness.glsl"

PIXEL_GROUP;

PUSH(DenoiseTemporalPush) {
    SampledId samples;
    SampledId survey;
    SampledId guides;
    SampledId guide_motions;
    SampledId previous_guides; // 0 when there is no history
    SampledId previous_means;
    SampledId previous_trends;
    StorageId means; // RGB, and the frames blended
    StorageId trends; // of the neighbourhood's brightness: a slow mean, a fast one, and the deviation of one sample
    StorageId blended; // RGB, and its deviation
    float max_frames;
    uint is_settled; // nothing has changed for so long that any difference is noise
} push;

const float FAST_FRAMES = 4.0;
// The fast mean must stray so many of its own deviations from the slow one to count as a change.
const float CHANGE_DEVIATIONS = 4.0;
// History is kept until the doubt of its motion adds up to this many pixels.
const float MAX_DRIFT = 1.0;
const float CLEAR_ROUGHNESS = 0.15, TRAIL_DEVIATIONS = 2.0;
// A sample is cut to this many times the brightness of its surroundings, for each frame that can be blended.
const float BRIGHTEST_SAMPLE = 1.5;
// What the nearest other pixel's sample counts for, beside a pixel's own.
const float BORROWED = 0.15;

struct Neighbourhood {
    vec3 light; // of the nearest samples
    float frames; // how many frames' worth those are
    float mean;
    float deviation;
    float count;
    float image_reach;
};

Neighbourhood neighbourhood_of(ivec2 pixel, uint signal, Guide guide, float limit) {
    Neighbourhood it = Neighbourhood(vec3(0), 0.0, 0.0, 0.0, 0.0, 1e9);
    float area = float(frame.trace.site_size.x * frame.trace.site_size.y), borrowed = area > 1.0 ? BORROWED : 0.0, squares = 0.0;
    for (int tap = 0; tap < 9; tap++) {
        ivec2 site = site_of(pixel) + ivec2(tap % 3, tap / 3) - 1, at = pixel_of_site(site);
        if (!is_site(site)) continue;
        uvec2 guide_bits = half_of(fetch(push.guides, at), signal);
        if (guide_bits.y == 0) continue;
        vec4 other = unpack_halves(half_of(fetch(push.samples, site), signal));
        other.rgb *= min(limit / max(brightness(other.rgb), 1e-20), 1.0);
        // Where no sample is of the same surface, any is better than none.
        float pixels = length(vec2(at - pixel)), likeness = exp(-unlikeness(guide, unpack_guide(guide_bits), pixels + 1.0)) + 1e-4;
        float nearness = at == pixel ? 1.0 : likeness * borrowed * exp(-PI / 2.0 * pixels * pixels / area);
        it.light += other.rgb * nearness, it.frames += nearness;
        float value = brightness(other.rgb);
        it.mean += value * likeness, squares += value * value * likeness, it.count += likeness;
        if (other.a > 0.0 && likeness > 0.1) it.image_reach = min(it.image_reach, other.a);
    }
    it.light /= max(it.frames, 1e-20), it.frames /= (1.0 - borrowed) / area + 2.0 * borrowed;
    it.mean /= max(it.count, 1e-20);
    it.deviation = sqrt(max(squares / max(it.count, 1e-20) - it.mean * it.mean, 0.0));
    if (it.image_reach == 1e9) it.image_reach = 0.0;
    return it;
}

// How a reflection that lies `reach` behind its surface moves apart from that surface.
vec2 parallax_of(ivec2 pixel, float view_depth, float reach) {
    vec3 origin, direction;
    line_of_sight(sample_point(pixel), origin, direction);
    vec3 surface = origin + direction * view_depth;
    return motion_of(pixel, 0.0, surface + normalize(direction) * reach).xy - motion_of(pixel, 0.0, surface).xy;
}

// Filters the history at a point from those of the four texels around that show the same surface. If none
// does, as when jitter moves an edge, a wider four are tried.
bool find_history(vec2 point, uint signal, Guide guide, float view_depth, float slack, out vec4 mean, out vec3 trend) {
    ivec2 last_size = textureSize(uint_textures[push.previous_guides], 0);
    point = in_last_frame(point, last_size);
    ivec2 corner = ivec2(floor(point));
    vec2 along = point - vec2(corner);
    float total = 0.0;
    mean = vec4(0), trend = vec3(0);
    for (int tap = 0; tap < 8 && (tap != 4 || total < 1e-3); tap++) {
        ivec2 step = ivec2(tap & 1, tap >> 1 & 1);
        ivec2 at = tap < 4 ? corner + step : ivec2(round(point)) + ivec2(step.x - step.y, step.x + step.y - 1);
        if (any(greaterThanEqual(uvec2(at), uvec2(last_size)))) continue;
        if (!is_same_surface(guide, unpack_guide(half_of(fetch(push.previous_guides, at), signal)), view_depth, slack + 3.0)) continue;
        vec2 shares = mix(1.0 - along, along, vec2(step));
        float weight = tap < 4 ? shares.x * shares.y : 1.0;
        mean += unpack_halves(half_of(fetch(push.previous_means, at), signal)) * weight;
        trend += unpack_halves(half_of(fetch(push.previous_trends, at), signal)).xyz * weight;
        total += weight;
    }
    if (total < 1e-3) return false;
    mean /= total, trend /= total;
    return true;
}

// Rounded up or down by chance, so that steps too small for 16 bits still add up.
uvec2 pack_dithered(vec4 values, uint random) {
    return pack_halves(uintBitsToFloat(floatBitsToUint(values) + (random & 0x1fffu) & ~0x1fffu));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    uvec4 means = uvec4(0), trends = uvec4(0), blended = uvec4(0);
    vec2 area = vec2(frame.trace.site_size * SURVEY_TILE * textureSize(textures[push.survey], 0));
    vec4 surveys = textureLod(LINEAR(push.survey), (vec2(pixel) + 0.5) / area, 0.0);
    [[dont_unroll]] for (uint signal = 0; signal < 2; signal++) {
        Guide guide = unpack_guide(half_of(fetch(push.guides, pixel), signal));
        if (!guide.exists) continue;
        vec2 survey = signal == 0 ? surveys.xy : surveys.zw;
        vec4 motion = unpack_halves(half_of(fetch(push.guide_motions, pixel), signal)), mean;
        float limit = frame.physical != 0 ? MAX_RADIANCE : BRIGHTEST_SAMPLE * max(push.max_frames, 32.0) * survey.x;
        Neighbourhood around = neighbourhood_of(pixel, signal, guide, limit);
        vec3 trend;
        vec2 parallax = around.image_reach > 0.0 ? parallax_of(pixel, guide.view_depth, around.image_reach) : vec2(0);
        vec2 point = vec2(pixel) + motion.xy + parallax;
        if (push.previous_guides == 0 || !find_history(point, signal, guide, guide.view_depth + motion.z, length(parallax), mean, trend)) {
            mean = vec4(around.light, 0);
            trend = vec3(around.mean, around.mean, around.deviation);
        }
        float trust = saturate(around.count / 3.0);

        // No one motion fits all that a clear reflection shows, so while it moves, what is brighter than all
        // around it is a trail.
        if (guide.roughness < CLEAR_ROUGHNESS && length(point - vec2(pixel)) > 0.02) {
            mean.rgb *= mix(1.0, saturate((around.mean + TRAIL_DEVIATIONS * around.deviation) / max(brightness(mean.rgb), 1e-9)), trust);
        }
        // Where the recent light differs from the old by more than noise explains, the old is let go: at once if its
        // whole tile shows that, and within a few frames if only its neighbourhood does.
        trend.y = mix(trend.y, around.mean, trust / min(mean.a + 1.0, FAST_FRAMES));
        float noise = CHANGE_DEVIATIONS * max(trend.z, around.deviation) * inversesqrt(max(around.count, 0.1) * (2.0 * FAST_FRAMES - 1.0));
        float excess = max(exp(survey.y) - 1.0, min(abs(trend.y - trend.x) - noise, trend.x + trend.y) / (0.5 * (trend.x + trend.y) + 1e-9));
        float kept = min(min(mean.a, push.max_frames), max(MAX_DRIFT / (motion.w + 1e-6), 1.0));
        if (excess > 0.0 && push.is_settled == 0) kept = min(kept, max(0.5 / excess - 1.0, 0.0));

        float frames = kept + around.frames, share = around.frames / max(frames, 1e-20), slow = trust / (kept + trust + 1e-20);
        mean = vec4(mix(mean.rgb, around.light, share), frames);
        // What the neighbours have gained or lost together is noise too, unless history has been let go for it.
        float offset = (around.mean - trend.x) * (1.0 - slow);
        trend = vec3(mix(trend.x, around.mean, slow), kept == 0.0 ? around.mean : trend.y,
                     sqrt(mix(trend.z * trend.z, around.deviation * around.deviation + offset * offset, slow)));
        // A few samples tell little of the noise, so it is taken to be as large as the light.
        float samples = frames / float(frame.trace.site_size.x * frame.trace.site_size.y);
        float deviation = max(trend.z, max(trend.x, survey.x) * saturate(1.0 - (kept + 1.0) * around.count / 24.0)) * inversesqrt(max(samples, 0.02));

        uint random = hash(uvec2(pixel), frame.trace.step);
        uvec2 new_mean = pack_dithered(mean, random), new_trend = pack_dithered(vec4(trend, 0), random), result = pack_halves(vec4(mean.rgb, deviation));
        if (signal == 0) means.xy = new_mean, trends.xy = new_trend, blended.xy = result;
        else means.zw = new_mean, trends.zw = new_trend, blended.zw = result;
    }
    imageStore(rgba32ui_images[push.means], pixel, means);
    imageStore(rgba32ui_images[push.trends], pixel, trends);
    imageStore(rgba32ui_images[push.blended], pixel, blended);
}
