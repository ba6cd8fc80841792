#define ATLAS
#include "world/drawing/cluster.glsl"
