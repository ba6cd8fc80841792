// Gives instances new transforms, and remembers where they were. No slot is listed twice.
#include "common/frame.glsl"

ITEM_GROUP;

// Laid out as the scene's places are, so that many can be copied at once.
SHARED struct InstanceMove {
    mat4x3 transform;
    uvec2 id;
    uvec2 unused;
};

ARRAY_PTR(MovesPtr, InstanceMove);
ARRAY_PTR(MovedInstancesPtr, GpuInstance);

PUSH(MovePush) {
    MovesPtr moves;
    MovedInstancesPtr instances;
    TransformsPtr previous_transforms;
    uint count;
} push;

void main() {
    if (item_index() >= push.count) return;
    InstanceMove move = push.moves.items[item_index()];
    uint slot = move.id.x & SLOT_MASK;
    mat4x3 previous = push.instances.items[slot].transform;
    // It stands still, or came with this frame's changes.
    if (previous == move.transform) return;
    push.previous_transforms.items[slot] = previous;
    push.instances.items[slot].transform = move.transform;
    push.instances.items[slot].flags &= ~INSTANCE_NEW_PART;
    push.instances.items[slot].moved_in_frame = frame.number;
}
