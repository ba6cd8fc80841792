// Turns the picture's depths into view depths, which ambient occlusion reads many times each.
#include "features/ambient_occlusion/packing.glsl"

PIXEL_GROUP;

PUSH(SsaoDepthsPush) {
    FloatsPtr target;
    SampledId depth;
} push;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    float depth = texelFetch(textures[push.depth], pixel, 0).x;
    push.target.items[index_of(pixel)] = depth > 0.0 ? view_depth_of(depth) : NO_SURFACE;
}
