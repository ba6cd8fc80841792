#include "world/drawing/shadow_store.glsl"
#include "world/drawing/small_triangles.glsl"
