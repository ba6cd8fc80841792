//! The parts of glTF's JSON that Fra reads. Everything else is skipped without being stored.

mod material;
mod values;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

pub(super) use self::material::*;
pub(super) use self::values::*;
use crate::assets::model::storage::Text;
use crate::limits::{MAX_JOINTS, MAX_MORPH_TARGETS, MAX_NODES};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    pub asset: Asset,
    pub scene: Option<Index>,
    #[serde(default)]
    pub extensions_used: List<Text>,
    #[serde(default)]
    pub extensions_required: List<Text>,
    #[serde(default)]
    pub scenes: List<Scene>,
    #[serde(default)]
    pub nodes: List<Node, MAX_NODES>,
    #[serde(default)]
    pub buffers: List<Buffer>,
    #[serde(default)]
    pub buffer_views: List<BufferView, MAX_NODES>,
    #[serde(default)]
    pub accessors: List<Accessor, MAX_NODES>,
    #[serde(default)]
    pub meshes: List<Mesh>,
    #[serde(default)]
    pub materials: List<Material>,
    #[serde(default)]
    pub textures: List<Texture>,
    #[serde(default)]
    pub images: List<Image>,
    #[serde(default)]
    pub samplers: List<Sampler>,
    #[serde(default)]
    pub cameras: List<Camera>,
    #[serde(default)]
    pub skins: List<Skin>,
    #[serde(default)]
    pub animations: List<Animation>,
    #[serde(default)]
    pub extensions: DocumentExtensions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Asset {
    pub version: String,
    pub min_version: Option<String>,
    pub generator: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct DocumentExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Lights,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Variants,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Lights {
    pub lights: List<Light>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Variants {
    pub variants: List<Variant>,
}

#[derive(Deserialize)]
pub(super) struct Variant {
    #[serde(default)]
    pub name: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: List<Index, MAX_NODES>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Text,
    pub children: List<Index, MAX_NODES>,
    pub mesh: Option<Index>,
    pub skin: Option<Index>,
    pub camera: Option<Index>,
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub matrix: Option<Box<[f32; 16]>>,
    pub weights: Option<Box<List<f32, MAX_MORPH_TARGETS>>>,
    pub extensions: Option<Box<NodeExtensions>>,
    pub extras: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Option<NodeLight>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub(super) struct NodeLight {
    pub light: Index,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    #[serde(default)]
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub(super) struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub uri: Option<String>,
    pub byte_length: Count,
    #[serde(default)]
    pub extensions: MeshoptExtensions<MeshoptBuffer>,
}

/// The two extensions differ only in what the data may hold.
#[derive(Deserialize)]
pub(super) struct MeshoptExtensions<T> {
    #[serde(rename = "KHR_meshopt_compression")]
    khronos: Option<Box<T>>,
    #[serde(rename = "EXT_meshopt_compression")]
    vendor: Option<Box<T>>,
}

impl<T> Default for MeshoptExtensions<T> {
    fn default() -> Self {
        Self { khronos: None, vendor: None }
    }
}

impl<T> MeshoptExtensions<T> {
    pub(super) fn meshopt(&self) -> Option<&T> {
        self.khronos.as_deref().or(self.vendor.as_deref())
    }
}

#[derive(Deserialize)]
pub(super) struct MeshoptBuffer {
    #[serde(default)]
    pub fallback: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub buffer: Index,
    #[serde(default)]
    pub byte_offset: Count,
    pub byte_length: Count,
    #[serde(default)]
    pub byte_stride: Count,
    #[serde(default)]
    pub extensions: MeshoptExtensions<MeshoptView>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MeshoptView {
    pub buffer: Index,
    #[serde(default)]
    pub byte_offset: Count,
    pub byte_length: Count,
    pub byte_stride: Count,
    pub count: Count,
    pub mode: MeshoptMode,
    pub filter: Option<MeshoptFilter>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum MeshoptMode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum MeshoptFilter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<Index>,
    #[serde(default)]
    pub byte_offset: Count,
    pub component_type: Count,
    #[serde(default)]
    pub normalized: bool,
    pub count: Count,
    #[serde(rename = "type")]
    pub shape: Shape,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Shape {
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: Count,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub buffer_view: Index,
    #[serde(default)]
    pub byte_offset: Count,
    #[serde(default)]
    pub component_type: Count,
}

pub(super) type Attributes = BTreeMap<String, Index>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub name: Text,
    pub primitives: List<Primitive>,
    pub weights: List<f32, MAX_MORPH_TARGETS>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Index>,
    pub material: Option<Index>,
    pub mode: Option<Count>,
    pub targets: List<Attributes, MAX_MORPH_TARGETS>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Mappings,
}

#[derive(PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: Index,
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mappings {
    pub mappings: List<Mapping>,
}

#[derive(Deserialize)]
pub(super) struct Mapping {
    pub material: Index,
    pub variants: List<Index>,
}

#[derive(Deserialize)]
pub(super) struct Camera {
    #[serde(default)]
    pub name: Text,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub perspective: Option<Lens>,
    pub orthographic: Option<Lens>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Lens {
    pub aspect_ratio: Option<f32>,
    pub yfov: f32,
    pub xmag: f32,
    pub ymag: f32,
    pub znear: f32,
    pub zfar: Option<f32>,
}

#[derive(Deserialize)]
pub(super) struct Light {
    #[serde(default)]
    pub name: Text,
    #[serde(rename = "type")]
    pub kind: String,
    pub color: Option<[f32; 3]>,
    pub intensity: Option<f32>,
    pub range: Option<f32>,
    #[serde(default)]
    pub spot: Spot,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Spot {
    pub inner_cone_angle: Option<f32>,
    pub outer_cone_angle: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    pub name: Text,
    pub joints: List<Index, MAX_JOINTS>,
    pub inverse_bind_matrices: Option<Index>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub name: Text,
    pub channels: List<Channel>,
    pub samplers: List<AnimationSampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: Index,
    pub target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub node: Option<Index>,
    pub path: String,
}

#[derive(Deserialize)]
pub(super) struct AnimationSampler {
    pub input: Index,
    pub output: Index,
    pub interpolation: Option<String>,
}
