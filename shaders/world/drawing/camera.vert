#include "world/drawing/cluster.glsl"
