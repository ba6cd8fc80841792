//! The parts of glTF's JSON that Fra reads, once they keep to the [rules](super::rules): every index into one of
//! the document's lists is in range, and every number is finite. The types are the `gltf` crate's wherever those
//! can hold what Fra accepts.

use std::collections::BTreeMap;

pub(crate) use ::gltf::json::animation::Sampler as AnimationSampler;
pub(crate) use ::gltf::json::buffer::View as BufferView;
pub(crate) use ::gltf::json::extensions::scene::khr_lights_punctual::Light;
pub(crate) use ::gltf::json::texture::Sampler;
pub(crate) use ::gltf::json::{Accessor, Asset, Buffer, Image, Scene, Skin};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::material::{Material, Texture};
use crate::error::{Result, error};
use crate::import::model::storage::Text;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Document {
    pub asset: Asset,
    pub scene: Option<usize>,
    #[serde(default)]
    pub extensions_used: Vec<Text>,
    #[serde(default)]
    pub extensions_required: Vec<Text>,
    #[serde(default)]
    pub scenes: Vec<Entry<Scene>>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub buffers: Vec<Buffer>,
    #[serde(default)]
    pub buffer_views: Vec<Entry<BufferView>>,
    #[serde(default)]
    pub accessors: Vec<Entry<Accessor>>,
    #[serde(default)]
    pub meshes: Vec<Mesh>,
    #[serde(default)]
    pub materials: Vec<Material>,
    #[serde(default)]
    pub textures: Vec<Texture>,
    #[serde(default)]
    pub images: Vec<Image>,
    #[serde(default)]
    pub samplers: Vec<Sampler>,
    #[serde(default)]
    pub cameras: Vec<Camera>,
    #[serde(default)]
    pub skins: Vec<Entry<Skin>>,
    #[serde(default)]
    pub animations: Vec<Animation>,
    #[serde(default)]
    pub extensions: DocumentExtensions,
}

impl Document {
    /// The name of an entry, by the noun that messages call it.
    pub(crate) fn name_of(&self, noun: &str, index: usize) -> &str {
        let name = || match noun {
            "animation" => Some(self.animations.get(index)?.name.as_str()),
            "camera" => Some(self.cameras.get(index)?.name.as_str()),
            "image" => self.images.get(index)?.name.as_deref(),
            "light" => self.extensions.punctual.lights.get(index)?.get()?.name.as_deref(),
            "material" => Some(self.materials.get(index)?.name.as_str()),
            "mesh" => Some(self.meshes.get(index)?.name.as_str()),
            "node" => Some(self.nodes.get(index)?.name.as_str()),
            "skin" => self.skins.get(index)?.get()?.name.as_deref(),
            _ => None,
        };
        name().unwrap_or_default()
    }
}

/// An entry of a list whose type has required fields, so that the `{}` that stands for a faulty one is none.
pub(crate) struct Entry<T>(Option<Box<T>>);

impl<T> Entry<T> {
    pub(crate) fn get(&self) -> Option<&T> {
        self.0.as_deref()
    }

    pub(crate) fn sound(&self) -> Result<&T> {
        self.get().ok_or_else(|| error!(InvalidData, "it is faulty"))
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Entry<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|entry| Self(serde_json::from_str(entry.get()).ok()))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct DocumentExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Lights,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Variants,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Lights {
    pub lights: Vec<Entry<Light>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Variants {
    pub variants: Vec<Variant>,
}

#[derive(Deserialize)]
pub(crate) struct Variant {
    #[serde(default)]
    pub name: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Node {
    pub name: Text,
    pub children: Vec<u32>,
    pub mesh: Option<u32>,
    pub skin: Option<u32>,
    pub camera: Option<u32>,
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub matrix: Option<Box<[f32; 16]>>,
    pub weights: Option<Box<[f32]>>,
    pub extensions: Option<Box<NodeExtensions>>,
    pub extras: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
pub(crate) struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Option<NodeLight>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub(crate) struct NodeLight {
    pub light: usize,
}

#[derive(Deserialize)]
pub(crate) struct Instancing {
    #[serde(default)]
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub(crate) struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MeshoptView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: MeshoptMode,
    pub filter: Option<MeshoptFilter>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum MeshoptMode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum MeshoptFilter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

pub(crate) type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Mesh {
    pub name: Text,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<usize>,
    pub targets: Vec<Attributes>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Mappings,
}

#[derive(PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Draco {
    pub buffer_view: usize,
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Mappings {
    pub mappings: Vec<Mapping>,
}

#[derive(Deserialize)]
pub(crate) struct Mapping {
    pub material: usize,
    pub variants: Vec<usize>,
}

#[derive(Deserialize)]
pub(crate) struct Camera {
    #[serde(default)]
    pub name: Text,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub perspective: Option<Lens>,
    pub orthographic: Option<Lens>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Lens {
    pub aspect_ratio: Option<f32>,
    pub yfov: Option<f32>,
    pub xmag: f32,
    pub ymag: f32,
    pub znear: Option<f32>,
    pub zfar: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Animation {
    pub name: Text,
    pub channels: Vec<Entry<Channel>>,
    pub samplers: Vec<Entry<AnimationSampler>>,
}

#[derive(Deserialize)]
pub(crate) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub(crate) struct Target {
    pub node: Option<usize>,
    pub path: String,
    #[serde(default)]
    pub extensions: TargetExtensions,
}

#[derive(Default, Deserialize)]
pub(crate) struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub pointer: Option<AnimationPointer>,
}

#[derive(Deserialize)]
pub(crate) struct AnimationPointer {
    pub pointer: String,
}
