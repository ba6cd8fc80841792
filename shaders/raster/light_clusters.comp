// Tests 32 lights against one cell of the view.
#include "raster/light_clusters.glsl"

ITEM_GROUP;

PUSH(LightClustersPush) {
    WordsPtr cells;
} push;

// The plane of the points whose clip coordinate `axis` is `ndc`, facing towards greater ones.
vec4 side_plane(uint axis, float ndc) {
    mat4 rows = transpose(frame.camera.to_clip);
    vec4 plane = rows[axis] - rows[3] * ndc;
    return plane / length(plane.xyz);
}

void main() {
    // A workgroup's threads take the same lights, so that they share their loads.
    uvec2 tiles = light_tile_count();
    uint cell = gl_GlobalInvocationID.x, word = gl_WorkGroupID.y;
    if (cell >= tiles.x * tiles.y * LIGHT_SLICES) return;
    uvec2 tile = uvec2(cell % tiles.x, cell / tiles.x % tiles.y);
    uint slice = cell / (tiles.x * tiles.y);

    // A pixel wider on each side, for jitter.
    vec2 low = (vec2(tile << frame.light_tile_shift) - 1.0) / vec2(frame.size) * 2.0 - 1.0;
    vec2 high = (vec2(tile + 1 << frame.light_tile_shift) + 1.0) / vec2(frame.size) * 2.0 - 1.0;
    mat4 sides = mat4(side_plane(0, low.x), -side_plane(0, high.x), side_plane(1, low.y), -side_plane(1, high.y));
    float start = slice_start(slice), end = slice_start(slice + 1), margin = (end - start) * 0.01;

    // The planes alone would let in the lights off the cell's corners, which its box keeps out.
    vec2 scales = frame.camera.orthographic != 0 ? vec2(1) : vec2(start - margin, end + margin);
    vec3 box_low = vec3(min(low * scales.x, low * scales.y) * frame.camera.half_extent, start - margin);
    vec3 box_high = vec3(max(high * scales.x, high * scales.y) * frame.camera.half_extent, end + margin);
    mat3 to_view = mat3(frame.camera.right, -frame.camera.up, frame.camera.forward);

    uint bits = 0, bit = 0;
    do {
        vec3 offset = frame.lights.items[word * 32 + bit].position - frame.camera.eye;
        vec3 center_view = offset * to_view;
        vec4 outside = -(vec4(offset, 1) * sides);
        float gap = distance(center_view, clamp(center_view, box_low, box_high));
        gap = max(gap, max(max(outside.x, outside.y), max(outside.z, outside.w)));
        if (gap <= frame.lights.items[word * 32 + bit].range) bits |= 1u << bit;
    } while (++bit < min(32, frame.light_count - word * 32));
    push.cells.items[cell * light_words() + word] = bits;
}
