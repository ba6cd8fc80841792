// Tests 32 lights against one slab of the view: a column of tiles, a row of them, or a slice.
#include "common/light_cells.glsl"

ITEM_GROUP;

PUSH(LightSlabsPush) {
    WordsPtr slabs;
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
    uint slab = gl_GlobalInvocationID.x, word = gl_WorkGroupID.y;
    if (slab >= tiles.x + tiles.y + LIGHT_SLICES) return;
    mat2x4 sides;
    if (slab < tiles.x + tiles.y) {
        uint axis = uint(slab >= tiles.x);
        mat2 corners = tile_corners(uvec2(slab - axis * tiles.x));
        sides = mat2x4(side_plane(axis, corners[0][axis]), -side_plane(axis, corners[1][axis]));
    } else {
        vec2 depths = slice_depths(slab - tiles.x - tiles.y);
        sides = mat2x4(frame.camera.forward, -depths.x, -frame.camera.forward, depths.y);
    }

    uint bits = 0, bit = 0;
    do {
        vec2 inside = vec4(frame.lights.items[word * 32 + bit].position - frame.camera.eye, 1) * sides;
        if (min(inside.x, inside.y) >= -frame.lights.items[word * 32 + bit].range && is_in_view(frame.lights.items[word * 32 + bit].layers)) bits |= 1u << bit;
    } while (++bit < min(32, frame.light_count - word * 32));
    push.slabs.items[slab * light_words() + word] = bits;
}
