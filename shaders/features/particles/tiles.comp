// Lays the listed particles over the picture. A workgroup takes a tile: it finds the entries that reach into it, works
// out some at a time, and has each pixel go through those.
#include "features/particles/drawing.glsl"

layout(local_size_x = PARTICLE_TILE, local_size_y = PARTICLE_TILE) in;

const uint THREADS = PARTICLE_TILE * PARTICLE_TILE, AT_ONCE = 128, NO_BATCH = ~0u;
// Nothing shows through less.
const float OPAQUE = 1e-4;

shared uint words[THREADS], ends[THREADS], has_any[2];
shared Quad quads[AT_ONCE];

// The thread's pixel.
Veil veil;
vec4 smoke;
vec3 light = vec3(0), tint = vec3(1);
float passed = 1.0, first_depth = 0.0;
vec2 moments = vec2(0);
bool is_behind_veil = false;

void pass_veil() {
    light += passed * veil.own, tint = veil.tint, is_behind_veil = true;
}

void take(Quad quad, uvec2 pixel) {
    // Lavapipe may run this with no thread active, and still load.
    quad.batch = min(quad.batch, push.batch_count - 1);
    float depth;
    vec4 color = cover(quad, pixel, veil.end, depth);
    if (color == vec4(0)) return;
    Passage around = surroundings_at(quad.batch, vec2(pixel) + 0.5, depth);
    if (ARE_ADDITIVE) {
        light += color.rgb * around.passed * passed_from(depth, veil, smoke);
        return;
    }
    if (!is_behind_veil && depth > veil.depth) pass_veil();
    if (passed == 1.0) first_depth = depth;
    light += passed * tint * (color.rgb * around.passed + color.a * around.light);
    moments += passed * color.a * (depth - first_depth) * vec2(1, depth - first_depth);
    passed *= 1.0 - min(color.a, 1.0);
}

// The entry with this rank among those that `words` has.
uint entry_of(uint rank) {
    uint word = 0;
    for (uint span = THREADS / 2; span > 0; span /= 2) word += ends[word + span - 1] <= rank ? span : 0;
    uint bits = words[word];
    for (uint later = ends[word] - 1 - rank; later > 0; later--) bits &= ~(1u << findMSB(bits));
    return word * 32 + findMSB(bits);
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy, corner = gl_WorkGroupID.xy * PARTICLE_TILE, slabs = slabs_of(corner);
    uint thread = gl_LocalInvocationIndex, word_count = ((ARE_ADDITIVE ? push.listed.items[0] : push.count) + 31) / 32;
    bool is_inside = is_inside_picture(ivec2(pixel));
    pixel = min(pixel, frame.size - 1);
    vec4 color = imageLoad(rgba16f_images[push.color], ivec2(pixel));
    veil = veil_at(push.surfaces, ivec2(pixel), color.rgb);
    if (ARE_ADDITIVE) smoke = smoke_at(pixel);

    if (thread < 2) has_any[thread] = 0;
    barrier();
    for (uint first_word = 0, round = 1; first_word < word_count; first_word += THREADS, round++) {
        uint word = min(first_word + thread, word_count - 1), bits = push.slabs.items[slabs.x + word] & push.slabs.items[slabs.y + word];
        if (first_word + thread >= word_count) bits = 0;
        // Rounds take turns, so that one barrier is enough for those that find nothing.
        if (bits != 0) has_any[round % 2] = round;
        barrier();
        if (has_any[round % 2] != round) continue;
        words[thread] = bits, ends[thread] = bitCount(bits);
        for (uint gap = 1; gap < THREADS; gap *= 2) {
            barrier();
            uint before = thread >= gap ? ends[thread - gap] : 0;
            barrier();
            ends[thread] += before;
        }
        barrier();
        uint total = ends[THREADS - 1];
        for (uint first = 0; first < total; first += AT_ONCE) {
            uint count = min(total - first, AT_ONCE);
            if (thread < count) {
                uint entry = first_word * 32 + entry_of(first + thread);
                Quad quad;
                uvec2 low, high;
                quad_of(ARE_ADDITIVE ? push.listed.items[1 + entry] : push.order.items[entry].z, quad);
                bounds_of(quad, low, high);
                if (any(lessThan(high, corner)) || any(greaterThanEqual(low, corner + PARTICLE_TILE))) quad.batch = NO_BATCH;
                quads[thread] = quad;
            }
            barrier();
            for (uint index = 0; index < count && passed > OPAQUE; index++) if (quads[index].batch != NO_BATCH) take(quads[index], pixel);
            barrier();
        }
    }

    if (!is_inside) return;
    if (ARE_ADDITIVE) {
        uint at = 3 * (pixel.y * frame.size.x + pixel.x);
        light += vec3(push.sums.items[at], push.sums.items[at + 1], push.sums.items[at + 2]) / sum_scale();
        // A picture with straight alpha can show light only where it covers.
        if (light != vec3(0)) imageStore(rgba16f_images[push.color], ivec2(pixel), vec4(storable(color.rgb + light), mix(color.a, 1.0, saturate(max_component(light) * sum_scale() / WHITE_SUM))));
        return;
    }
    if (push.smoke != 0) {
        vec2 mean = moments / max(1.0 - passed, 1e-9);
        float spread = sqrt(3.0 * max(mean.y - mean.x * mean.x, 0.0)) + 1e-4 * abs(first_depth) + 1e-6;
        imageStore(rgba32f_images[push.smoke], ivec2(pixel), vec4(passed, first_depth + max(mean.x - spread, 0.0), first_depth + mean.x + spread, 0));
    }
    if (passed == 1.0) return;
    if (!is_behind_veil) pass_veil();
    imageStore(rgba16f_images[push.color], ivec2(pixel), vec4(storable(light + passed * (color.rgb - veil.own)), 1.0 - passed * (1.0 - color.a)));
}
