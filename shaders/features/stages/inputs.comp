// Decodes what a custom stage reads into plain values. Only the outputs that it wants are set.
#include "common/shown.glsl"
#include "common/srgb.glsl"

PIXEL_GROUP;

PUSH(CustomInputsPush) {
    SampledId picture;
    SampledId depth;
    SampledId normal;
    SampledId instance;
    StorageId out_color;
    StorageId out_depth;
    StorageId out_normal;
    StorageId out_instance;
    StorageId out_view_depth;
} push;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    if (push.out_color != 0) {
        vec4 color = texelFetch(textures[push.picture], pixel, 0);
        imageStore(rgba16f_images[push.out_color], pixel, vec4(linear_of(color.rgb), 1) * color.a);
    }
    float depth = texelFetch(textures[push.depth], pixel, 0).r;
    if (push.out_depth != 0) imageStore(r32f_images[push.out_depth], pixel, vec4(1.0 - depth));
    if (push.out_view_depth != 0) imageStore(r32f_images[push.out_view_depth], pixel, vec4(view_depth_of(depth)));
    if (push.out_normal != 0) {
        vec3 normal = unpack_direction(texelFetch(uint_textures[push.normal], pixel, 0).x);
        imageStore(rgba16f_images[push.out_normal], pixel, depth > 0.0 ? vec4(normal, 1) : vec4(0));
    }
    if (push.out_instance != 0) {
        uint slot;
        uvec2 id = uvec2(0);
        if (find_shown(texelFetch(uint_textures[push.instance], pixel, 0).x, slot)) id = frame.instance_details.items[slot].id;
        imageStore(rg32ui_images[push.out_instance], pixel, uvec4(id, 0, 0));
    }
}
