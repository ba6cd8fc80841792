// Tests 32 lights against one cell of the view.
#include "raster/light_clusters.glsl"

ITEM_GROUP;

PUSH(LightClustersPush) {
    WordsPtr cells;
    uint word_count;
} push;

// The plane of the points whose clip coordinate `axis` is `ndc`, facing towards greater ones.
vec4 side_plane(uint axis, float ndc) {
    mat4 rows = transpose(frame.camera.to_clip);
    vec4 plane = rows[axis] - rows[3] * ndc;
    return plane / length(plane.xyz);
}

void main() {
    if (item_index() >= push.word_count) return;
    // Neighbouring threads take the same lights, so that they share their loads.
    uvec2 tiles = light_tile_count();
    uint cell_count = tiles.x * tiles.y * LIGHT_SLICES, cell = item_index() % cell_count, word = item_index() / cell_count;
    uvec2 tile = uvec2(cell % tiles.x, cell / tiles.x % tiles.y);
    uint slice = cell / (tiles.x * tiles.y);

    // A pixel wider on each side, for jitter.
    vec2 low = (vec2(tile * LIGHT_TILE_PIXELS) - 1.0) / vec2(frame.size) * 2.0 - 1.0;
    vec2 high = (vec2((tile + 1) * LIGHT_TILE_PIXELS) + 1.0) / vec2(frame.size) * 2.0 - 1.0;
    mat4 sides = mat4(side_plane(0, low.x), -side_plane(0, high.x), side_plane(1, low.y), -side_plane(1, high.y));
    float start = slice_start(slice), end = slice_start(slice + 1), margin = (end - start) * 0.01;

    uint bits = 0;
    for (uint bit = 0; bit < min(32, frame.light_count - word * 32); bit++) {
        vec3 offset = frame.lights.items[word * 32 + bit].position - frame.camera.eye;
        float range = frame.lights.items[word * 32 + bit].range, depth = dot(offset, frame.camera.forward);
        vec4 outside = -(vec4(offset, 1) * sides);
        float beyond = max(max(start - depth, depth - end) - margin, 0.0);
        if (max(max(max(outside.x, outside.y), max(outside.z, outside.w)), beyond) <= range) bits |= 1u << bit;
    }
    push.cells.items[cell * light_words() + word] = bits;
}
