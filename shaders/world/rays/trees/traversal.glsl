// Traversal of Fra's own trees, from compute.

#define RAYS_FOR_PIXELS PIXEL_GROUP
#define RAYS_FOR_ITEMS layout(local_size_x = RAY_GROUP) in
#define launch_id gl_GlobalInvocationID

// Each level leaves at most three children for later.
const uint STACK_SIZE = 3 * (TREE_MAX_LEVELS + 12) + 2;
// On the stack, below all and below an instance's nodes.
const uint FINISHED = TREE_NO_CHILD, LEAVE_INSTANCE = TREE_NO_CHILD - 1;

struct Ray {
    vec3 origin;
    vec3 direction;
    vec3 inverse;
};

Ray ray_of(vec3 origin, vec3 direction) {
    return Ray(origin, direction, 1.0 / mix(direction, vec3(1e-30), lessThan(abs(direction), vec3(1e-30))));
}

// Where a ray enters each child, with the child's place in the lowest bits, or all ones if it does not.
uvec4 entries_of(TreeNode node, Ray ray, float from, float to) {
    vec4 enters = vec4(from), leaves = vec4(to);
    [[unroll]] for (int axis = 0; axis < 3; axis++) {
        bool falls = ray.inverse[axis] < 0.0;
        enters = max(enters, ((falls ? node.high[axis] : node.low[axis]) - ray.origin[axis]) * ray.inverse[axis]);
        leaves = min(leaves, ((falls ? node.low[axis] : node.high[axis]) - ray.origin[axis]) * ray.inverse[axis]);
    }
    return mix(uvec4(~0u), floatBitsToUint(enters) & 0x7ffffffcu | uvec4(0, 1, 2, 3), lessThanEqual(enters, leaves * 1.000001));
}

uvec4 sorted(uvec4 keys) {
    keys = uvec4(min(keys.xz, keys.yw), max(keys.xz, keys.yw));
    keys = uvec4(min(keys.xz, keys.yw), max(keys.xz, keys.yw));
    return uvec4(keys.x, min(keys.y, keys.z), max(keys.y, keys.z), keys.w);
}

uint child_at(uvec4 children, uint entry) {
    uvec2 pair = (entry & 2u) != 0 ? children.zw : children.xy;
    return (entry & 1u) != 0 ? pair.y : pair.x;
}

// The weights of the second and third corner, the distance, and a number that is negative at the front. The distance is
// negative for a miss. Two triangles compute a shared edge from the same numbers, so no ray slips between them.
vec4 crossing_of(Ray ray, vec3 a, vec3 b, vec3 c) {
    a -= ray.origin, b -= ray.origin, c -= ray.origin;
    vec3 volumes = ray.direction * mat3(cross(b - c, b + c), cross(c - a, c + a), cross(a - b, a + b)), normal = cross(b - a, c - a);
    float sum = volumes.x + volumes.y + volumes.z, slack = abs(sum) * 1e-7, facing = dot(normal, ray.direction);
    bool is_inside = (min_component(volumes) >= -slack || max_component(volumes) <= slack) && sum != 0.0 && facing != 0.0;
    return vec4(saturate(volumes.yz / sum), is_inside ? dot(a, normal) / facing : -1.0, facing);
}

// For a shadow ray any hit will do, and `shadow` is dimmed on the way.
Hit traverse(vec3 origin, vec3 direction, float passed, float reach, uint mask, bool is_from_camera, uint seed, bool is_shadow, inout Shadow shadow) {
    Hit nearest = Hit(NO_INSTANCE, 0, vec2(0), reach);
    Ray ray = ray_of(origin, direction);
    TreeNodesPtr nodes = TreeNodesPtr(frame.trace.structure);
    TreeTrianglesPtr triangles = TreeTrianglesPtr(frame.trace.structure);
    Vec3sPtr positions = Vec3sPtr(frame.trace.structure);
    uint stack[STACK_SIZE], top = 1, child = 0, instance = NO_INSTANCE, flags = 0;
    float from = passed * PASSED_MARGIN;
    stack[0] = FINISHED;
    while (child != FINISHED) {
        while (child < TREE_LEAF) {
            TreeNode node = nodes.items[child];
            uvec4 entries = sorted(entries_of(node, ray, from, nearest.distance));
            [[unroll]] for (int later = 3; later > 0; later--) {
                if (entries[later] != ~0u) stack[top++] = child_at(node.children, entries[later]);
            }
            child = entries.x != ~0u ? child_at(node.children, entries.x) : stack[--top];
        }
        if (child == FINISHED) break;

        if (instance == NO_INSTANCE) {
            TreeInstance it = frame.trace.tree_instances.items[child & ~TREE_LEAF];
            if ((it.mask_and_flags & mask) != 0) {
                mat3 rows = mat3(it.to_object[0].xyz, it.to_object[1].xyz, it.to_object[2].xyz);
                ray = ray_of((origin - vec3(it.to_object[0].w, it.to_object[1].w, it.to_object[2].w)) * rows, direction * rows);
                nodes = it.nodes, triangles = it.triangles, positions = it.positions;
                instance = child & ~TREE_LEAF, flags = it.mask_and_flags;
                stack[top++] = LEAVE_INSTANCE;
                child = 0;
                continue;
            }
        } else if (child == LEAVE_INSTANCE) {
            ray = ray_of(origin, direction);
            nodes = TreeNodesPtr(frame.trace.structure);
            instance = NO_INSTANCE;
        } else {
            for (uint index = child & TREE_FIRST_MASK, last = index + (child >> TREE_COUNT_SHIFT & 7u); index <= last; index++) {
                uvec4 triangle = triangles.items[index];
                vec4 at = crossing_of(ray, positions.items[triangle.x], positions.items[triangle.y], positions.items[triangle.z]);
                if (!(at.z > from && at.z < nearest.distance) || (is_from_camera && at.w > 0.0 && (flags & TREE_DOUBLE_SIDED) == 0)) continue;
                Crossing it = Crossing(Hit(instance, triangle.w, at.xy, at.z), origin, direction, at.w < 0.0, (flags & TREE_MAY_BE_VAST) != 0);
                if (HAS_ANY_HIT && (flags & TREE_NEEDS_FILTER) != 0) {
                    if (!(is_shadow ? stops(it, shadow.transmittance, shadow.optical_depth) : accepts(it, passed, seed, is_from_camera))) continue;
                }
                nearest = it.hit;
            }
            if (is_shadow && nearest.instance != NO_INSTANCE) break;
        }
        child = stack[--top];
    }
    return nearest;
}

Hit find_nearest(vec3 origin, vec3 direction, float passed, float reach, uint mask, bool is_from_camera, uint seed) {
    Shadow unused;
    return traverse(origin, direction, passed, reach, mask, is_from_camera, seed, false, unused);
}

Shadow find_shadow(vec3 origin, vec3 direction, float reach) {
    Shadow shadow = Shadow(vec3(1), vec3(0), false);
    Hit hit = traverse(origin, direction, 0.0, reach, MASK_CASTS_SHADOWS, false, 0, true, shadow);
    shadow.has_arrived = hit.instance == NO_INSTANCE;
    return shadow;
}
