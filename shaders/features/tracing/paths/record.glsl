// What a path keeps between passes, and the lists of its rays.
//
// Paths advance together in waves: shade a surface, queue the rays that leave it, trace them. Each pass
// then runs only the paths that are alive, side by side with their like.
#include "common/signals.glsl"
#include "common/sites.glsl"
#include "world/rays/weights/tree.glsl"

// Sites are numbered in Morton order within square tiles, and rays are sorted within a tile's worth.
SHARED const uint PATH_TILE_SIDE = 32;
SHARED const uint PATH_TILE_SITES = 1024;
SHARED const uint PATH_SHADE_GROUP = 64;

SHARED struct PackedRay {
    vec3 origin;
    uint direction;
};

SHARED struct PathHit {
    uint instance;
    uint triangle;
    vec2 weights;
};

SHARED struct PathLight {
    uvec3 halves; // pack_reflected
    float reach;
};

SHARED struct PathState {
    uvec2 throughput_and_spread;
    float width;
    float pdf;
    uvec2 absorption_and_curvature;
    uint counts_and_flags;
    uint media;
    float passed; // how far along the bounce it has gone through glass
    float distance; // to the hit
};

SHARED struct PathRecord {
    PackedRay bounce;
    PathHit hit;
    PathState state;
    uint arrival_entry; // the shadow ray's
    uint padding;
    PackedRay shadow;
    PathLight shadowed; // if that ray arrives
    PathLight sum; // its reach is how far behind the start a glossy path's image lies, or 0
};

// The arguments of one wave's rays and of the next wave's shading. It starts as zeros.
SHARED struct Wave {
    uvec3 launch;
    uvec3 launch_groups; // the same in compute
    uvec3 shade_groups;
    uvec3 queue_groups;
    uint bounces;
    uint shadows;
};

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer PathRecordsPtr { PathRecord items[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer WavePtr { Wave value; };

// The sites that are in flight. A site's main path has its number as a slot, and its side path that plus `sites`.
SHARED struct PathBatch {
    PathRecordsPtr records;
    uint first_tile;
    uint sites;
};

ivec2 site_of(PathBatch batch, uint slot) {
    uint number = slot < batch.sites ? slot : slot - batch.sites;
    uint tile = batch.first_tile + number / PATH_TILE_SITES, columns = (site_count().x + PATH_TILE_SIDE - 1) / PATH_TILE_SIDE;
    return ivec2(uvec2(tile % columns, tile / columns) * PATH_TILE_SIDE + from_morton(number % PATH_TILE_SITES));
}

// A request is a path's slot, and the bins of its bounce and its shadow ray, 16 bits each.
const uint DIRECTION_BINS = 64, NO_RAY = 0xffff;

uint bin_of(vec3 direction) {
    return to_morton(uvec2(clamp(to_octahedron(direction) * 4.0 + 4.0, 0.0, 7.0))) % DIRECTION_BINS;
}

uvec3 pack_reflected(Reflected light) {
    vec3 diffuse = storable(light.diffuse), glossy = storable(light.glossy);
    return uvec3(pack_halves(vec4(diffuse, glossy.r)), pack_halves(vec4(glossy.gb, 0, 0)).x);
}

Reflected unpack_reflected(uvec3 bits) {
    vec4 first = unpack_halves(bits.xy);
    return Reflected(first.rgb, vec3(first.a, unpackHalf2x16(bits.z)));
}
