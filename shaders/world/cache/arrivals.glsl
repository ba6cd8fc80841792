// How often shadow rays have arrived, by about where they started and where they went. Light that is known to be
// hidden is then seldom sampled. Entries are not checked, as a wrong one costs noise and never light.
#include "world/cache/cells.glsl"

// An entry counts rays in its low half, and those that arrived in its high one.
const uint MOST_REMEMBERED = 32;
// A place is two to the power of this many cells wide.
const uint PLACE_SCALE = 2;
// So that what comes into view is soon found.
const float LEAST_ARRIVING = 0.04;

uint arrivals_around(vec3 position, vec3 normal) {
    return hash_cube(position, PLACE_SCALE, facing_of(normal)).x;
}

uint arrival_entry(uint place, vec3 direction, float distance) {
    uvec2 bin = uvec2(to_octahedron(direction.xzy) * 5.99 + 6.0);
    // Half octaves of distance tell a lamp from one in the next room.
    return place + bin.y * 12 + bin.x + (floatBitsToUint(distance) >> 22) * 149 & frame.trace.cache.capacity * ARRIVALS_PER_CELL - 1;
}

float arriving_share(uint entry) {
    uint counts = frame.trace.cache.arrivals.items[entry];
    return clamp((float(counts >> 16) + 0.5) / (float(counts & 0xffffu) + 0.5), LEAST_ARRIVING, 1.0);
}

void count_arrival(uint entry, bool has_arrived) {
    atomicAdd(frame.trace.cache.arrivals.items[entry], has_arrived ? 0x10001u : 1u);
}
