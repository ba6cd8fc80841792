// The farthest static caster in each tile of a shadow map. Levels follow each other, with tiles 8, 32 and
// 128 texels wide.
SHARED const uint SHADOW_PYRAMID_LEVELS = 3;
SHARED const uint SHADOW_TILE_SHIFT = 3;
SHARED const uint SHADOW_LEVEL_SHIFT = 2;

uint shadow_tile_shift(uint level) {
    return SHADOW_TILE_SHIFT + level * SHADOW_LEVEL_SHIFT;
}

uint shadow_tiles_across(uint map_size, uint level) {
    return (map_size - 1 >> shadow_tile_shift(level)) + 1;
}
