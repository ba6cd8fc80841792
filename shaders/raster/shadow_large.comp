#include "raster/shadow_store.glsl"
#include "raster/large_triangles.glsl"
