// Morphs and skins one instance's vertices into plain streams, which every renderer then reads.
#include "common/frame.glsl"

ITEM_GROUP;

// Four joints and their weights.
SHARED struct Influences {
    uvec2 joints; // 16 bits each
    vec4 weights;
};

SHARED struct MorphDelta {
    vec3 position;
    vec3 normal;
    vec3 tangent;
};

SHARED struct MorphWeight {
    uint target;
    float weight;
};

ARRAY_PTR(InfluencesPtr, Influences);
ARRAY_PTR(MorphDeltasPtr, MorphDelta);
ARRAY_PTR(MorphWeightsPtr, MorphWeight);
ARRAY_PTR(JointsPtr, mat4);

PUSH(DeformPush) {
    MeshPtr rest;
    InfluencesPtr influences;
    MorphDeltasPtr deltas;
    JointsPtr joints;
    MorphWeightsPtr weights;
    Vec3sPtr positions;
    WordsPtr normals;
    WordsPtr tangents;
    uint vertex_count;
    uint influence_sets;
    uint joint_count;
    uint weight_count;
} push;

void main() {
    uint vertex = item_index();
    if (vertex >= push.vertex_count) return;
    bool has_normals = !IS_NULL(push.rest.value.normals), has_tangents = !IS_NULL(push.rest.value.tangents);
    vec3 position = push.rest.value.positions.items[vertex];
    vec3 normal = has_normals ? unpack_direction(push.rest.value.normals.items[vertex]) : vec3(0, 0, 1);
    vec4 tangent = has_tangents ? unpack_tangent(push.rest.value.tangents.items[vertex]) : vec4(1, 0, 0, 1);

    for (uint i = 0; i < push.weight_count; i++) {
        MorphWeight morph = push.weights.items[i];
        MorphDelta delta = push.deltas.items[morph.target * push.vertex_count + vertex];
        position += delta.position * morph.weight;
        normal += delta.normal * morph.weight;
        tangent.xyz += delta.tangent * morph.weight;
    }

    // Whatever weight is left over stays at rest.
    mat4x3 skin = mat4x3(1);
    for (uint set = 0; set < push.influence_sets; set++) {
        Influences influences = push.influences.items[vertex * push.influence_sets + set];
        uvec4 joints = influences.joints.xxyy >> uvec4(0, 16, 0, 16) & 0xffffu;
        [[unroll]] for (uint i = 0; i < 4; i++) {
            if (joints[i] < push.joint_count) skin += (mat4x3(push.joints.items[joints[i]]) - mat4x3(1)) * influences.weights[i];
        }
    }

    position = skin * vec4(position, 1);
    push.positions.items[vertex] = mix(vec3(0), position, lessThan(abs(position), vec3(FURTHEST_TRACED)));
    if (has_normals) push.normals.items[vertex] = pack_direction(normalize_or(normal_matrix(mat3(skin)) * normal, vec3(0, 0, 1)));
    if (has_tangents) push.tangents.items[vertex] = pack_tangent(vec4(normalize_or(mat3(skin) * tangent.xyz, vec3(1, 0, 0)), tangent.w));
}
