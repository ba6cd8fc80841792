#define ATLAS
#include "raster/cluster.glsl"
