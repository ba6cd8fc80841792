// Meshes, materials, instances and lights as they lie in GPU memory.

SHARED const uint CLUSTER_TRIANGLES = 64;

// Neighbouring triangles that are culled together. Bounds are in object space.
SHARED struct Cluster {
    vec3 center;
    uint first_triangle;
    vec3 extent;
    uint triangle_count;
    vec3 cone_axis;
    float cone_cutoff; // 1 when the triangles face too many ways to be culled as one
};

// Clusters that are drawn where their own error is small enough, and that of the coarser ones which stand for them is
// not. An error counts where its box is nearest. Neighbours share both, so they change together and leave no crack.
// A mesh's runs are in the order of their coarser errors.
SHARED struct Run {
    vec3 center;
    float error; // in object space; below 0 at full detail
    vec3 extent;
    uint first_cluster;
    vec3 coarser_center;
    float coarser_error;
    vec3 coarser_extent;
    uint cluster_count;
    float least_error; // of this run and all after it
    uint padding[3];
};

// An instance's own thread goes through so many runs. More are shared among workgroups.
SHARED const uint FEW_RUNS = 16;

CONST_ARRAY_PTR(RunsPtr, Run, 16);
CONST_ARRAY_PTR(ClustersPtr, Cluster, 16);
CONST_ARRAY_PTR(TrianglesPtr, uvec3, 4);

// Drivers multiply the sides of boxes to build acceleration structures, which must not overflow.
SHARED const float FURTHEST_TRACED = 1e15;

// Stands for the normal of each triangle at the vertex. `pack_direction` never gives it.
SHARED const uint NO_NORMAL = 0x80008000;

// Heads a mesh's buffer. A stream that the mesh lacks is null.
SHARED struct GpuMesh {
    vec3 center;
    uint run_count;
    vec3 extent;
    uint corners; // 3, or 2 for lines and 1 for points, which repeat their last index
    Vec3sPtr positions;
    TrianglesPtr triangles; // every level of detail, the full one first
    ClustersPtr clusters;
    Vec3sPtr previous_positions; // a deformed mesh's in the last frame
    WordsPtr normals; // pack_direction, or NO_NORMAL
    WordsPtr tangents; // pack_tangent
    Vec2sPtr uvs; // the sets that it has, one after the other
    uint uv_sets; // a bit for each of those
    uint vertex_count;
    PairsPtr colors; // four 16-bit floats
    uint has_new_pattern; // whether morphs have changed its colours or coordinates since the last frame
    uint full_triangles; // how many the full level of detail has
    RunsPtr runs;
    uint has_levels; // whether any run is coarser than full detail
    uint has_ray_levels; // whether rays may meet a coarser level
    float cluster_reach; // how far a deformed mesh's triangles may lie outside their clusters' bounds; below 0 for anywhere
    // For a mesh that the host updates, the pools' `pattern_revision` at the last update of...
    uint moved_revision; // ...its positions; 0 for any other mesh
    uint pattern_revision; // ...its colours, coordinates or indices
    uint padding;
};

// MAP_COUNT, and a constant such as MAP_BASE_COLOR for each texture of `Material`.
#include "material_maps.glsl"

// In place of a set of coordinates: the point's place in the picture.
SHARED const uint UV_SET_PICTURE = 255;

SHARED struct GpuMap {
    vec4 linear; // the 2x2 part of the coordinates' transform, by columns
    vec2 offset;
    SampledId image;
    uint sampling; // a byte each: the set of coordinates, the sampler's slot, and the most taps that the shader takes
};

SHARED const uint SHADER_VALUES = 32;
SHARED const uint SHADER_TEXTURES = 8;

// What a material gives its shader's uniforms, in the order in which that declares them.
SHARED struct ShaderParameters {
    vec4 values[SHADER_VALUES];
    GpuMap maps[SHADER_TEXTURES];
};

CONST_PTR(ParametersPtr, ShaderParameters);

SHARED struct GpuMaterial {
    vec3 absorption; // per metre
    uint present_maps; // a bit for each MAP_ constant
    uvec2 id; // the material's id, low word first
    uint pattern_revision; // the pools' count of changes to how textures lie, at this material's last
    uint is_premultiplied; // whether the base colour's texture is
    ParametersPtr parameters;
    uint shader; // its number in the frame's program, or 0
    float reach; // how far that may move a vertex
    // The floats of `Material`, by their names there.
#include "material_factors.glsl"
    GpuMap maps[MAP_COUNT];
};

CONST_PTR(MeshPtr, GpuMesh);
CONST_PTR(MaterialPtr, GpuMaterial);

SHARED const uint PART_DOUBLE_SIDED = 1;
SHARED const uint PART_MASKED = 2;
SHARED const uint PART_BLENDED = 4;
SHARED const uint PART_TRANSMISSIVE = 8;
SHARED const uint PART_UNLIT = 16;
SHARED const uint PART_DEFORMED = 32;
SHARED const uint PART_LINES_OR_POINTS = 64;
SHARED const uint PART_CLOSED = 128;
SHARED const uint PART_LAYERED = 256; // its material has a layer over its base, such as a clearcoat
SHARED const uint PART_MANY_RUNS = 512;
SHARED const uint PART_RICH = 0x400; // it has a layer that only HAS_LAYERS compiles
SHARED const uint PART_THIN = 0x800; // light from behind it shows in front
SHARED const uint PART_DISPERSIVE = 0x1000;
// What its material's shader does:
SHARED const uint PART_SHADED = 0x2000; // describes the surface, or its response to light
SHARED const uint PART_RESPONDS = 0x4000; // the latter
SHARED const uint PART_ANIMATED = 0x8000; // either of them by the time
SHARED const uint PART_DISPLACED = 0x10000; // moves vertices
SHARED const uint PART_SWAYS = 0x20000; // does that by the time
SHARED const uint PART_READS_DEPTH = 0x40000;
SHARED const uint PART_FILTER = 0x80000; // reads the colour behind, and so is drawn after all else
SHARED const uint PART_UPDATED = 0x100000; // the host may update its mesh
SHARED const uint PART_UNCOMMON = 0x200000; // it is layered or transmissive, or shows a portal
const uint PART_TRANSLUCENT = PART_BLENDED | PART_TRANSMISSIVE;

// A mesh with a material: what instances share. The mesh is null once it has been destroyed.
SHARED struct GpuPart {
    MeshPtr mesh;
    MaterialPtr material;
    uint flags;
    uint padding;
};

SHARED const uint INSTANCE_VISIBLE = 1; // unset in an empty slot too
SHARED const uint INSTANCE_CASTS_SHADOWS = 2;
SHARED const uint INSTANCE_STATIC = 4;
const uint INSTANCE_NEW_PART = 8; // it got another mesh or material in `moved_in_frame`
SHARED const uint INSTANCE_HAS_VALUES = 16; // other than the defaults

// Of the low word of an id.
const uint SLOT_MASK = (1u << 24) - 1u;

SHARED const uint DEFAULT_LAYERS = 1;

// What culling reads of every instance, in one line of the cache.
SHARED struct GpuInstance {
    mat4x3 transform;
    uint part;
    uint flags;
    uint layers;
    uint moved_in_frame; // the last frame whose transform differed from the one before
};

// What is read only where an instance shows, and so has room to grow.
SHARED struct InstanceDetails {
    uvec2 id; // low word first
};

SHARED struct InstanceValues {
    vec4 tint;
    vec4 data[2];
    float emission;
};

SHARED const uint DECAL_SLABS = 256;

SHARED struct GpuDecal {
    mat4x3 transform; // from its box to its instance or the world, and once it is placed, back from the frame's origin
    vec4 strengths; // of colour, normal, roughness and emission
    MaterialPtr material;
    uvec2 instance; // the id of the one that it follows, or 0
    uint layers;
    float least_cosine;
    float opacity;
    uint only_instance; // the one slot that it shows on, plus 1, or 0
};

layout(buffer_reference, scalar, buffer_reference_align = 8) buffer DecalsPtr { GpuDecal items[]; };

// Along each axis, space is cut into slabs that repeat. A slab has a bit for each decal that reaches into it, and before
// those a bit for each of their words that is not 0.
SHARED struct DecalConstants {
    DecalsPtr placed;
    WordsPtr slabs;
    uint count;
    float slabs_per_metre;
};

ARRAY_PTR(InstanceValuesPtr, InstanceValues);
CONST_ARRAY_PTR(PartsPtr, GpuPart, 8);
CONST_ARRAY_PTR(InstancesPtr, GpuInstance, 16);
ARRAY_PTR(InstanceDetailsPtr, InstanceDetails);
ARRAY_PTR(TransformsPtr, mat4x3);

const uint LIGHT_POINT = 0, LIGHT_DIRECTIONAL = 1, LIGHT_SPOT = 2, LIGHT_AREA = 3;

SHARED struct GpuLight {
    vec3 position;
    float range; // nothing farther is lit; huge when there is no limit
    vec3 intensity; // colour times intensity
    uint kind;
    vec3 direction; // unit, the way that the light travels
    float fade; // 1 / radius^2 when the light fades out towards its range, and otherwise 0
    vec3 tangent; // unit and across `direction`
    uint casts_shadows;
    vec2 cone; // a spot light's strength is saturate(cosine * x + y)^2; (0, 1) for the others
    vec2 half_size;
    uint layers;
    float source_radius; // for a directional light, at a distance of 1
    uvec2 padding;
};

CONST_ARRAY_PTR(LightsPtr, GpuLight, 16);
