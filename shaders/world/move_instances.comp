// Gives instances new transforms, and remembers where they were. No slot is listed twice, here or with the changes.
#include "common/frame.glsl"

ITEM_GROUP;

SHARED struct InstanceMove {
    mat4x3 transform;
    uint slot;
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
    push.previous_transforms.items[move.slot] = push.instances.items[move.slot].transform;
    push.instances.items[move.slot].transform = move.transform;
    push.instances.items[move.slot].flags &= ~INSTANCE_NEW_PART;
    push.instances.items[move.slot].moved_in_frame = frame.number;
}
