//! A model as its file describes it.

pub(crate) mod node;
pub(crate) mod options;
pub(crate) mod parts;
pub(crate) mod pointer;
pub(crate) mod shading;
pub(crate) mod storage;
pub(crate) mod warnings;

use self::node::Tree;
use self::parts::{Clip, ImageSource, LookSource, MaterialSource, ModelCamera, ModelLight, ModelMesh, Skin};
use self::pointer::Pointer;
use self::shading::ShaderSource;
use self::storage::{Bytes, Text};
use self::warnings::Warnings;
use super::workers;
use crate::animation::Rig;

pub(crate) struct ModelData {
    pub name: Text,
    /// None for a model from memory.
    pub path: Option<std::path::PathBuf>,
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
    pub shaders: Vec<ShaderSource>,
    pub variants: Vec<Text>,
    /// The one that it was loaded with.
    pub variant: Option<usize>,
    pub images: Vec<Option<ImageSource>>,
    pub cameras: Vec<ModelCamera>,
    pub lights: Vec<ModelLight>,
    pub look: LookSource,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
    pub rig: Rig,
    /// Each with its place in the rig. Those of one material lie together.
    pub pointers: Vec<(usize, Pointer)>,
    pub threads: workers::Threads,
    pub warnings: Warnings,
}
