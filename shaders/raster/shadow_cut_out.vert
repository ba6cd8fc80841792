#define ATLAS
#define CUT_OUT
#include "raster/cluster.glsl"
