//! The level that is being edited or played: its files, and the nodes and materials as they are now.
//!
//! It is plain data. [`Stage`] shows it, and `save` writes it.

mod autosave;
mod disk;
mod edit;
mod history;
mod json;
mod lamp;
mod names;
mod primitive;
mod rig;
mod save;
mod slots;
mod source;
mod stage;
mod surface;
mod transform;
mod world;

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

pub use autosave::{Autosave, Leftover};
use disk::OnDisk;
pub use disk::Stamps;
use history::History;
pub use lamp::{Lamp, LampKind};
use names::Names;
pub use primitive::Primitive;
pub use save::is_glb;
pub use slots::Serial;
use slots::Slots;
pub use source::{Opening, Source};
pub use stage::Stage;
pub use surface::{ALPHA_MODES, Surface};
pub use transform::{MAX_EXTENT, Transform};
use world::Placed;

/// It holds for as long as undo can bring the node back. The scene's own nodes have their index in its file.
pub type NodeId = usize;
/// A material of the level.
pub type MaterialIndex = usize;

/// All that can change about a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub name: String,
    /// Empty for none.
    pub group: String,
    pub transform: Transform,
    pub lamp: Option<Lamp>,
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
        Self { name, group, transform, lamp: None, materials: Vec::new(), present: true, visible: true, solid: true }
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
    pub parent: Option<NodeId>,
    /// Deleted ones included.
    pub children: Vec<NodeId>,
    /// The node that it is, or is a copy of. New lights have none.
    pub origin: Option<Origin>,
    /// Of the origin's file.
    pub mesh: Option<usize>,
    pub is_camera: bool,
    skin: Option<usize>,
    /// The skins that it is a joint of.
    joint_of: Vec<usize>,
    /// The part whose top nodes hang from it.
    holds: Option<usize>,
    /// Whether it belongs only to scenes that are not shown.
    elsewhere: bool,
}

/// One of the level's files: the scene first, then each that was added.
#[derive(Clone)]
pub struct Part {
    pub source: Source,
    /// The id of its node 0. The others follow.
    pub first_node: NodeId,
    /// The node that its top nodes hang from, if any.
    pub holder: Option<NodeId>,
    /// The nodes that its clips move, and whether by translation, rotation or scale.
    animated: Arc<BTreeMap<usize, [bool; 3]>>,
}

#[derive(Clone)]
struct LevelMaterial {
    surface: Surface,
    part: usize,
    /// In the part's file. None is the default material.
    index: Option<usize>,
    /// Whether it was split from that material, which others keep.
    is_copy: bool,
    /// The one node that it was copied for, until that is duplicated.
    owner: Option<Serial>,
    /// As the file has it.
    loaded: Surface,
}

#[derive(Clone)]
struct Skin {
    origin: Origin,
    joints: Vec<NodeId>,
    skeleton: Option<NodeId>,
    /// The nodes whose meshes it moves, deleted ones included.
    users: Vec<NodeId>,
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

#[derive(Default)]
pub struct Level {
    path: Option<PathBuf>,
    on_disk: OnDisk,
    parts: Vec<Part>,
    nodes: Vec<Node>,
    links: Vec<Links>,
    /// None for a node that has moved since it was last asked for. It is among the changes then.
    placed: Vec<Cell<Option<Placed>>>,
    /// Where a clip holds a node for now. That is no edit.
    poses: Vec<Option<Transform>>,
    roots: Vec<NodeId>,
    materials: Vec<LevelMaterial>,
    skins: Vec<Skin>,
    /// The deleted nodes that spawned shapes are copied from.
    templates: HashMap<Primitive, NodeId>,
    slots: Slots,
    names: OnceCell<Names>,
    history: History,
    changes: Changes,
    outline_revision: u64,
}

impl Level {
    pub fn new(source: Source) -> Result<Self> {
        let mut level = Self { path: source.file.clone(), on_disk: OnDisk::of(&source, None), ..Self::default() };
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

    pub fn surface(&self, id: MaterialIndex) -> &Surface {
        &self.materials[id].surface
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
        if ids.len() < 2 {
            return ids.to_vec();
        }
        let all: BTreeSet<_> = ids.iter().copied().collect();
        let mut nearest = self.nearest(|id| all.contains(&id));
        all.iter().copied().filter(|id| self.links[*id].parent.and_then(&mut nearest).is_none()).collect()
    }

    /// Gives a search for the first that is `wanted` among a node and its ancestors. No way up is climbed twice.
    pub fn nearest(&self, wanted: impl Fn(NodeId) -> bool) -> impl FnMut(NodeId) -> Option<NodeId> {
        let mut known = HashMap::new();
        move |from| {
            let way = std::iter::once(from).chain(self.ancestors(from));
            let passed: Vec<_> = way.take_while(|id| !wanted(*id) && !known.contains_key(id)).collect();
            let end = passed.last().map_or(Some(from), |last| self.links[*last].parent);
            let found = end.and_then(|end| known.get(&end).copied().unwrap_or(Some(end)));
            known.extend(passed.into_iter().map(|id| (id, found)));
            found
        }
    }

    /// The node that moves `id`'s mesh. That is itself, but a skinned mesh follows only its joints.
    pub fn mover(&self, id: NodeId) -> NodeId {
        let Some(skin) = self.links[id].skin else { return id };
        let way: Vec<_> = std::iter::once(id).chain(self.ancestors(id)).collect();
        let on_way: HashSet<_> = way.iter().copied().collect();
        let joints = self.skins[skin].joints.iter().copied();
        let meetings: Option<HashSet<_>> = joints.map(self.nearest(|id| on_way.contains(&id))).collect();
        meetings.and_then(|meetings| way.into_iter().rfind(|above| meetings.contains(above))).unwrap_or(id)
    }

    pub fn take_changes(&mut self) -> Changes {
        // So that the next move of any of them counts as a change again.
        self.changes.nodes.iter().for_each(|id| _ = self.placed(*id));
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
    pub fn edit_surface(&mut self, id: MaterialIndex, change: impl FnOnce(&mut Surface)) {
        let surface = &mut self.materials[id].surface;
        self.history.open.surfaces.entry(id).or_insert_with(|| surface.clone());
        change(surface);
        self.changes.materials.insert(id);
    }

    fn note_change(&mut self, id: NodeId, before: &Node) {
        let node = &self.nodes[id];
        let kind = |node: &Node| node.lamp.map(|lamp| lamp.kind);
        let outline = |node: &Node| (node.present, kind(node));
        let is_relisted = (&node.name, &node.group, outline(node)) != (&before.name, &before.group, outline(before));
        let has_moved = node.transform != before.transform;
        if has_moved || (node.present, node.visible, node.solid) != (before.present, before.visible, before.solid) {
            self.displace(id);
        }
        if has_moved {
            self.poses[id] = None;
        }
        if is_relisted {
            self.outline_revision += 1;
            self.update_names(id, Some(before));
        }
        self.changes.nodes.insert(id);
    }
}
