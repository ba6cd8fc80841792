// Puts each decal where its instance is, and enters it into the slabs along one axis.
#include "world/decals/slabs.glsl"

ITEM_GROUP;

PUSH(PlaceDecalsPush) {
    DecalsPtr sources;
} push;

void main() {
    uint index = item_index() / 3, axis = item_index() % 3;
    if (index >= frame.decals.count) return;
    GpuDecal decal = push.sources.items[index];
    mat4x3 transform = decal.transform;
    if (decal.instance == uvec2(0)) {
        transform[3] -= frame.origin;
    } else {
        uint slot = min(decal.instance.x & SLOT_MASK, max(frame.instance_slots, 1) - 1);
        if (frame.instance_details.items[slot].id != decal.instance || (frame.instances.items[slot].flags & INSTANCE_VISIBLE) == 0) return;
        transform = transform_of(slot) * mat4(transform);
    }
    float volume = abs(determinant(mat3(transform)));
    if (!(volume > 1e-30 && volume < 1e30)) return;
    if (axis == 0) {
        mat3 back = inverse(mat3(transform));
        decal.transform = mat4x3(back[0], back[1], back[2], back * -transform[3]);
        frame.decals.placed.items[index] = decal;
    }
    vec3 extent = (abs(transform[0]) + abs(transform[1]) + abs(transform[2])) / 2.0;
    int first = slabs_at(transform[3] - extent)[axis], last = min(slabs_at(transform[3] + extent)[axis], first + int(DECAL_SLABS) - 1);
    for (int slab = first; slab <= last; slab++) {
        atomicOr(frame.decals.slabs.items[slab_start(axis, slab) + index / 1024], 1u << index / 32 % 32);
        atomicOr(frame.decals.slabs.items[slab_start(axis, slab) + decal_summaries() + index / 32], 1u << index % 32);
    }
}
