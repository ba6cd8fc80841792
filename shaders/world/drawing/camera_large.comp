#include "world/drawing/camera_store.glsl"
#include "world/drawing/large_triangles.glsl"
