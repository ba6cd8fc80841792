// Answers what some pixels show.
#include "overlay/shown.glsl"

ITEM_GROUP;

SHARED struct PickAnswer {
    uvec2 id;
    vec3 position;
};

ARRAY_PTR(PickAnswersPtr, PickAnswer);

PUSH(PickPush) {
    PairsPtr pixels;
    PickAnswersPtr answers;
    SampledId instance;
    uint count;
} push;

void main() {
    uint index = item_index(), slot;
    if (index >= push.count) return;
    ivec2 pixel = ivec2(push.pixels.items[index]);
    // The picture may have shrunk since the request.
    uvec2 shown = is_inside_picture(pixel) ? texelFetch(uint_textures[push.instance], pixel, 0).xy : uvec2(0);
    PickAnswer answer = PickAnswer(uvec2(0), vec3(0));
    if (find_shown(shown.x, slot)) {
        answer = PickAnswer(frame.instances.items[slot].id, frame.origin + position_at(pixel, uintBitsToFloat(shown.y)));
    }
    push.answers.items[index] = answer;
}
