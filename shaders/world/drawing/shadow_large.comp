#include "world/drawing/shadow_store.glsl"
#include "world/drawing/large_triangles.glsl"
