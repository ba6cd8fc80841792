// Averages each pixel's jittered samples along its motion.
//
// History is dropped where something nearer has moved away, and elsewhere clamped to the colours around
// the pixel. Beside the colour, a pixel's track keeps its view depth and its count of samples.
#include "common/frame.glsl"
#include "common/exposure.glsl"

PIXEL_GROUP;

// 4 or 8.
layout(constant_id = 0) const uint NEIGHBOURS = 4;
// 1 for bilinear history; 5 or 9 for a cubic spline, without or with its corners.
layout(constant_id = 1) const uint HISTORY_TAPS = 1;

PUSH(TaaPush) {
    Exposure exposure;
    SampledId color;
    SampledId instance;
    SampledId motion;
    SampledId mask; // may be none
    SampledId last_color; // none when there is no history
    SampledId last_track;
    StorageId next_color;
    StorageId next_track;
    StorageId target;
    uvec2 size; // of those three
    float max_samples;
    // Only where the picture is brought to full size: the surfaces go along.
    SampledId depth;
    SampledId normal;
    StorageId full_depth;
    StorageId full_normal;
    StorageId full_instance;
    StorageId full_motion;
    uint is_still; // nothing at all has changed for a while, so history needs no guard
} push;

const ivec2 AROUND[8] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
// A pixel that moves is resampled in every frame, which blurs, so it keeps this share of the samples.
const float MOVING_SHARE = 0.375;
// Keys's parameter of the spline. Catmull-Rom's 0.5 is best for one resampling, and blurs when it is repeated.
const float SHARPNESS = 0.7;

ivec2 neighbour(ivec2 pixel, uint index, int step) {
    return clamp(pixel + AROUND[index] * step, ivec2(0), ivec2(frame.size) - 1);
}

float view_depth_at(ivec2 pixel) {
    return view_depth_of(uintBitsToFloat(texelFetch(uint_textures[push.instance], pixel, 0).y));
}

// Of a pixel and its neighbours so many pixels away, the one with the nearest surface.
ivec2 nearest_around(ivec2 pixel, int step) {
    ivec2 nearest = pixel;
    uint depth_bits = texelFetch(uint_textures[push.instance], pixel, 0).y;
    [[unroll]] for (uint i = 0; i < NEIGHBOURS; i++) {
        uint other = texelFetch(uint_textures[push.instance], neighbour(pixel, i, step), 0).y;
        if (other > depth_bits) depth_bits = other, nearest = neighbour(pixel, i, step);
    }
    return nearest;
}

// Colours cluster along luma, so a box in YCoCg fits them closely.
vec4 to_ycocg(vec4 c) {
    return vec4(0.25 * (c.r + c.b) + 0.5 * c.g, 0.5 * (c.r - c.b), 0.5 * c.g - 0.25 * (c.r + c.b), c.a);
}

vec4 from_ycocg(vec4 c) {
    return vec4(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z, c.a);
}

vec4 history_at(vec2 point) {
    vec2 texel = 1.0 / vec2(push.size);
    if (HISTORY_TAPS == 1) return textureLod(LINEAR(push.last_color), point * texel, 0.0);
    vec2 base = floor(point - 0.5) + 0.5, t = point - base, s = 1.0 - t;
    vec2 before = -SHARPNESS * t * s * s, after = -SHARPNESS * t * t * s, middle = 1.0 - before - after;
    vec2 weights[3] = {before, middle, after}, points[3] = {base - 1.0, base + (t * t * (3.0 - 2.0 * t) - before) / middle, base + 2.0};
    vec4 sum = vec4(0);
    float total = 0.0;
    [[unroll]] for (int y = 0; y < 3; y++) {
        [[unroll]] for (int x = 0; x < 3; x++) {
            if (HISTORY_TAPS == 5 && x != 1 && y != 1) continue;
            sum += textureLod(LINEAR(push.last_color), vec2(points[x].x, points[y].y) * texel, 0.0) * (weights[x].x * weights[y].y);
            total += weights[x].x * weights[y].y;
        }
    }
    return sum / total;
}

// `moving` runs from 0 to 1. A pixel that stands still keeps all the range around it, and so thin detail.
vec4 clamp_to_neighbours(vec4 history, vec4 color, ivec2 pixel, float moving) {
    vec4 low = to_ycocg(color), high = low, sum = low, squares = low * low;
    [[unroll]] for (uint i = 0; i < NEIGHBOURS; i++) {
        vec4 other = to_ycocg(texelFetch(textures[push.color], neighbour(pixel, i, 1), 0));
        low = min(low, other), high = max(high, other), sum += other, squares += other * other;
    }
    vec4 mean = sum / (NEIGHBOURS + 1), own = to_ycocg(color);
    vec4 spread = sqrt(max(squares / (NEIGHBOURS + 1) - mean * mean, 0.0)) * mix(3.0, 1.25, moving);
    return from_ycocg(clamp(to_ycocg(history), min(max(low, mean - spread), own), max(min(high, mean + spread), own)));
}

float depth_slack(float view_depth) {
    return 0.02 * abs(view_depth) + 4.0 * pixel_size_at(view_depth);
}

// The share of its history that a pixel keeps when that was of something nearer. Jitter alone does this
// beside an edge: then the nearer surface is still close by, and moves as the pixel does.
float kept_behind_edge(ivec2 pixel, float nearer_depth, vec2 motion) {
    ivec2 nearest = nearest_around(pixel, 2);
    if (view_depth_at(nearest) > nearer_depth + depth_slack(nearer_depth)) return 0.0;
    return saturate(1.25 - 1.5 * distance(texelFetch(textures[push.motion], nearest, 0).xy, motion));
}

bool is_masked_in(ivec2 pixel) {
    bool any_set = texelFetch(textures[push.mask], pixel, 0).x != 0.0;
    [[unroll]] for (uint i = 0; i < 4; i++) any_set = any_set || texelFetch(textures[push.mask], neighbour(pixel, i, 1), 0).x != 0.0;
    return any_set;
}

// Whether the pixel lies inside a smooth surface whose texture has changed. Its sample is then filtered already, and
// history could only blur it. At an edge or a crease, history is still what smooths.
bool shows_new_pattern(ivec2 pixel) {
    if (texelFetch(textures[push.motion], pixel, 0).w == 0.0) return false;
    float own = view_depth_at(pixel);
    vec4 around;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        if (texelFetch(textures[push.motion], neighbour(pixel, i, 1), 0).w == 0.0) return false;
        // Depth as it is stored is linear across a plane.
        around[i] = uintBitsToFloat(texelFetch(uint_textures[push.instance], neighbour(pixel, i, 1), 0).y);
    }
    vec2 bend = abs(vec2(view_depth_of((around.x + around.y) / 2.0), view_depth_of((around.z + around.w) / 2.0)) - own);
    return max(bend.x, bend.y) <= 0.1 * pixel_size_at(own) + 1e-5 * abs(own);
}

// Some devices round a store towards zero, which would darken the history a little in every frame.
vec4 to_nearest_half(vec4 color) {
    return uintBitsToFloat(floatBitsToUint(vec4(storable(color.rgb), saturate(color.a))) + 0x1000u & ~0x1fffu);
}

// Blends `color`, which counts as `weight` samples, into a pixel of the target. `pixel` is the rendered one that lies nearest.
// Where history has less than a sample, `fallback` makes up for it.
void blend(ivec2 target, ivec2 pixel, vec4 color, float weight, vec4 fallback) {
    // The nearest surface around the pixel gives its motion, so that an edge moves with its object.
    ivec2 nearest = nearest_around(pixel, 1);
    float view_depth = view_depth_at(nearest), samples = 0.0;
    vec3 motion = texelFetch(textures[push.motion], nearest, 0).xyz;
    vec2 moved = motion.xy * (vec2(push.size) / vec2(frame.size));
    float speed = push.is_still != 0 ? 0.0 : length(moved), moving = saturate(speed * 4.0);
    if (!(speed > 0.005)) moved = motion.xy = vec2(0);
    vec2 was_at = target + 0.5 + moved;

    vec4 history = fallback;
    bool has_history = push.last_color != 0 && all(lessThan(uvec2(ivec2(floor(was_at))), push.size)) && !shows_new_pattern(pixel);
    if (has_history && (push.mask == 0 || is_masked_in(pixel))) {
        vec2 track = unpackHalf2x16(texelFetch(uint_textures[push.last_track], ivec2(was_at), 0).x);
        bool was_hidden = push.is_still == 0 && track.x < min(view_depth + motion.z - depth_slack(view_depth), MAX_RADIANCE);
        float kept = was_hidden ? kept_behind_edge(pixel, track.x, motion.xy) : 1.0;
        samples = min(track.y * kept, push.max_samples * mix(1.0, MOVING_SHARE, moving) - 1.0);
        history = moved == vec2(0) ? texelFetch(textures[push.last_color], target, 0) : history_at(was_at);
        if (push.is_still == 0) history = max(clamp_to_neighbours(history, texelFetch(textures[push.color], pixel, 0), pixel, moving), 0.0);
    }
    float lacking = max(1.0 - samples - weight, 0.0);
    if (lacking > 0.0) color = mix(color, fallback, lacking / (lacking + weight));
    if (samples > 0.0) {
        // Weighed as a tone curve would, or one bright sample would fill its pixel. Coverage stays linear.
        float exposure = min(color.a, history.a) > 0.99 ? min(exposure_factor(push.exposure), 1e20) : 0.0;
        float ratio = (1.0 + luminance(color.rgb) * exposure) / (1.0 + luminance(history.rgb) * exposure);
        color = mix(history, color, (weight + lacking) / (weight + lacking + samples * ratio));
    }
    color = to_nearest_half(color);
    imageStore(rgba16f_images[push.target], target, color);
    imageStore(rgba16f_images[push.next_color], target, color);
    imageStore(r32ui_images[push.next_track], target, uvec4(packHalf2x16(vec2(min(view_depth, MAX_RADIANCE), samples + weight))));
}
