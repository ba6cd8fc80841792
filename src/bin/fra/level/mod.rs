//! The level that is being edited or played: its files, and the nodes and materials as they are now.
//!
//! It is plain data. [`Stage`] shows it, and `save` writes it.

mod edit;
mod history;
mod json;
mod lamp;
mod primitive;
mod rig;
mod save;
mod source;
mod stage;
mod surface;
mod transform;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use fra::glam::Affine3A;

use history::History;
pub use lamp::{Lamp, LampKind};
pub use primitive::Primitive;
pub use save::is_glb;
pub use source::Source;
pub use stage::Stage;
pub use surface::{ALPHA_MODES, Surface};
pub use transform::{MAX_EXTENT, Transform};

/// Never reused, so it holds across undo. The scene's own nodes have their index in its file.
pub type NodeId = usize;
/// A material of the level.
pub type PaintId = usize;

/// All that can change about a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub name: String,
    /// Empty for none.
    pub group: String,
    pub transform: Transform,
    pub lamp: Option<Lamp>,
    /// One for each primitive of its mesh.
    pub paints: Vec<PaintId>,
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
        Self { name, group, transform, lamp: None, paints: Vec::new(), present: true, visible: true, solid: true }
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
    pub parent: Option<NodeId>,
    /// Deleted ones included.
    pub children: Vec<NodeId>,
    /// The node that it is, or is a copy of. New lights have none.
    pub origin: Option<Origin>,
    /// Of the origin's file.
    pub mesh: Option<usize>,
    pub is_camera: bool,
    skin: Option<usize>,
    /// Whether it belongs only to scenes that are not shown.
    elsewhere: bool,
}

/// Where a node is and how it shows, with its ancestors and its animation taken into account.
#[derive(Clone, Copy, PartialEq)]
pub struct Placed {
    pub world: Affine3A,
    pub visible: bool,
    pub solid: bool,
}

/// One of the level's files: the scene first, then each that was added.
pub struct Part {
    pub source: Source,
    /// The id of its node 0. The others follow.
    pub first_node: NodeId,
    /// The node that its top nodes hang from, if any.
    pub holder: Option<NodeId>,
    /// Each node's transform as the file has it.
    loaded: Vec<Transform>,
    /// The nodes that its clips move, and whether by translation, rotation or scale.
    animated: Rc<BTreeMap<usize, [bool; 3]>>,
}

pub struct Paint {
    pub surface: Surface,
    part: usize,
    /// In the part's file. None is the default material.
    index: Option<usize>,
    /// Whether it was split from that material, which others keep.
    is_copy: bool,
    /// As the file has it.
    loaded: Surface,
}

#[derive(Clone)]
struct Skin {
    origin: Origin,
    joints: Vec<NodeId>,
    skeleton: Option<NodeId>,
}

/// What has changed since it was last asked.
#[derive(Default)]
pub struct Changes {
    /// Those that were edited or posed, and those that followed an ancestor.
    pub nodes: BTreeSet<NodeId>,
    pub paints: BTreeSet<PaintId>,
}

#[derive(Default)]
pub struct Level {
    path: Option<PathBuf>,
    parts: Vec<Part>,
    nodes: Vec<Node>,
    links: Vec<Links>,
    placed: Vec<Placed>,
    /// Where a clip holds a node for now. That is no edit.
    poses: Vec<Option<Transform>>,
    roots: Vec<NodeId>,
    paints: Vec<Paint>,
    skins: Vec<Skin>,
    /// The deleted nodes that spawned shapes are copied from.
    templates: HashMap<Primitive, NodeId>,
    history: History,
    changes: Changes,
    outline_revision: u64,
}

impl Level {
    pub fn new(source: Source) -> Result<Self> {
        let mut level = Self { path: source.file.clone(), ..Self::default() };
        let outline = source.parse()?;
        level.add_part(source, &outline, None);
        Ok(level)
    }

    /// Where it is saved. A built-in scene has no file yet.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn name(&self) -> Cow<'_, str> {
        self.path().and_then(Path::file_name).map_or("untitled".into(), |name| name.to_string_lossy())
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// One more than the highest id.
    pub fn id_count(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes that are present, in the order of their ids.
    pub fn ids(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len()).filter(|id| self.nodes[*id].present)
    }

    pub fn contains(&self, id: NodeId) -> bool {
        self.nodes.get(id).is_some_and(|node| node.present)
    }

    /// The top nodes, deleted ones included.
    pub fn roots(&self) -> &[NodeId] {
        &self.roots
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }

    pub fn links(&self, id: NodeId) -> &Links {
        &self.links[id]
    }

    /// Where a node is in its file, unless it is new or a copy.
    fn original(&self, id: NodeId) -> Option<Origin> {
        self.links[id].origin.filter(|origin| self.parts[origin.part].first_node + origin.index == id)
    }

    pub fn placed(&self, id: NodeId) -> &Placed {
        &self.placed[id]
    }

    pub fn surface(&self, id: PaintId) -> &Surface {
        &self.paints[id].surface
    }

    /// A node's name, or a stand-in if it has none.
    pub fn label(&self, id: NodeId) -> Cow<'_, str> {
        match self.nodes[id].name.as_str() {
            "" => format!("node {id}").into(),
            name => name.into(),
        }
    }

    /// Counts the changes to names, groups, kinds of light and the set of nodes.
    pub fn outline_revision(&self) -> u64 {
        self.outline_revision
    }

    /// Its parent, its parent's parent, and so on.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.links[id].parent, |id| self.links[*id].parent)
    }

    /// The nodes and all that are present under them, each parent before its children.
    pub fn subtrees(&self, tops: &[NodeId]) -> Vec<NodeId> {
        let (mut found, mut next) = (self.topmost(tops), 0);
        while let Some(id) = found.get(next) {
            found.extend(self.links[*id].children.iter().filter(|child| self.nodes[**child].present));
            next += 1;
        }
        found
    }

    /// Those of the nodes that lie under none of the others.
    pub fn topmost(&self, ids: &[NodeId]) -> Vec<NodeId> {
        let all: BTreeSet<_> = ids.iter().copied().collect();
        all.iter().copied().filter(|id| !self.ancestors(*id).any(|above| all.contains(&above))).collect()
    }

    pub fn members(&self, group: &str) -> Vec<NodeId> {
        self.ids().filter(|id| self.nodes[*id].group == group).collect()
    }

    /// The node that moves `id`'s mesh. That is itself, but a skinned mesh follows only its joints.
    pub fn mover(&self, id: NodeId) -> NodeId {
        let Some(skin) = self.links[id].skin else { return id };
        let is_under = |joint: NodeId, top| joint == top || self.ancestors(joint).any(|above| above == top);
        let holds_joints = |top: &NodeId| self.skins[skin].joints.iter().all(|joint| is_under(*joint, *top));
        std::iter::once(id).chain(self.ancestors(id)).find(holds_joints).unwrap_or(id)
    }

    /// A node's transform, or the one that a clip gives it for now.
    pub fn pose(&self, id: NodeId) -> Transform {
        self.poses[id].unwrap_or(self.nodes[id].transform)
    }

    pub fn set_pose(&mut self, id: NodeId, pose: Option<Transform>) {
        if std::mem::replace(&mut self.poses[id], pose) != pose {
            self.place(id);
        }
    }

    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    /// Changes a node, as part of the next commit. A transform past the limits is left as it was.
    pub fn edit(&mut self, id: NodeId, change: impl FnOnce(&mut Node)) {
        let before = self.nodes[id].clone();
        let node = &mut self.nodes[id];
        change(node);
        if !node.transform.is_within_limits() {
            node.transform = before.transform;
        }
        if *node != before {
            self.note_change(id, &before);
            self.history.open.nodes.entry(id).or_insert(before);
        }
    }

    /// Changes a material for all that use it, as part of the next commit.
    pub fn edit_surface(&mut self, id: PaintId, change: impl FnOnce(&mut Surface)) {
        let surface = &mut self.paints[id].surface;
        self.history.open.surfaces.entry(id).or_insert_with(|| surface.clone());
        change(surface);
        self.changes.paints.insert(id);
    }

    fn note_change(&mut self, id: NodeId, before: &Node) {
        let node = &self.nodes[id];
        let kind = |node: &Node| node.lamp.map(|lamp| lamp.kind);
        if (&node.name, &node.group, node.present, kind(node))
            != (&before.name, &before.group, before.present, kind(before))
        {
            self.outline_revision += 1;
        }
        if node.transform != before.transform {
            self.poses[id] = None;
        }
        self.changes.nodes.insert(id);
        self.place(id);
    }

    fn parent_world(&self, id: NodeId) -> Affine3A {
        self.links[id].parent.map_or(Affine3A::IDENTITY, |parent| self.placed[parent].world)
    }

    fn placement_of(&self, id: NodeId) -> Placed {
        let (node, parent) = (&self.nodes[id], self.links[id].parent.map(|parent| &self.placed[parent]));
        Placed {
            world: self.parent_world(id) * self.pose(id).affine(),
            visible: node.present && node.visible && parent.is_none_or(|parent| parent.visible),
            solid: node.solid && parent.is_none_or(|parent| parent.solid),
        }
    }

    /// Works out where a node is, and passes any difference down.
    fn place(&mut self, top: NodeId) {
        let mut pending = vec![top];
        while let Some(id) = pending.pop() {
            let placed = self.placement_of(id);
            if placed != self.placed[id] {
                self.placed[id] = placed;
                self.changes.nodes.insert(id);
                pending.extend(&self.links[id].children);
            }
        }
    }
}
