// Puts instances' own values into their slots.
#include "common/frame.glsl"

ITEM_GROUP;

SHARED struct ValuesChange {
    InstanceValues values;
    uint slot;
};

ARRAY_PTR(ValuesChangesPtr, ValuesChange);

PUSH(ScatterValuesPush) {
    ValuesChangesPtr changes;
    InstanceValuesPtr values;
    uint count;
} push;

void main() {
    if (item_index() < push.count) push.values.items[push.changes.items[item_index()].slot] = push.changes.items[item_index()].values;
}
