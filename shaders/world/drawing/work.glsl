// The lists through which culling hands work to the rasterizers, and the push constants of them all.
//
// Instances that survive culling put their clusters on the list of candidates, large ones by way of spans of
// their runs, which borrow the bins' memory. Candidates that survive
// go into a bin: one for each state of the graphics pipeline, and one for the compute rasterizer. A
// triangle's id is its candidate's index with its place in the cluster, plus 1.
#include "world/drawing/viewpoint.glsl"
#include "world/surface.glsl"

// A list's length, after the arguments of the dispatch that works through it.
SHARED struct Queue {
    uvec3 groups;
    uint count;
};

SHARED struct DrawArguments {
    uint vertex_count;
    uint instance_count;
    uint first_vertex;
    uint first_instance;
};

// Each hardware bin fills from both ends, and is two instanced draws. At the back are clusters that
// are at most half full, or in the last bin, points.
SHARED const uint BIN_ONE_SIDED = 0;
SHARED const uint BIN_TWO_SIDED = 1;
SHARED const uint BIN_CUT_OUT = 2;
SHARED const uint BIN_LINES_AND_POINTS = 3;
SHARED const uint BIN_COMPUTE = 4;
SHARED const uint DRAW_COUNT = 8;
// A draw's first vertex is its own index times this, which tells the vertex shader its bin.
SHARED const uint DRAW_VERTEX_STRIDE = 256;

SHARED struct Counters {
    Queue instances;
    Queue spans;
    Queue candidates;
    Queue compute_clusters;
    Queue large_triangles;
    DrawArguments draws[DRAW_COUNT];
};

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer CountersPtr { Counters value; };

SHARED const uint LARGE_TRIANGLE_CAPACITY = 2097152;

// What is being drawn, as specialization constant 0.
SHARED const uint TARGET_CAMERA = 0;
SHARED const uint TARGET_SHADOW = 1;
SHARED const uint TARGET_LAYERS = 2;
layout(constant_id = 0) const uint TARGET = 0;

PUSH(RasterPush) {
    ViewpointsPtr viewpoints;
    CountersPtr counters;
    CountersPtr late_counters; // in the early phase, which leaves what it thinks hidden to the late one
    PairsPtr candidates; // the instance's slot with the view above it, and the cluster
    WordsPtr bins;
    WordsPtr late_instances;
    PairsPtr large_triangles;
    PairsPtr target_buffer;
    ViewpointsPtr pyramid_viewpoint;
    SampledId pyramid; // 0 for no occlusion culling
    StorageId target_image;
    vec2 target_size;
    uint viewpoint_count;
    uint capacity; // of each bin, and of each phase's candidates
    uint first_candidate; // 0, or in the late phase, `capacity`
    uint frustum_culling;
    float compute_pixels; // clusters up to this wide go to the compute rasterizer
    SampledId opaque_depth;
    uint layer_capacity;
    uint needed_flags; // a part is drawn if it has any of these, or they are 0...
    uint refused_flags; // ...and none of these
} push;

// The most workgroups that a dispatch is sure to take each way.
const uint MAX_GROUPS = 65535;

// Reads a count that other threads are adding to.
#define PEEK(count) atomicLoad(count, gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed)

// Takes `amount` places in a queue that has a thread for each. Its shader loops over what one row of groups leaves.
#define RESERVE_THREADS(first, queue, amount) { \
    first = atomicAdd(queue.count, amount); \
    uint before = (first + 63) / 64, after = (first + amount + 63) / 64; \
    if (after > before && before < MAX_GROUPS) atomicMax(queue.groups.x, min(after, MAX_GROUPS)); \
}

// A queue with a workgroup for each place is dispatched in rows. With no loop, compilers can see that a group's
// threads share the item and load it once, where lavapipe would gather each word for each thread.
const uint QUEUE_ROW = 1024;

#define RESERVE_GROUPS(first, queue, amount) { \
    first = atomicAdd(queue.count, amount); \
    uint before = (first + QUEUE_ROW - 1) / QUEUE_ROW, after = (first + amount + QUEUE_ROW - 1) / QUEUE_ROW; \
    if (first < QUEUE_ROW) atomicMax(queue.groups.x, min(first + amount, QUEUE_ROW)); \
    if (after > before) atomicMax(queue.groups.y, min(after, MAX_GROUPS)); \
}

// The item is clamped too, since lavapipe may follow shared pointers in a branch that no thread takes.
#define WITH_GROUP_ITEM(function, count) { \
    uint item = gl_WorkGroupID.y * QUEUE_ROW + gl_WorkGroupID.x, end = count; \
    if (item < end) function(min(item, end - 1)); \
}

struct Candidate {
    uint instance;
    uint viewpoint;
    GpuPart part;
    Cluster cluster;
};

Candidate load_candidate(uint index) {
    uvec2 entry = push.candidates.items[index];
    GpuPart part = part_of(entry.x & 0xffffffu);
    return Candidate(entry.x & 0xffffffu, entry.x >> 24, part, part.mesh.value.clusters.items[entry.y]);
}

uint triangle_id(uint candidate, uint place) {
    return candidate * CLUSTER_TRIANGLES + place + 1;
}

// In a shadow map, a surface blocks light from behind too. Only a closed mesh, lit from infinitely far
// away, is sure to have a front face before each back one.
bool has_back_faces(GpuPart part, Viewpoint viewpoint) {
    if (TARGET != TARGET_SHADOW) return (part.flags & PART_DOUBLE_SIDED) != 0;
    return viewpoint.orthographic == 0 || (part.flags & (PART_CLOSED | PART_MASKED | PART_BLENDED)) != PART_CLOSED;
}

// Blended surfaces cast shadows where they are more than half opaque, and are no layer where they are clear.
bool needs_alpha_test(GpuPart part) {
    if (TARGET == TARGET_LAYERS && (part.flags & PART_MASKED) == 0) {
        bool may_be_clear = has_map(part.material, MAP_BASE_COLOR) || !IS_NULL(part.mesh.value.colors) || part.material.value.base_color.a == 0.0;
        return may_be_clear && (part.flags & PART_BLENDED) != 0;
    }
    return (part.flags & (TARGET == TARGET_CAMERA ? PART_MASKED : PART_MASKED | PART_BLENDED)) != 0;
}

// Whether a fragment lies behind the view's clip plane.
bool is_clipped(ivec2 pixel, float depth) {
    return TARGET != TARGET_SHADOW && has_clip_plane() && height_above(frame.clip_plane, position_at(pixel, depth)) < 0.0;
}

// A cut-out is a shape, as it is for rays. Its texture is read at its finest, since an average would fall on one
// side of the cutoff everywhere, and the leaves of a distant tree would vanish or close up.
bool fails_alpha_test(GpuPart part, uint instance, uint triangle, vec3 weights) {
    float cutoff = (part.flags & PART_MASKED) != 0 ? part.material.value.alpha_cutoff : 0.5;
    return alpha_at(part, exact_point(instance, triangle, weights.yz)) < cutoff;
}

// A position in clip space, to the same bit in every shader, so that no crack opens between triangles.
vec4 project(Viewpoint viewpoint, vec3 position) {
    precise vec3 offset = position - viewpoint.origin;
    precise vec4 clip = fma(viewpoint.to_clip[0], offset.xxxx, fma(viewpoint.to_clip[1], offset.yyyy, fma(viewpoint.to_clip[2], offset.zzzz, viewpoint.to_clip[3])));
    return clip;
}

// How far a triangle is moved in a view. A vast one backs away from a light by as much as clipping may misplace it,
// or it would shadow itself.
vec3 retreat_of(Viewpoint viewpoint, mat3 corners) {
    if (TARGET != TARGET_SHADOW || !is_vast(corners)) return vec3(0);
    vec4 plane = plane_of(corners);
    float side = viewpoint.orthographic != 0 ? dot(plane.xyz, viewpoint.forward) : -height_above(plane, viewpoint.origin);
    return plane.xyz * (sign(side) * ROUNDING * max_component(magnitude_of(corners)));
}

// A vertex's place in its view, rounded to 1/256 pixel as graphics hardware does. False when it lies
// behind the near plane or too far aside for that.
bool snap(Viewpoint viewpoint, vec4 clip, out vec2 point) {
    precise vec2 exact = fma(clip.xy / clip.w, viewpoint.size * 128.0, viewpoint.size * 128.0);
    point = roundEven(exact) / 256.0;
    return clip.w > 0.0 && clip.z <= clip.w && max(abs(point.x), abs(point.y)) < 32768.0;
}
