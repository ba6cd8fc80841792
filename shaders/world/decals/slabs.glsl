// See `DecalConstants`.
#include "common/frame.glsl"

uint decal_summaries() {
    return (frame.decals.count + 1023) / 1024;
}

// The index of a slab's first word.
uint slab_start(uint axis, int slab) {
    return (axis * DECAL_SLABS + (slab & DECAL_SLABS - 1)) * (decal_summaries() + (frame.decals.count + 31) / 32);
}

ivec3 slabs_at(vec3 position) {
    return ivec3(floor(clamp(position * frame.decals.slabs_per_metre, -1e9, 1e9)));
}
