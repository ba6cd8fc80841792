// Gives each blended particle the key that it is sorted by. Those that do not show come last.
#include "features/particles/drawing.glsl"

ITEM_GROUP;

void main() {
    uint item = item_index();
    if (item >= sorted_count(push.count)) return;
    Quad quad;
    uvec2 first, last;
    bool shows = item < push.count && quad_of(item, quad) && bounds_of(quad, first, last);
    push.order.items[item] = uvec4(shows ? floatBitsToUint(quad.depths.x + quad.depths.y - 2.0 * frame.camera.z_near) : ~0u, ~item, item, 0);
}
