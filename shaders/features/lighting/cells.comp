// Finds which of 32 lights reach one cell of the view, among those that reach its three slabs.
#include "common/light_cells.glsl"

ITEM_GROUP;

PUSH(LightClustersPush) {
    WordsPtr slabs;
    WordsPtr cells; // zeroed
} push;

// The slabs alone would let in the lights off the cell's corners, which its box keeps out.
uint lights_in_box(uvec2 tile, uint slice, uint word, uint bits) {
    mat2 corners = tile_corners(tile);
    vec2 depths = slice_depths(slice), scales = frame.camera.orthographic != 0 ? vec2(1) : depths;
    vec3 low = vec3(min(corners[0] * scales.x, corners[0] * scales.y) * frame.camera.half_extent, depths.x);
    vec3 high = vec3(max(corners[1] * scales.x, corners[1] * scales.y) * frame.camera.half_extent, depths.y);
    mat3 to_view = mat3(frame.camera.right, -frame.camera.up, frame.camera.forward);
    // A workgroup's threads take the same lights, so that they share their loads.
    uint left = subgroupOr(bits);
    do {
        // Clamped, since lavapipe may run a body with no thread active, and still load.
        uint bit = findLSB(left), index = min(word * 32 + bit, frame.light_count - 1);
        vec3 center = (frame.lights.items[index].position - frame.camera.eye) * to_view;
        if (!(distance(center, clamp(center, low, high)) <= frame.lights.items[index].range)) bits &= ~(1u << bit);
    } while ((left &= left - 1) != 0);
    return bits;
}

void main() {
    uvec2 tiles = light_tile_count();
    uint place = gl_GlobalInvocationID.x, word = gl_WorkGroupID.y, slice = gl_WorkGroupID.z, words = light_words();
    uvec2 tile = uvec2(place % MAX_LIGHT_TILES, place / MAX_LIGHT_TILES);
    if (any(greaterThanEqual(tile, tiles))) return;
    uint bits = push.slabs.items[(tiles.x + tiles.y + slice) * words + word];
    if (bits != 0) bits &= push.slabs.items[tile.x * words + word] & push.slabs.items[(tiles.x + tile.y) * words + word];
    if (bits != 0) bits = lights_in_box(tile, slice, word, bits);
    if (bits == 0) return;
    push.cells.items[light_cell(tile, slice) + 1 + word] = bits;
    atomicOr(push.cells.items[light_cell(tile, slice)], 1u << word / words_per_summary_bit());
}
