// The steps of updating a mesh that take a thread for each item, so that the host only copies.
#include "common/math.glsl"
#include "world/types.glsl"

ITEM_GROUP;

SHARED const uint UPDATE_NORMALS = 0;
SHARED const uint UPDATE_TANGENTS = 1;
SHARED const uint UPDATE_COLORS = 2;
SHARED const uint UPDATE_CLUSTERS = 3;
// Those of Fra's own tree, which repeat their triangles' indices.
SHARED const uint UPDATE_LEAVES = 4;

ARRAY_PTR(UpdatedClustersPtr, Cluster);
ARRAY_PTR(UpdatedLeavesPtr, uvec4);

PUSH(UpdateMeshPush) {
    MeshPtr mesh;
    WordsPtr source;
    WordsPtr target;
    uint step;
    uint count;
} push;

void fit_cluster(uint index) {
    UpdatedClustersPtr clusters = UpdatedClustersPtr(push.target);
    vec3 low = vec3(1e30), high = vec3(-1e30);
    for (uint corner = 0; corner < 3 * clusters.items[index].triangle_count; corner++) {
        vec3 position = push.mesh.value.positions.items[push.mesh.value.triangles.items[clusters.items[index].first_triangle + corner / 3][corner % 3]];
        low = min(low, position), high = max(high, position);
    }
    clusters.items[index].center = (low + high) / 2.0;
    clusters.items[index].extent = (high - low) / 2.0 + 1e-6 * max(abs(low), abs(high));
}

void main() {
    uint item = item_index();
    if (item >= push.count) return;
    if (push.step == UPDATE_NORMALS) {
        vec3 normal = normalize_or(Vec3sPtr(push.source).items[item], vec3(0));
        push.target.items[item] = normal == vec3(0) ? NO_NORMAL : pack_direction(normal);
    } else if (push.step == UPDATE_TANGENTS) {
        vec4 tangent = Vec4sPtr(push.source).items[item];
        push.target.items[item] = pack_tangent(vec4(normalize_or(tangent.xyz, vec3(0, 0, 1)), tangent.w));
    } else if (push.step == UPDATE_COLORS) {
        vec4 color = clamp(Vec4sPtr(push.source).items[item], 0.0, MAX_RADIANCE);
        PairsPtr(push.target).items[item] = uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba));
    } else if (push.step == UPDATE_CLUSTERS) {
        fit_cluster(item);
    } else {
        UpdatedLeavesPtr leaves = UpdatedLeavesPtr(push.target);
        leaves.items[item].xyz = push.mesh.value.triangles.items[leaves.items[item].w];
    }
}
