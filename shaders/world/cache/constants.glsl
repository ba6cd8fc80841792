// The world's radiance cache, as it lies in memory. See cells.glsl.

// A key lies anywhere in its bucket.
const uint CACHE_BUCKET = 8;
SHARED const uint CACHE_REGIONS = 1024;

SHARED struct CacheCell {
    vec3 light; // the mean that its surfaces reflect
    float weight; // about how many lessons that is of; 0 while it knows nothing
    vec3 albedo; // the mean of those surfaces
    float fresh; // the brightness of the part of `light` that paths found for themselves
    uint region;
    uint taught_in; // the world's frame
    float age; // in frames with lessons
    // This frame's lessons. Whole numbers add up alike in any order, so they are in units that follow the largest.
    uint largest;
    uint light_sum[3];
    uint fresh_sum;
    uint albedo_sum[3];
    uint count;
};

// Many cells together, in which a change of the light stands out from noise.
SHARED struct CacheRegion {
    uint largest;
    uint sums[4]; // see `ratio_of`
    float trust; // the share of what its cells know that still holds
};

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer CacheKeysPtr { uvec4 items[]; };
layout(buffer_reference, scalar, buffer_reference_align = 16) buffer CacheCellsPtr { CacheCell items[]; };
ARRAY_PTR(CacheRegionsPtr, CacheRegion);

// For each cell there are so many entries of `arrivals`.
SHARED const uint ARRIVALS_PER_CELL = 4;

SHARED struct CacheConstants {
    CacheKeysPtr keys; // 0 for a free cell
    CacheCellsPtr cells;
    CacheRegionsPtr regions;
    WordsPtr arrivals; // see arrivals.glsl
    uint capacity; // a power of two
    float cell_angle; // a cell is at least this wide for each metre from the camera
    uint salt; // tells apart views that are lit differently
    uint padding;
};
