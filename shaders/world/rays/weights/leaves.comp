// Weighs what light is sampled from: a mesh's triangles, the instances that emit, or the environment's cells.
#include "world/environment/lookup.glsl"
#include "world/surface.glsl"
#include "world/rays/weights/tree.glsl"

ITEM_GROUP;

SHARED const uint WEIGH_TRIANGLES = 0;
SHARED const uint WEIGH_EMITTERS = 1;
SHARED const uint WEIGH_ENVIRONMENT = 2;
layout(constant_id = 0) const uint WEIGHED = 0;

PUSH(WeighPush) {
    FloatsPtr leaves;
    MeshPtr mesh;
    uint count;
} push;

float triangle_area(uint triangle) {
    mat3 corners = corner_positions(push.mesh, corners_of(push.mesh, triangle));
    return length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2.0;
}

float emitted_power(uint slot) {
    GpuInstance instance = frame.instances.items[slot];
    if ((instance.flags & INSTANCE_VISIBLE) == 0) return 0.0;
    uint index = instance.part;
    TracedPart part = frame.trace.parts.items[index];
    if (part.emission == 0.0) return 0.0;
    // Its area grows about as that of its box does.
    vec3 extent = frame.parts.items[index].mesh.value.extent;
    vec3 faces = extent.yzx * extent.zxy;
    mat3 stretch = normal_matrix(mat3(instance.transform));
    float growth = dot(faces, vec3(length(stretch[0]), length(stretch[1]), length(stretch[2]))) / dot(faces, vec3(1));
    return part.emission * values_of(slot).emission * total_weight(part.areas) * growth;
}

float environment_power(uint cell) {
    float side = cells_across(push.count), sum = 0.0;
    for (uint quarter = 0; quarter < 4; quarter++) {
        vec2 uv = (vec2(from_morton(cell * 4 + quarter)) + 0.5) / (2.0 * side);
        sum += luminance(environment_radiance(panorama_direction(uv), 2.0 * PI / side)) * sin(uv.y * PI);
    }
    return sum;
}

void main() {
    uint item = item_index();
    if (item >= push.count) return;
    float weight = WEIGHED == WEIGH_TRIANGLES ? triangle_area(item) : WEIGHED == WEIGH_EMITTERS ? emitted_power(item) : environment_power(item);
    push.leaves.items[item] = leaf_weight(weight);
}
