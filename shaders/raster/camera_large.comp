#include "raster/camera_store.glsl"
#include "raster/large_triangles.glsl"
