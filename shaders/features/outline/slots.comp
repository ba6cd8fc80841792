// Sets a bit for the slot of each selected id that is still the id of that slot.
#include "common/frame.glsl"

ITEM_GROUP;

PUSH(OutlineSlotsPush) {
    PairsPtr ids;
    WordsPtr slots;
    uint count;
} push;

const uint ID_SLOT_MASK = 0xffffff;

void main() {
    if (item_index() >= push.count) return;
    uvec2 id = push.ids.items[item_index()];
    uint slot = id.x & ID_SLOT_MASK;
    if (slot < frame.instance_slots && frame.instance_details.items[slot].id == id) atomicOr(push.slots.items[slot / 32], 1u << slot % 32);
}
