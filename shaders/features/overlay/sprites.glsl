// The quads of billboards, lines, rectangles and text.
#include "common/frame.glsl"

SHARED const uint SPRITE_IN_WORLD = 1; // in metres from the eye; otherwise in pixels, with a depth in Z
SHARED const uint SPRITE_DEPTH_TESTED = 2;
SHARED const uint SPRITE_SOFT_EDGES = 4;
SHARED const uint SPRITE_ADDITIVE = 8;
SHARED const uint SPRITE_PIXELATED = 16;
SHARED const uint SPRITE_GLYPH = 32; // `uv` counts its pixels, which start at `first_byte`
SHARED const uint SPRITE_PREMULTIPLIED = 64; // its image is

SHARED struct Sprite {
    vec3 corner;
    uint color; // sRGB bytes
    vec3 across;
    uint flags;
    vec3 down;
    SampledId image;
    vec4 uv; // at the top left and the bottom right
    uint first_byte;
};

CONST_ARRAY_PTR(SpritesPtr, Sprite, 4);
CONST_ARRAY_PTR(GlyphsPtr, uint, 4);

PUSH(SpritesPush) {
    SpritesPtr sprites;
    GlyphsPtr glyphs;
    SampledId depth;
} push;
