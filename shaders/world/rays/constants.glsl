// What shaders that trace know of the scene beyond the rasterizer's view, and their settings.
#include "world/cache/constants.glsl"
#include "world/rays/trees/nodes.glsl"

CONST_ARRAY_PTR(WeightGroupsPtr, vec4, 16);

// Weights to choose among, in groups of four under their sums. The levels lie from the root down.
SHARED struct WeightTree {
    WeightGroupsPtr groups;
    uint count;
    uint first_leaf; // in floats
};

SHARED const uint RAY_LEVELS = 2;
// Such a level starts at a multiple of so many of its mesh's triangles.
SHARED const uint RAY_LEVEL_ALIGNMENT = 64;

// A coarser shape of a mesh, for rays to meet where it is far from every camera.
SHARED struct TracedLevel {
    Address structure; // 0 for none
    TreeTrianglesPtr leaves;
    float error; // in object space
    uint first_triangle;
};

// By the same index as the scene's parts.
SHARED struct TracedPart {
    Address structure; // the driver's, or the nodes of Fra's own tree; 0 when it is not traced
    TreeTrianglesPtr leaves; // of such a tree
    WeightTree areas; // of its triangles in object space, if it emits
    float emission; // the luminance of its material's factor
    uint double_sided;
    float longest_edge; // or more, in object space
    uint padding;
    TracedLevel levels[RAY_LEVELS];
};

// Of the light tree. Node i has children 2i + 1 and 2i + 2, which halve its lights.
SHARED struct LightNode {
    vec3 center;
    float strength;
    vec3 extent;
    float range; // the longest of its lights'
};

CONST_ARRAY_PTR(TracedPartsPtr, TracedPart, 16);
CONST_ARRAY_PTR(LightNodesPtr, LightNode, 16);

SHARED struct TraceConstants {
    Address structure; // as in `TracedPart`
    TreeInstancesPtr tree_instances;
    CacheConstants cache;
    TracedPartsPtr parts;
    WeightTree emitters; // by instance slot
    WeightTree environment; // by cell of the panorama, in Morton order
    // Each count of lights includes those before it. The rest are in the tree.
    LightsPtr lights;
    LightNodesPtr light_nodes;
    uint key_shadows; // at most two
    uint key_lights; // shaded without noise wherever the camera sees
    uint punctual_lights;
    uint listed_lights; // weighed one by one at every surface
    uint gi_samples;
    uint bounces;
    uint specular_bounces;
    uint shadow_ray_depth;
    uint gi_shadows;
    uint reflections_in_refraction;
    uint still_frames; // 0 unless frames are accumulated
    uint has_glow; // whether any surface is emissive or unlit
    uvec2 site_size; // see sites.glsl
    uint step; // counts the view's frames since its last cut
    uint shown_light; // a `ShownLight`
    vec3 eyes_center; // of a ball that holds every camera
    float eyes_radius;
    float level_error; // that a `TracedLevel` may have, for each metre from there
    uint padding;
};
