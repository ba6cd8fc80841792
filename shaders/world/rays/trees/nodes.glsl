// Fra's own trees of boxes, for devices without ray tracing: one over each mesh's triangles, and one over the instances.
// The root comes first, and each level follows the one above it.

// Four children side by side. One that is absent has a box that is inside out.
SHARED struct TreeNode {
    vec4 low[3];
    vec4 high[3];
    uvec4 children;
};

// A child is a node's index, or this bit with an instance's slot, or with a run of triangles: the first, and above
// it their number less 1.
SHARED const uint TREE_LEAF = 0x80000000;
SHARED const uint TREE_COUNT_SHIFT = 28;
SHARED const uint TREE_NO_CHILD = 0xffffffff;
SHARED const float TREE_FAR = 1e30;
// A mesh's tree has no more levels, and the instances' has 12 at most. That bounds the stack of a traversal.
SHARED const uint TREE_MAX_LEVELS = 18;
const uint TREE_FIRST_MASK = (1u << TREE_COUNT_SHIFT) - 1;

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer TreeNodesPtr { TreeNode items[]; };
// Three vertices, and the triangle's index in its mesh.
CONST_ARRAY_PTR(TreeTrianglesPtr, uvec4, 16);

// Above an instance's mask.
const uint TREE_DOUBLE_SIDED = 256, TREE_MAY_BE_VAST = 512, TREE_NEEDS_FILTER = 1024;

SHARED struct TreeInstance {
    vec4 to_object[3]; // the rows of the linear part, and in W the instance's own origin
    TreeNodesPtr nodes;
    TreeTrianglesPtr triangles;
    Vec3sPtr positions;
    uint mask_and_flags;
    uint padding;
};

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer TreeInstancesPtr { TreeInstance items[]; };

SHARED struct TreeBox {
    vec3 low;
    vec3 high;
};

ARRAY_PTR(TreeBoxesPtr, TreeBox);
// A key's high and low word, and a slot.

// Floats as words that compare alike, for atomics.
uvec3 to_ordered(vec3 values) {
    ivec3 bits = floatBitsToInt(values);
    return uvec3(bits ^ (bits >> 31 | int(0x80000000)));
}

vec3 from_ordered(uvec3 words) {
    return intBitsToFloat(ivec3(words) ^ (~ivec3(words) >> 31 | int(0x80000000)));
}
