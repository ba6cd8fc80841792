// Puts changed instances into their slots, and remembers where they were.
#include "common/frame.glsl"

ITEM_GROUP;

SHARED struct InstanceChange {
    GpuInstance instance;
    InstanceDetails details;
    uint slot;
};

// As a change's `moved_in_frame`: only its part and its flags count.
SHARED const uint KEEPS_PLACE = 1;

ARRAY_PTR(ChangesPtr, InstanceChange);
ARRAY_PTR(InstanceSlotsPtr, GpuInstance);

PUSH(ScatterPush) {
    ChangesPtr changes;
    InstanceSlotsPtr instances;
    InstanceDetailsPtr details;
    TransformsPtr previous_transforms;
    uint count;
} push;

void main() {
    if (item_index() >= push.count) return;
    InstanceChange change = push.changes.items[item_index()];
    GpuInstance old = push.instances.items[change.slot];
    if (change.instance.moved_in_frame == KEEPS_PLACE) change.instance.transform = old.transform, change.details = push.details.items[change.slot];
    bool is_same = push.details.items[change.slot].id == change.details.id && (old.flags & INSTANCE_VISIBLE) != 0;
    push.previous_transforms.items[change.slot] = is_same ? old.transform : change.instance.transform;
    if (is_same && old.part != change.instance.part) change.instance.flags |= INSTANCE_NEW_PART;
    change.instance.moved_in_frame = frame.number;
    push.instances.items[change.slot] = change.instance;
    push.details.items[change.slot] = change.details;
}
