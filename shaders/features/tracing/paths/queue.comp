// Turns a wave's requests into two lists without gaps. Neighbours' rays are sorted by direction, which makes
// them faster to trace.
#include "features/tracing/paths/record.glsl"
#include "world/rays/launch.glsl"

const uint GROUP = 128, ITEMS = PATH_TILE_SITES / GROUP;
layout(local_size_x = GROUP) in;

// The first wave has no previous one, and its requests fill all groups.
layout(constant_id = 0) const bool IS_FIRST = false;

PUSH(QueueRaysPush) {
    PairsPtr requests;
    WavePtr previous;
    WavePtr wave;
    WordsPtr bounces;
    WordsPtr shadows;
    WordsPtr ray_counters;
} push;

// Bounces are counted in the low halves of these, and shadow rays in the high ones.
shared uint counts[DIRECTION_BINS], places[DIRECTION_BINS];
shared uvec2 firsts;

void reserve(uvec2 count) {
    WavePtr wave = push.wave;
    firsts = uvec2(atomicAdd(wave.value.bounces, count.x), atomicAdd(wave.value.shadows, count.y));
    atomicAdd(push.ray_counters.items[0], count.x + count.y);
    uint rays = atomicAdd(wave.value.launch.x, count.x + count.y) + count.x + count.y;
    atomicMax(wave.value.launch_groups.x, (rays + RAY_GROUP - 1) / RAY_GROUP);
    atomicMax(wave.value.shade_groups.x, (firsts.x + count.x + PATH_SHADE_GROUP - 1) / PATH_SHADE_GROUP);
    atomicMax(wave.value.queue_groups.x, (firsts.x + count.x + PATH_TILE_SITES - 1) / PATH_TILE_SITES);
}

void main() {
    uint thread = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * PATH_TILE_SITES + thread, end = ~0u;
    if (!IS_FIRST) end = push.previous.value.bounces;
    if (gl_GlobalInvocationID.x == 0) {
        WavePtr wave = push.wave;
        wave.value.launch.y = wave.value.launch_groups.y = wave.value.shade_groups.y = wave.value.queue_groups.y = 1;
        wave.value.launch.z = wave.value.launch_groups.z = wave.value.shade_groups.z = wave.value.queue_groups.z = 1;
    }
    if (thread < DIRECTION_BINS) counts[thread] = 0;
    barrier();

    uvec2 requests[ITEMS];
    [[unroll]] for (uint item = 0; item < ITEMS; item++) {
        requests[item] = first + item * GROUP < end ? push.requests.items[first + item * GROUP] : uvec2(~0u);
        uint bounce = requests[item].y & NO_RAY, shadow = requests[item].y >> 16;
        if (bounce != NO_RAY) atomicAdd(counts[bounce], 1);
        if (shadow != NO_RAY) atomicAdd(counts[shadow], 1u << 16);
    }
    barrier();

    if (thread == 0) {
        uint sum = 0;
        for (uint bin = 0; bin < DIRECTION_BINS; bin++) places[bin] = sum, sum += counts[bin];
        if (sum != 0) reserve(uvec2(sum & 0xffffu, sum >> 16));
    }
    barrier();

    [[unroll]] for (uint item = 0; item < ITEMS; item++) {
        uint slot = requests[item].x, bounce = requests[item].y & NO_RAY, shadow = requests[item].y >> 16;
        if (bounce != NO_RAY) push.bounces.items[firsts.x + (atomicAdd(places[bounce], 1) & 0xffffu)] = slot;
        if (shadow != NO_RAY) push.shadows.items[firsts.y + (atomicAdd(places[shadow], 1u << 16) >> 16)] = slot;
    }
}
