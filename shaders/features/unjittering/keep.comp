// Keeps the surface that a pixel showed for as long as it lies still and is found around the pixel.
#include "common/frame.glsl"

PIXEL_GROUP;

PUSH(UnjitterPush) {
    SampledId depth;
    SampledId normal;
    SampledId instance;
    SampledId motion;
    StorageId kept_depth;
    StorageId kept_normal;
    StorageId kept_instance;
    uint holds;
} push;

// In pixels a frame.
const float STILL = 0.02;

bool is_still_there(ivec2 pixel) {
    if (any(greaterThan(abs(texelFetch(textures[push.motion], pixel, 0).xy), vec2(STILL)))) return false;
    uint slot = imageLoad(rg32ui_images[push.kept_instance], pixel).x;
    float depth = imageLoad(r32f_images[push.kept_depth], pixel).x, farthest = 1.0, nearest = 0.0;
    bool is_found = false;
    for (int tap = 0; tap < 9; tap++) {
        ivec2 neighbor = clamp(pixel + ivec2(tap % 3, tap / 3) - 1, ivec2(0), ivec2(frame.size) - 1);
        float other = texelFetch(textures[push.depth], neighbor, 0).x;
        farthest = min(farthest, other);
        nearest = max(nearest, other);
        is_found = is_found || texelFetch(uint_textures[push.instance], neighbor, 0).x == slot;
    }
    // A corner or a ridge can reach past all of the samples around it.
    float margin = nearest - farthest + nearest * 1e-5;
    return is_found && depth >= farthest - margin && depth <= nearest + margin;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel) || (push.holds != 0 && is_still_there(pixel))) return;
    imageStore(r32f_images[push.kept_depth], pixel, texelFetch(textures[push.depth], pixel, 0));
    imageStore(r32ui_images[push.kept_normal], pixel, texelFetch(uint_textures[push.normal], pixel, 0));
    imageStore(rg32ui_images[push.kept_instance], pixel, texelFetch(uint_textures[push.instance], pixel, 0));
}
