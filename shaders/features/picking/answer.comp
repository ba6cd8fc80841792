// Answers what some pixels show.
#include "common/shown.glsl"

ITEM_GROUP;

SHARED struct PickAnswer {
    uvec2 id;
    vec3 position;
};

ARRAY_PTR(PickAnswersPtr, PickAnswer);

PUSH(PickPush) {
    PairsPtr pixels;
    PickAnswersPtr answers;
    uvec2 corner; // of the view
    SampledId instance;
    uint count;
    uint is_opaque;
} push;

void main() {
    uint index = item_index(), slot;
    if (index >= push.count) return;
    ivec2 pixel = ivec2(push.pixels.items[index] - push.corner);
    if (!is_inside_picture(pixel)) return;
    uvec2 shown = texelFetch(uint_textures[push.instance], pixel, 0).xy;
    if (find_shown(shown.x, slot)) {
        push.answers.items[index] = PickAnswer(frame.instance_details.items[slot].id, frame.origin + position_at(pixel, uintBitsToFloat(shown.y)));
    } else if (push.is_opaque != 0) {
        push.answers.items[index] = PickAnswer(uvec2(0), vec3(0));
    }
}
