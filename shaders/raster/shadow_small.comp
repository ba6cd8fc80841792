#include "raster/shadow_store.glsl"
#include "raster/small_triangles.glsl"
