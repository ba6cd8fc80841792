//! What a level is made of: its nodes, materials and skins, and the files that they come from.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::channel::ClipNodes;
use super::component::{Components, Fields};
use super::{Lamp, Source, Surface, Transform};

/// Its index in the level's tree. It holds for as long as undo can bring the node back. The scene's own nodes have their index in its file.
pub type NodeId = usize;
/// A node's number for scripts. Unlike its id, it is never given to another.
pub type Serial = usize;
/// A material of the level.
pub type MaterialIndex = usize;

/// All that can change about a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub name: String,
    /// Empty for none.
    pub group: String,
    pub parent: Option<NodeId>,
    pub transform: Transform,
    pub lamp: Option<Lamp>,
    pub components: Components,
    /// Those that have been set, over its file's.
    pub extras: Option<Arc<Fields>>,
    /// One for each primitive of its mesh.
    pub materials: Vec<MaterialIndex>,
    /// False once it is deleted, and for the nodes of a file's other scenes.
    pub present: bool,
    /// Only scripts and the console change it. It hides the children too.
    pub visible: bool,
    /// For scripts only, and not saved. The player passes through the children too.
    pub solid: bool,
}

impl Node {
    pub fn new(name: impl Into<String>, transform: Transform) -> Self {
        let (name, group) = (name.into(), String::new());
        let (parent, lamp, components, extras, materials) = Default::default();
        Self {
            name,
            group,
            parent,
            transform,
            lamp,
            components,
            extras,
            materials,
            present: true,
            visible: true,
            solid: true,
        }
    }
}

/// A node or a material of one of the level's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub part: usize,
    pub index: usize,
}

/// All that is fixed about a node.
#[derive(Clone, Default)]
pub struct Links {
    pub serial: Serial,
    /// The node that it is, or is a copy of. New lights have none.
    pub origin: Option<Origin>,
    /// Of the origin's file.
    pub mesh: Option<usize>,
    pub is_camera: bool,
    pub(super) skin: Option<usize>,
    /// The skins that it is a joint of.
    pub(super) joint_of: Vec<usize>,
    /// The part whose top nodes hang from it.
    pub(super) holds: Option<usize>,
    /// Whether it belongs only to scenes that are not shown.
    pub(super) elsewhere: bool,
    /// For a copy: a number that it shares with those that clips move together with it.
    pub(super) copied_with: Option<Serial>,
    /// Whether it is the top of a copy, which no clip takes to where its original is.
    pub(super) stays_put: bool,
}

/// One of the level's files: the scene first, then each that was added.
#[derive(Clone)]
pub struct Part {
    pub source: Source,
    /// The id of its node 0. The others follow.
    pub first_node: NodeId,
    pub(super) first_skin: usize,
    /// The node that its top nodes hang from, if any.
    pub holder: Option<NodeId>,
    /// What each of its clips moves, and the nodes that any of them places.
    pub(super) clips: Arc<[ClipNodes]>,
    pub(super) animated: Arc<ClipNodes>,
    /// By the nodes' indices, as they were loaded.
    pub(super) components: Arc<BTreeMap<usize, Components>>,
}

#[derive(Clone)]
pub(super) struct LevelMaterial {
    pub(super) surface: Surface,
    pub(super) part: usize,
    /// In the part's file. None is the default material.
    pub(super) index: Option<usize>,
    /// Whether it was split from that material, which others keep.
    pub(super) is_copy: bool,
    /// The one node that it was copied for, until that is duplicated.
    pub(super) owner: Option<Serial>,
    /// As the file has it.
    pub(super) loaded: Surface,
}

#[derive(Clone)]
pub(super) struct Skin {
    pub(super) origin: Origin,
    pub(super) joints: Vec<NodeId>,
    pub(super) skeleton: Option<NodeId>,
    /// The nodes whose meshes it moves, deleted ones included.
    pub(super) users: Vec<NodeId>,
}

/// What has changed since it was last asked.
#[derive(Default)]
pub struct Changes {
    /// Those that were edited or posed, and those that followed an ancestor.
    pub nodes: BTreeSet<NodeId>,
    /// Those of them whose ids were other nodes' before.
    pub reused: BTreeSet<NodeId>,
    pub materials: BTreeSet<MaterialIndex>,
}

impl Changes {
    pub fn add(&mut self, later: Self) {
        self.nodes.extend(later.nodes);
        self.reused.extend(later.reused);
        self.materials.extend(later.materials);
    }
}
