// The radiance cache: what rough surfaces reflect, with all its bounces, in a hashed grid whose cells grow with their
// distance from the camera. Paths end in it, and a few go on to teach it.
//
// A cell may be wider than a wall is thick. So its key has the way that the surface faces, which parts a wall's two
// sides, and the way along the surface that the ray went, which parts a floor's: a ray that is longer than a cell can
// only land on the side of a wall that it came from.
#include "common/frame.glsl"
#include "common/random.glsl"

const uint NO_CELL = ~0u;
// A region is two to the power of this many cells wide.
const uint REGION_SCALE = 3;

// A power of two.
float cell_size_at(vec3 position) {
    float distance = frame.camera.orthographic != 0 ? 2.0 * length(frame.camera.half_extent) : distance(position, frame.camera.eye);
    return exp2(ceil(log2(max(distance * frame.trace.cache.cell_angle, 1e-12))));
}

// Two hashes of the cube of 2^scale cells around a position, which stay when the frame's origin moves.
uvec2 hash_cube(vec3 position, uint scale, uint detail) {
    float size = cell_size_at(position);
    vec3 origin = frame.origin / size, whole = floor(origin);
    // The shift keeps surfaces at round coordinates off the cubes' faces.
    uvec3 cube = (uvec3(ivec3(floor(position / size + (origin - whole) + 0.37)) + ivec3(mod(whole, 1048576.0)) + 1) & 0xfffffu) >> scale;
    uint rest = (floatBitsToUint(size) | detail) + frame.trace.cache.salt;
    return uvec2(hash(hash(hash(hash(rest) + cube.x) + cube.y) + cube.z), hash(hash(hash(hash(cube.z + 1) ^ cube.y) ^ cube.x) ^ rest));
}

// Which of six ways a normal faces most. The weights keep common slopes off the borders between them.
uint facing_of(vec3 normal) {
    vec3 shares = abs(normal) * vec3(1.0, 1.07, 1.03);
    uint axis = shares.x >= max(shares.y, shares.z) ? 0 : shares.y >= shares.z ? 1 : 2;
    return 2 * axis + uint((axis == 0 ? normal.x : axis == 1 ? normal.y : normal.z) < 0.0);
}

// The first of its bucket's cells, and a check that is not 0. `normal` faces the ray.
uvec2 cache_key(vec3 position, vec3 normal, vec3 direction) {
    uint facing = facing_of(normal), signs = uint(direction.x < 0.0) | uint(direction.y < 0.0) << 1 | uint(direction.z < 0.0) << 2;
    uvec2 hashes = hash_cube(position, 0, facing << 3 | signs & ~(1u << facing / 2));
    return uvec2(hashes.x * CACHE_BUCKET & frame.trace.cache.capacity - 1, max(hashes.y, 1));
}

uint region_at(vec3 position) {
    return hash_cube(position, REGION_SCALE, 0).x % CACHE_REGIONS;
}

uint find_cell(uvec2 key) {
    uvec4 first = frame.trace.cache.keys.items[key.x / 4], second = frame.trace.cache.keys.items[key.x / 4 + 1];
    uint cell = NO_CELL;
    [[unroll]] for (uint i = 0; i < 4; i++) cell = first[i] == key.y ? key.x + i : second[i] == key.y ? key.x + 4 + i : cell;
    return cell;
}

// For a key that `find_cell` has not found. There is none if its bucket is full.
uint claim_cell(uvec2 key) {
    for (uint cell = key.x; cell < key.x + CACHE_BUCKET; cell++) {
        uint was = atomicCompSwap(WordsPtr(frame.trace.cache.keys).items[cell], 0, key.y);
        if (was == 0 || was == key.y) return cell;
    }
    return NO_CELL;
}

// What a white surface would reflect there, if the cell knows.
bool read_cell(uint cell, out vec3 light) {
    light = vec3(0);
    if (cell == NO_CELL || frame.trace.cache.cells.items[cell].weight == 0.0) return false;
    light = frame.trace.cache.cells.items[cell].light / max(frame.trace.cache.cells.items[cell].albedo, 1e-3);
    return true;
}
