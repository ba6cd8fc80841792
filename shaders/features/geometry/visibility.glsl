// What the two rasterizers drew for the camera. Either may be absent.
#include "common/frame.glsl"

SHARED struct Visibility {
    PairsPtr computed; // id and depth
    SampledId drawn_depth;
    SampledId drawn_id;
};

// The id of the nearest triangle, 0 for none, and the bits of its depth.
uvec2 visible_at(Visibility visibility, ivec2 pixel) {
    uvec2 nearest = IS_NULL(visibility.computed) ? uvec2(0) : visibility.computed.items[pixel.y * frame.size.x + pixel.x];
    if (visibility.drawn_depth != 0) {
        uint depth = floatBitsToUint(abs(texelFetch(textures[visibility.drawn_depth], pixel, 0).x));
        if (depth > nearest.y) nearest = uvec2(texelFetch(uint_textures[visibility.drawn_id], pixel, 0).x, depth);
    }
    return nearest;
}
