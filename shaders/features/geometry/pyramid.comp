// Two levels of the depth pyramid, in which a texel holds the farthest depth beneath it.
#include "features/geometry/visibility.glsl"

PIXEL_GROUP;

PUSH(PyramidPush) {
    Visibility visibility; // the source of level 0
    StorageId source; // of any other
    StorageId finer;
    StorageId coarser; // 0 when `finer` is the last
} push;

float source_depth(ivec2 texel) {
    if (push.source != 0) return imageLoad(r32f_images[push.source], min(texel, imageSize(r32f_images[push.source]) - 1)).x;
    // The pyramid is padded to a power of two, with a depth that changes no minimum.
    return is_inside_picture(texel) ? uintBitsToFloat(visible_at(push.visibility, texel).y) : 1.0;
}

void main() {
    ivec2 coarse = ivec2(gl_GlobalInvocationID.xy), size = imageSize(r32f_images[push.finer]);
    if (any(greaterThanEqual(coarse * 2, size))) return;
    float farthest = 1.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 fine = coarse * 2 + ivec2(i & 1, i >> 1);
        if (any(greaterThanEqual(fine, size))) continue;
        float depth = min(min(source_depth(fine * 2), source_depth(fine * 2 + ivec2(1, 0))),
                          min(source_depth(fine * 2 + ivec2(0, 1)), source_depth(fine * 2 + 1)));
        imageStore(r32f_images[push.finer], fine, vec4(depth));
        farthest = min(farthest, depth);
    }
    if (push.coarser != 0) imageStore(r32f_images[push.coarser], coarse, vec4(farthest));
}
