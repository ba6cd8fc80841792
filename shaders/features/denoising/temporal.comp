// Blends each signal with what the same surface showed in earlier frames, and estimates the noise that is left.
#include "features/denoising/likeness.glsl"

PIXEL_GROUP;

PUSH(DenoiseTemporalPush) {
    SampledId signals;
    SampledId guides;
    SampledId guide_motions;
    SampledId previous_guides; // 0 when there is no history
    SampledId previous_means;
    SampledId previous_trends;
    StorageId means; // RGB, and the deviation of one sample
    StorageId trends; // the frames blended, and a fast and a slow mean of the neighbourhood's luminance
    StorageId blended; // RGB, and its deviation
} push;

const float MAX_FRAMES = 32.0, FAST_FRAMES = 4.0;
// History is kept until the doubt of its motion adds up to this many pixels.
const float MAX_DRIFT = 1.0;
const float CLEAR_ROUGHNESS = 0.15, TRAIL_DEVIATIONS = 2.0;
// A sample is cut to this many times the brightness of its surroundings.
const float BRIGHTEST_SAMPLE = 24.0;

struct Neighbourhood {
    float mean;
    float deviation;
    float mean_of_others;
    float image_reach;
    float trust; // 1 when enough pixels show the surface
};

Neighbourhood neighbourhood_of(ivec2 pixel, uint signal, Guide guide, vec4 own) {
    vec3 sum = vec3(0);
    float count = 0.0, squares = dot(own.rgb, own.rgb), reach = own.a > 0.0 ? own.a : 1e9;
    for (int tap = 0; tap < 9; tap++) {
        ivec2 at = pixel + ivec2(tap % 3, tap / 3) - 1;
        if (tap == 4 || !is_inside_picture(at)) continue;
        if (!is_same_surface(guide, unpack_guide(half_of(fetch(push.guides, at), signal)), guide.view_depth, 3.0)) continue;
        vec4 other = unpack_halves(half_of(fetch(push.signals, at), signal));
        count += 1.0, sum += other.rgb, squares += dot(other.rgb, other.rgb);
        if (other.a > 0.0) reach = min(reach, other.a);
    }
    vec3 mean = (sum + own.rgb) / (count + 1.0);
    float deviation = count > 0.0 ? sqrt(max(squares / (count + 1.0) - dot(mean, mean), 0.0) / 3.0) : magnitude(mean);
    return Neighbourhood(luminance(mean), deviation, luminance(count > 0.0 ? sum / count : mean), reach < 1e9 ? reach : 0.0, saturate(count / 4.0));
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
    ivec2 corner = ivec2(floor(point));
    vec2 along = point - vec2(corner);
    float total = 0.0;
    mean = vec4(0), trend = vec3(0);
    for (int tap = 0; tap < 8 && (tap != 4 || total < 1e-3); tap++) {
        ivec2 step = ivec2(tap & 1, tap >> 1 & 1);
        ivec2 at = tap < 4 ? corner + step : ivec2(round(point)) + ivec2(step.x - step.y, step.x + step.y - 1);
        if (!is_inside_picture(at)) continue;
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

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    uvec4 means = uvec4(0), trends = uvec4(0), blended = uvec4(0);
    [[dont_unroll]] for (uint signal = 0; signal < 2; signal++) {
        Guide guide = unpack_guide(half_of(fetch(push.guides, pixel), signal));
        if (!guide.exists) continue;
        vec4 own = unpack_halves(half_of(fetch(push.signals, pixel), signal)), mean;
        Neighbourhood around = neighbourhood_of(pixel, signal, guide, own);
        vec4 motion = unpack_halves(half_of(fetch(push.guide_motions, pixel), signal));
        vec3 trend;
        vec2 parallax = around.image_reach > 0.0 ? parallax_of(pixel, guide.view_depth, around.image_reach) : vec2(0);
        vec2 point = vec2(pixel) + motion.xy + parallax;
        if (push.previous_guides == 0 || !find_history(point, signal, guide, guide.view_depth + motion.z, length(parallax), mean, trend)) {
            mean = vec4(own.rgb, around.deviation);
            trend = vec3(0, around.mean, around.mean);
        }

        // No one motion fits all that a clear reflection shows, so while it moves, what is brighter than all
        // around it is a trail.
        if (guide.roughness < CLEAR_ROUGHNESS && length(point - vec2(pixel)) > 0.02) {
            float kept = saturate((around.mean + TRAIL_DEVIATIONS * around.deviation) / max(luminance(mean.rgb), 1e-9));
            mean *= mix(1.0, kept, around.trust);
        }
        float limit = BRIGHTEST_SAMPLE * max(trend.z, around.mean_of_others), brightness = luminance(own.rgb);
        if (brightness > limit && frame.physical == 0) own.rgb *= limit / brightness;
        // Where the recent light differs from the old by more than noise explains, the old is let go.
        float fast = mix(trend.y, around.mean, 1.0 / min(trend.x + 1.0, FAST_FRAMES));
        float change = abs(fast - trend.z) - 0.45 * max(mean.a, around.deviation);
        float frames = min(trend.x + 1.0, mix(MAX_FRAMES, 2.0, saturate(change / (0.2 * max(fast, trend.z) + 1e-9))));
        frames = min(frames, max(MAX_DRIFT / (motion.w + 1e-6), 2.0));

        // What the neighbours have gained or lost as well is a change, and not noise.
        float share = 1.0 / frames, difference = magnitude(own.rgb - mean.rgb - (around.mean - trend.z) * around.trust);
        mean = vec4(mix(mean.rgb, own.rgb, share), sqrt(mix(mean.a * mean.a, difference * difference, min(share, 0.5))));
        // A few frames tell little of the noise, so the neighbours tell instead.
        float deviation = mix(max(around.deviation, mean.a), mean.a, saturate((frames - 2.0) / 6.0)) * inversesqrt(frames);
        uvec2 new_mean = pack_halves(mean), new_trend = pack_halves(vec4(frames, fast, mix(trend.z, around.mean, share), 0));
        uvec2 result = pack_halves(vec4(mean.rgb, deviation));
        if (signal == 0) means.xy = new_mean, trends.xy = new_trend, blended.xy = result;
        else means.zw = new_mean, trends.zw = new_trend, blended.zw = result;
    }
    imageStore(rgba32ui_images[push.means], pixel, means);
    imageStore(rgba32ui_images[push.trends], pixel, trends);
    imageStore(rgba32ui_images[push.blended], pixel, blended);
}
