// The instance that a texel of the instance target names.
#include "common/frame.glsl"

// False for the background, and for a slot that an image kept from an earlier frame still names.
bool find_shown(uint slot_plus_one, out uint slot) {
    slot = slot_plus_one - 1;
    return slot < frame.instance_slots && (frame.instances.items[slot].flags & INSTANCE_VISIBLE) != 0;
}
