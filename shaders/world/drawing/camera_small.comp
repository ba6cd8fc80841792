#include "world/drawing/camera_store.glsl"
#include "world/drawing/small_triangles.glsl"
