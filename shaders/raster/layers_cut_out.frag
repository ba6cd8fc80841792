#include "raster/cut_out.glsl"
#include "raster/link_layer.glsl"

void main() {
    discard_if_cut_out();
    link_layer(id);
}
