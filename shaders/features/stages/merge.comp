// Takes a custom stage's result into the frame, in the pixels that it may change.
#include "common/shown.glsl"
#include "common/srgb.glsl"

PIXEL_GROUP;

// The alpha of the pixels that the shader discarded.
SHARED const float CUSTOM_UNTOUCHED = -61440.0;

PUSH(CustomMergePush) {
    PairsPtr materials; // sorted ids
    uint material_count; // with none, every pixel may change
    SampledId result; // none changes no pixel
    SampledId instance;
    StorageId color; // with the picture set too, it is only read
    StorageId picture;
} push;

bool may_change(ivec2 pixel) {
    if (push.material_count == 0) return true;
    uint slot;
    if (!find_shown(texelFetch(uint_textures[push.instance], pixel, 0).x, slot)) return false;
    uvec2 id = part_of(slot).material.value.id;
    uint low = 0, high = push.material_count - 1;
    while (low < high) {
        uint middle = (low + high) / 2;
        uvec2 other = push.materials.items[middle];
        if (other.y == id.y ? other.x < id.x : other.y < id.y) low = middle + 1; else high = middle;
    }
    return push.materials.items[low] == id;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec4 color = vec4(CUSTOM_UNTOUCHED);
    if (push.result != 0 && may_change(pixel)) color = texelFetch(textures[push.result], pixel, 0);
    if (color.a == CUSTOM_UNTOUCHED) {
        if (push.color == 0 || push.picture == 0) return;
        color = imageLoad(rgba16f_images[push.color], pixel);
    }
    color = vec4(storable(color.rgb), isnan(color.a) ? 1.0 : saturate(color.a));
    if (push.picture != 0) {
        imageStore(rgba8_images[push.picture], pixel, vec4(srgb_of(color.rgb / max(color.a, 1.0 / 512.0)), color.a));
    } else {
        imageStore(rgba16f_images[push.color], pixel, color);
    }
}
