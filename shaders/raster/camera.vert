#include "raster/cluster.glsl"
