// Comes before every shader: the bindless table, pointers, and the marks that build.rs looks for.
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_spirv_intrinsics : require

// SignedZeroInfNanPreserve, without which a driver may drop the tests that keep NaNs out.
spirv_execution_mode(capabilities = [4466], 4461, 32);

// A struct or constant that Rust gets too, in `gpu::shaders`.
#define SHARED
// Opens the push constants, which Rust gets as a struct of this name.
#define PUSH(Name) layout(push_constant, scalar) uniform Name

// Declare a pointer to an array, `items`, or to one `value`. The name must end in Ptr.
#define ARRAY_PTR(Name, Item) layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Name { Item items[]; }
#define CONST_ARRAY_PTR(Name, Item, alignment) layout(buffer_reference, scalar, buffer_reference_align = alignment) readonly buffer Name { Item items[]; }
#define CONST_PTR(Name, Value) layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer Name { Value value; }
// Lavapipe runs a short branch even if no thread takes it, and then still loads from an address that all threads
// share. Such a load needs a pointer that is always valid, or a specialization constant as its guard.
#define IS_NULL(pointer) (uvec2(pointer) == uvec2(0))
// One that stands for several kinds of pointer. Only where there are 64-bit atomics does a shader use 64-bit integers.
#define Address uvec2

ARRAY_PTR(WordsPtr, uint);
ARRAY_PTR(FloatsPtr, float);
ARRAY_PTR(Vec2sPtr, vec2);
ARRAY_PTR(Vec3sPtr, vec3);
ARRAY_PTR(Vec4sPtr, vec4);
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer PairsPtr { uvec2 items[]; };

// Slots of the bindless table. 0 stands for none.
#define SampledId uint
#define StorageId uint

layout(set = 0, binding = 0) uniform texture2D textures[];
layout(set = 0, binding = 0) uniform utexture2D uint_textures[];
layout(set = 0, binding = 0) uniform texture2DArray array_textures[];
layout(set = 0, binding = 0) uniform textureCube cube_textures[];
layout(set = 0, binding = 0) uniform texture3D volume_textures[];
layout(set = 0, binding = 1, rgba16f) uniform image2D rgba16f_images[];
layout(set = 0, binding = 1, rgba16f) uniform image3D rgba16f_volumes[];
layout(set = 0, binding = 1, rgba32f) uniform image2D rgba32f_images[];
layout(set = 0, binding = 1, rgba8) uniform image2D rgba8_images[];
layout(set = 0, binding = 1, r32f) uniform image2D r32f_images[];
layout(set = 0, binding = 1, r32ui) uniform uimage2D r32ui_images[];
layout(set = 0, binding = 1, rg32ui) uniform uimage2D rg32ui_images[];
layout(set = 0, binding = 1, rgba32ui) uniform uimage2D rgba32ui_images[];
layout(set = 0, binding = 2) uniform sampler samplers[];
layout(set = 0, binding = 2) uniform samplerShadow compare_samplers[];

// The samplers after the 108 that materials use. All clamp, but the panorama's repeats across.
SHARED const uint SAMPLER_LINEAR = 108;
SHARED const uint SAMPLER_NEAREST = 109;
SHARED const uint SAMPLER_SHADOW = 110;
SHARED const uint SAMPLER_PANORAMA = 111;
SHARED const uint SAMPLER_ONE_LEVEL = 112; // linear within the nearest mip level
SHARED const uint SAMPLER_COUNT = 113;

#define LINEAR(id) sampler2D(textures[id], samplers[SAMPLER_LINEAR])

// Workgroups for `dispatch_pixels`, whose shape suits the device, and for `dispatch_items`.
#define PIXEL_GROUP layout(local_size_x_id = 4, local_size_y_id = 5) in
#define ITEM_GROUP layout(local_size_x = 64) in
SHARED const uint GROUPS_PER_ROW = 32768;
#define item_index() (gl_GlobalInvocationID.y * GROUPS_PER_ROW * 64 + gl_GlobalInvocationID.x)
