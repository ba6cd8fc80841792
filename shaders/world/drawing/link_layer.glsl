// Links a translucent fragment into its pixel's list, to be sorted and shaded later.
#include "world/drawing/work.glsl"
#include "world/drawing/layers.glsl"

void link_layer(uint id) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    // A little is forgiven, so that a decal which lies on an opaque surface shows.
    if (gl_HelperInvocation || gl_FragCoord.z < texelFetch(textures[push.opaque_depth], pixel, 0).x * (1.0 - 1e-5)) return;
    LayersPtr layers = LayersPtr(push.target_buffer);
    uint index = atomicAdd(layers.count, 1);
    if (index >= push.layer_capacity) return;
    layers.items[index] = Layer(gl_FragCoord.z, id, imageAtomicExchange(r32ui_images[push.target_image], pixel, index + 1));
}
