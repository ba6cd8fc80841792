//! A loaded glTF file.

use std::fmt;
use std::ops::Deref;
use std::path::Path;
use std::sync::{Arc, OnceLock, Weak};

use glam::Vec3;
use parking_lot::Mutex;

use super::uploaded::Uploads;
use crate::animation::Track;
use crate::error::{Result, error};
use crate::import::gltf;
use crate::import::model::ModelData;
use crate::import::model::node::Node;
use crate::import::model::options::LoadOptions;
use crate::import::model::parts::{Clip, ModelCamera, ModelLight, ModelMesh, Skin};
use crate::names::NameIndex;

/// A loaded glTF file. It needs no engine until it is uploaded or placed.
///
/// Nodes, meshes, materials, skins, clips and buffers have the indices that they have in the file.
/// Clones refer to the same model, and any thread may call it.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Loaded>);

/// The file's data, with what is made of it when it is first needed.
pub(crate) struct Loaded {
    data: ModelData,
    pub(super) bounds: OnceLock<Option<(Vec3, Vec3)>>,
    pub(super) names: NameIndices,
    pub(super) uploads: Uploads,
    /// Other models' clips as this one plays them, by that model and the clip. Their tracks go by nodes.
    pub(super) borrowed: Mutex<Vec<BorrowedClip>>,
}

type BorrowedClip = (Weak<Loaded>, usize, Arc<[Track]>);

#[derive(Default)]
pub(super) struct NameIndices {
    pub nodes: OnceLock<NameIndex>,
    pub cameras: OnceLock<NameIndex>,
    pub clips: OnceLock<NameIndex>,
}

impl Deref for Loaded {
    type Target = ModelData;

    fn deref(&self) -> &ModelData {
        &self.data
    }
}

impl Model {
    fn new(data: ModelData) -> Self {
        Self(Arc::new(Loaded {
            data,
            bounds: OnceLock::new(),
            names: NameIndices::default(),
            uploads: Uploads::default(),
            borrowed: Mutex::default(),
        }))
    }

    /// Reads a .gltf or .glb file and the files that it refers to. All but the images' pixels is
    /// decoded and checked, so what loads can be drawn.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        gltf::import_file(path.as_ref(), options).map(Self::new)
    }

    /// As [`Model::load`], from the bytes of such a file. `name` stands for it in messages.
    pub fn from_memory(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self> {
        gltf::import_memory(name, bytes, options).map(Self::new)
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

    /// The names of its `KHR_materials_variants`.
    pub fn variant_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.variants.iter().map(|name| name.as_str())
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
