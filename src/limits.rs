//! The largest inputs that Fra takes. Anything larger is refused before it is allocated.

/// Instances in one scene.
pub const MAX_INSTANCES: usize = 8 << 20;
/// The highest `max_lights` of a renderer.
pub const MAX_LIGHTS: u32 = 16_384;
/// The highest `bounces` of a renderer, which stands for no limit.
pub const MAX_BOUNCES: u32 = 1024;
/// Width or height of a render target, in pixels.
pub const MAX_TARGET_SIZE: u32 = 16_384;
/// Width or height of a texture or an environment map, in texels.
pub const MAX_TEXTURE_SIZE: u32 = 16_384;
/// Texels of an environment map: 16,384 by 8,192.
pub const MAX_ENVIRONMENT_TEXELS: usize = 128 << 20;
/// Textures alive in one engine.
pub const MAX_TEXTURES: usize = 32_768;
/// Vertices in one mesh.
pub const MAX_MESH_VERTICES: usize = 64 << 20;
/// Triangles in one mesh.
pub const MAX_MESH_TRIANGLES: usize = 64 << 20;
/// Levels of detail of one mesh, the full one included.
pub const MAX_MESH_LODS: usize = 8;
/// Sets of texture coordinates of one mesh.
pub const MAX_UV_SETS: usize = 16;
/// Joints of one skinned instance.
pub const MAX_JOINTS: usize = 65_536;
/// Morph targets of one mesh.
pub const MAX_MORPH_TARGETS: usize = 1024;
/// Bytes of a model's file, of each file that it refers to, and of a picture's file.
pub const MAX_FILE_BYTES: u64 = 4 << 30;
/// The default of [`LoadOptions::max_bytes`](crate::LoadOptions::max_bytes).
pub const DEFAULT_MODEL_BYTES: u64 = 16 << 30;
/// Elements of one glTF accessor.
pub const MAX_ACCESSOR_COUNT: usize = 3 * MAX_MESH_TRIANGLES;
/// Entries of a model's list of nodes, accessors or buffer views.
pub const MAX_NODES: usize = 8 << 20;
/// Entries of any other list of a model, such as its meshes or its materials.
pub const MAX_MODEL_PARTS: usize = 1 << 20;
/// Nodes from a root of a model to its furthest descendant.
pub const MAX_NODE_DEPTH: usize = 4096;
/// Bytes of joints, weights and morph targets in one mesh, at 24 for four joints and 36 for a target's vertex.
/// If any target changes colours, that takes 16 more, and if any changes texture coordinates, 8 more for each set.
pub const MAX_MESH_BYTES: usize = 1 << 30;
/// Billboards, lines, rectangles, batches and bytes of text in one frame's draw list.
pub const MAX_DRAW_ITEMS: usize = 2 << 20;
/// Indices of the overlay's triangles in one frame, and their vertices too.
pub const MAX_DRAW_INDICES: usize = 8 << 20;
/// The size of text, in pixels.
pub const MAX_FONT_SIZE: f32 = 4096.0;
/// Picks of one renderer that have been requested and not yet polled.
pub const MAX_PICKS: usize = 4096;
/// Custom stages of one renderer.
pub const MAX_CUSTOM_STAGES: usize = 64;
/// Inputs of one custom stage.
pub const MAX_STAGE_INPUTS: usize = 16;
/// Bytes of a custom stage's push constants.
pub const MAX_PUSH_CONSTANT_BYTES: usize = 128;
/// Bytes of a custom stage's SPIR-V.
pub const MAX_SHADER_BYTES: usize = 4 << 20;
/// Views of one renderer, the main one included.
pub const MAX_VIEWS: usize = 256;
/// The bytes of a shader's GLSL.
pub const MAX_SOURCE_BYTES: usize = 256 << 10;
/// The instructions of a custom stage's shader, with its calls inlined.
pub const MAX_STAGE_INSTRUCTIONS: u64 = 250_000;
/// The same for a material's shader, which many pipelines have.
pub const MAX_MATERIAL_INSTRUCTIONS: u64 = 20_000;
/// The bytes of a buffer that a custom stage reads.
pub const MAX_STAGE_BUFFER_BYTES: usize = 64 << 20;
/// Material shaders in an engine.
pub const MAX_SHADERS: usize = 1024;
/// Decals of a renderer.
pub const MAX_DECALS: usize = 16_384;
/// The layers of an array texture, or the depth of a volume.
pub const MAX_TEXTURE_DEPTH: u32 = 2048;
/// Emitters of a renderer.
pub const MAX_EMITTERS: usize = 4096;
/// Particles of a renderer. Past that, its later emitters lose their oldest.
pub const MAX_PARTICLES: u32 = 16 << 20;
/// Keys of an emitter's curve.
pub const MAX_PARTICLE_KEYS: usize = 16;
/// Fog volumes of a renderer.
pub const MAX_FOG_VOLUMES: usize = 256;
/// The entries along each side of a colour table.
pub const MAX_COLOR_TABLE_SIZE: u32 = 256;
/// The bytes of a paragraph's text.
pub const MAX_PARAGRAPH_BYTES: usize = 64 << 10;
/// Layers of animation on one placement.
pub const MAX_ANIMATION_LAYERS: usize = 1024;
/// Clips in one layer's blend space.
pub const MAX_BLEND_POINTS: usize = 64;
