#define CUT_OUT
#include "world/drawing/cluster.glsl"
