// The camera's view, cut into tiles and slices of depth. Each cell has a bit for every light that may
// reach it, so no list can overflow. Before those words comes a summary, with a bit for each run of them
// that has a light.
#include "common/frame.glsl"

// The most tiles each way.
SHARED const uint MAX_LIGHT_TILES = 32;
SHARED const uint MIN_LIGHT_TILE_PIXELS = 32;
SHARED const uint LIGHT_SLICES = 48;
// Slices thicken with depth: the last is this many doublings thicker than the first.
const float SLICE_DOUBLINGS = 11.0;

// The base-2 logarithm of a tile's width in pixels.
uint light_tile_shift() {
    return max(findMSB(max(frame.size.x, frame.size.y) - 1) + 1 - findMSB(MAX_LIGHT_TILES), findMSB(MIN_LIGHT_TILE_PIXELS));
}

uvec2 light_tile_count() {
    return (frame.size - 1 >> light_tile_shift()) + 1;
}

uint light_words() {
    return (frame.light_count + 31) / 32;
}

// The length of the runs.
uint words_per_summary_bit() {
    return (light_words() + 31) / 32;
}

float slice_start(uint slice) {
    float share = (exp2(slice * (SLICE_DOUBLINGS / LIGHT_SLICES)) - 1.0) / (exp2(SLICE_DOUBLINGS) - 1.0);
    return mix(frame.camera.z_near, frame.camera.z_far, share);
}

// Where a slice starts and ends, with a margin for rounding.
vec2 slice_depths(uint slice) {
    float start = slice_start(slice), end = slice_start(slice + 1);
    return vec2(start, end) + vec2(-0.01, 0.01) * (end - start);
}

// A tile's low and high corner in clip space, a pixel farther out for jitter.
mat2 tile_corners(uvec2 tile) {
    vec2 low = vec2(tile << light_tile_shift()) - 1.0, high = vec2(tile + 1 << light_tile_shift()) + 1.0;
    return mat2(low / vec2(frame.size) * 2.0 - 1.0, high / vec2(frame.size) * 2.0 - 1.0);
}

// The index of a cell's summary.
uint light_cell(uvec2 tile, uint slice) {
    uvec2 tiles = light_tile_count();
    return ((slice * tiles.y + tile.y) * tiles.x + tile.x) * (light_words() + 1);
}

uint light_cell_at(ivec2 pixel, float view_depth) {
    float share = saturate((view_depth - frame.camera.z_near) / (frame.camera.z_far - frame.camera.z_near));
    uint slice = min(uint(log2(1.0 + share * (exp2(SLICE_DOUBLINGS) - 1.0)) * (LIGHT_SLICES / SLICE_DOUBLINGS)), LIGHT_SLICES - 1);
    return light_cell(uvec2(pixel) >> light_tile_shift(), slice);
}
