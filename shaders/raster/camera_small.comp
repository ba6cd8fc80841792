#include "raster/camera_store.glsl"
#include "raster/small_triangles.glsl"
