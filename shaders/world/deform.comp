// Morphs, skins and displaces one instance's vertices into plain streams, which every renderer then reads.
#include "world/shading/hooks.glsl"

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
    Vec4sPtr color_deltas; // null unless a target changes colours
    Vec2sPtr uv_deltas; // the same for coordinates: of each target, each set that the mesh has
    JointsPtr joints;
    MorphWeightsPtr weights;
    Vec3sPtr positions;
    WordsPtr normals;
    WordsPtr tangents;
    PairsPtr colors;
    Vec2sPtr uvs;
    uint vertex_count;
    uint influence_sets;
    uint joint_count;
    uint weight_count;
    uint instance;
} push;

void morph_color(uint vertex) {
    uvec2 halves = push.rest.value.colors.items[vertex];
    vec4 rest = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y)), color = rest;
    for (uint i = 0; i < push.weight_count; i++) {
        MorphWeight morph = push.weights.items[i];
        color += push.color_deltas.items[morph.target * push.vertex_count + vertex] * morph.weight;
    }
    // Written so that NaN becomes 0.
    color = min(mix(vec4(0), color, greaterThan(color, vec4(0))), max(rest, 1.0));
    push.colors.items[vertex] = uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba));
}

void morph_uvs(uint vertex) {
    uint count = bitCount(push.rest.value.uv_sets) * push.vertex_count;
    for (uint at = vertex; at < count; at += push.vertex_count) {
        vec2 uv = push.rest.value.uvs.items[at];
        for (uint i = 0; i < push.weight_count; i++) {
            MorphWeight morph = push.weights.items[i];
            uv += push.uv_deltas.items[morph.target * count + at] * morph.weight;
        }
        push.uvs.items[at] = mix(vec2(0), uv, lessThan(abs(uv), vec2(1e30)));
    }
}

vec2 uv_of(uint vertex, uint set) {
    uint sets = push.rest.value.uv_sets;
    return (sets & 1u << set) == 0 ? vec2(0) : push.uvs.items[bitCount(sets & (1u << set) - 1) * push.vertex_count + vertex];
}

void displace(uint vertex, inout vec3 position, inout vec3 normal, inout vec4 tangent) {
    MaterialPtr material = part_of(push.instance).material;
    mat4 to_world = mat4(frame.instances.items[push.instance].transform);
    ShaderVertex it = ShaderVertex(position, normal, tangent, uv_of(vertex, 0), uv_of(vertex, 1), IS_NULL(push.colors) ? vec4(1) : vertex_color(push.colors, vertex),
                                   (to_world * vec4(position, 1)).xyz, to_world, data_of(push.instance), vertex);
    running_parameters = material.value.parameters;
    export_vertex(material.value.shader, it);
    // Culling counts on the reach.
    float distance = distance(it.position, position);
    if (distance < 1e30) position = distance <= material.value.reach ? it.position : mix(position, it.position, material.value.reach / distance);
    normal = normalize_or(it.normal, vec3(0));
    tangent = vec4(normalize_or(it.tangent.xyz, tangent.xyz), it.tangent.w);
}

void main() {
    uint vertex = item_index();
    if (vertex >= push.vertex_count) return;
    bool has_normals = !IS_NULL(push.rest.value.normals), has_tangents = !IS_NULL(push.rest.value.tangents);
    vec3 position = push.rest.value.positions.items[vertex];
    uint rest_normal = has_normals ? push.rest.value.normals.items[vertex] : NO_NORMAL;
    vec3 normal = unpack_direction(rest_normal);
    vec4 tangent = has_tangents ? unpack_tangent(push.rest.value.tangents.items[vertex]) : vec4(1, 0, 0, 1);

    for (uint i = 0; i < push.weight_count; i++) {
        MorphWeight morph = push.weights.items[i];
        MorphDelta delta = push.deltas.items[morph.target * push.vertex_count + vertex];
        position += delta.position * morph.weight;
        normal += delta.normal * morph.weight;
        tangent.xyz += delta.tangent * morph.weight;
    }

    if (!IS_NULL(push.color_deltas)) morph_color(vertex);
    if (!IS_NULL(push.uv_deltas)) morph_uvs(vertex);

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
    normal = rest_normal == NO_NORMAL ? vec3(0) : normalize_or(normal_matrix(mat3(skin)) * normal, vec3(0));
    tangent.xyz = normalize_or(mat3(skin) * tangent.xyz, vec3(1, 0, 0));
    if (HAS_SHADERS && (part_of(push.instance).flags & PART_DISPLACED) != 0) displace(vertex, position, normal, tangent);

    push.positions.items[vertex] = mix(vec3(0), position, lessThan(abs(position), vec3(FURTHEST_TRACED)));
    if (has_normals) push.normals.items[vertex] = normal == vec3(0) ? NO_NORMAL : pack_direction(normal);
    if (has_tangents) push.tangents.items[vertex] = pack_tangent(tangent);
}
