// One level of a shadow map's pyramid.
#include "world/drawing/shadow_pyramid.glsl"

ITEM_GROUP;

PUSH(ShadowPyramidPush) {
    FloatsPtr finer; // of any level but the first
    FloatsPtr target;
    uvec2 corner; // of the map in the atlas
    SampledId atlas;
    uint map_size;
    uint level;
} push;

void main() {
    uint across = shadow_tiles_across(push.map_size, push.level);
    if (item_index() >= across * across) return;
    uint shift = push.level == 0 ? SHADOW_TILE_SHIFT : SHADOW_LEVEL_SHIFT;
    uint finer_across = push.level == 0 ? push.map_size : shadow_tiles_across(push.map_size, push.level - 1);
    uvec2 first = uvec2(item_index() % across, item_index() / across) << shift;
    float farthest = 1.0;
    // Most of a map is often empty, and nothing is farther than that.
    for (uint i = 0; i < 1u << 2 * shift && farthest > 0.0; i++) {
        uvec2 at = min(first + uvec2(i & (1u << shift) - 1, i >> shift), finer_across - 1);
        if (push.level == 0) farthest = min(farthest, texelFetch(textures[push.atlas], ivec2(push.corner + at), 0).x);
        else farthest = min(farthest, push.finer.items[at.y * finer_across + at.x]);
    }
    push.target.items[item_index()] = farthest;
}
