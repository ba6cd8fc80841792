//! Loaded glTF files, and their placements in scenes.

mod bounds;
mod facts;
mod finding;
pub(crate) mod node;
pub(crate) mod options;
pub(crate) mod parts;
pub(crate) mod placement;
pub(crate) mod storage;
mod upload;
pub(crate) mod warnings;
pub(crate) mod workers;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

use self::finding::NameIndices;
use self::node::{Node, Tree};
use self::options::LoadOptions;
use self::parts::{Clip, ImageSource, MaterialSource, ModelCamera, ModelLight, ModelMesh, Skin};
use self::storage::{Bytes, Text};
use self::upload::Uploads;
use self::warnings::Warnings;
use super::gltf;
use crate::animation::Rig;
use crate::error::{Result, error};

pub(crate) mod api {
    pub use super::Model;
    pub use super::facts::ModelFacts;
    pub use super::node::Node;
    pub use super::options::{LoadOptions, ReadFile};
    pub use super::parts::{Clip, ModelCamera, ModelLight, ModelMesh, Primitive, Skin};
    pub use super::placement::Placement;
    pub use super::upload::{ModelAssets, PrimitiveIds};
}

/// A loaded glTF file. It needs no engine until it is uploaded or placed.
///
/// Nodes, meshes, materials, skins, clips and buffers have the indices that they have in the file.
/// Clones refer to the same model, and any thread may call it.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<ModelData>);

pub(crate) struct ModelData {
    pub name: Text,
    pub json: Bytes,
    pub is_repaired: bool,
    pub buffers: Vec<Bytes>,
    pub generator: Option<Text>,
    pub extensions_used: Vec<Text>,
    pub extensions_required: Vec<Text>,
    pub scene: Option<usize>,
    pub tree: Tree,
    pub meshes: Vec<ModelMesh>,
    pub materials: Vec<MaterialSource>,
    pub images: Vec<Option<ImageSource>>,
    pub cameras: Vec<ModelCamera>,
    pub lights: Vec<ModelLight>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
    pub rig: Rig,
    pub threads: workers::Threads,
    pub warnings: Warnings,
    pub bounds: OnceLock<Option<(Vec3, Vec3)>>,
    pub names: NameIndices,
    pub uploads: Uploads,
}

impl Model {
    /// Reads a .gltf or .glb file and the files that it refers to. All but the images' pixels is
    /// decoded and checked, so what loads can be drawn.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        gltf::import_file(path.as_ref(), options).map(|data| Self(Arc::new(data)))
    }

    /// As [`Model::load`], from the bytes of such a file. `name` stands for it in messages.
    pub fn from_memory(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self> {
        gltf::import_memory(name, bytes, options).map(|data| Self(Arc::new(data)))
    }

    /// The path or name that it was loaded by.
    pub fn name(&self) -> &str {
        self.0.name.as_str()
    }

    /// The file's JSON as the loader understood it: strict, in UTF-8, without a byte order mark or padding, and
    /// with its faults repaired or removed. In the fields that Fra reads, every value has its right type and every
    /// index is in range. A list's entry that could not be used is `{}`.
    pub fn json(&self) -> &str {
        str::from_utf8(&self.0.json).expect("checked on import")
    }

    /// Whether [`Model::json`] lacks or replaces faulty values of the file. [`Model::warnings`] names them.
    pub fn is_repaired(&self) -> bool {
        self.0.is_repaired
    }

    /// The bytes of each buffer as the file has them, still compressed. A meshopt fallback buffer
    /// without data is empty.
    pub fn buffers(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.0.buffers.iter().map(|buffer| &**buffer)
    }

    /// The index of the scene that is shown, if the file has scenes.
    pub fn scene(&self) -> Option<usize> {
        self.0.scene
    }

    /// Every node of the file, also those outside the scene.
    pub fn nodes(&self) -> &[Node] {
        &self.0.tree.nodes
    }

    /// The scene's nodes that have no parent.
    pub fn roots(&self) -> impl Iterator<Item = usize> {
        self.0.tree.siblings(0..self.0.tree.scene_len)
    }

    /// The children of a node, and none for a node that does not exist.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        self.0.tree.siblings(self.nodes().get(node).map_or(0..0, |node| node.rank + 1..node.end))
    }

    /// Every mesh of the file.
    pub fn meshes(&self) -> &[ModelMesh] {
        &self.0.meshes
    }

    /// The name of each material of the file, which is empty if it has none.
    pub fn material_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.materials.iter().map(|material| material.name.as_str())
    }

    /// The scene's cameras at rest, in the order of the file's cameras.
    pub fn cameras(&self) -> &[ModelCamera] {
        &self.0.cameras
    }

    /// The scene's punctual and area lights at rest, in the order of their nodes.
    pub fn lights(&self) -> &[ModelLight] {
        &self.0.lights
    }

    /// Every skin of the file.
    pub fn skins(&self) -> &[Skin] {
        &self.0.skins
    }

    /// Every animation of the file.
    pub fn clips(&self) -> &[Clip] {
        &self.0.clips
    }

    /// What was left out or replaced while loading and uploading. The log has the same messages.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings.list().iter().map(|text| text.as_str().to_owned()).collect()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Model").field(&self.name()).finish()
    }
}

/// The entry that a host asks for by its index.
#[inline]
pub(crate) fn entry<'a, T>(kind: &str, list: &'a [T], index: usize) -> Result<&'a T> {
    list.get(index).ok_or_else(|| error!(InvalidArgument, "{kind} is {index}, and there are only {}", list.len()))
}
