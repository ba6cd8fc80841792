//! The level itself: looking at its nodes, and changing one.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use fra::NodeTree;

use super::component::Fields;
use super::disk::OnDisk;
use super::history::History;
use super::names::Names;
use super::node::{Changes, LevelMaterial, Links, MaterialIndex, Node, NodeId, Origin, Part, Skin};
use super::slots::Slots;
use super::{Surface, Transform};

#[derive(Default)]
pub struct Level {
    pub(super) path: Option<PathBuf>,
    pub(super) on_disk: OnDisk,
    pub(super) parts: Vec<Part>,
    pub(super) nodes: Vec<Node>,
    pub(super) links: Vec<Links>,
    /// Deleted nodes stay in it, hidden, for as long as undo can bring them back.
    pub(super) tree: NodeTree,
    /// Where a clip holds a node for now. That is no edit.
    pub(super) poses: Vec<Option<Transform>>,
    pub(super) materials: Vec<LevelMaterial>,
    pub(super) skins: Vec<Skin>,
    pub(super) look: Fields,
    pub(super) component_nodes: BTreeSet<NodeId>,
    /// The nodes of files that have other parents than there.
    pub(super) adopted: BTreeSet<NodeId>,
    /// The deleted nodes that what is spawned is copied from, parents first, by the name of a shape or of a file's version.
    pub(super) templates: HashMap<String, Vec<NodeId>>,
    pub(super) slots: Slots,
    pub(super) names: OnceCell<Names>,
    pub(super) history: History,
    pub(super) changes: Changes,
    pub(super) outline_revision: u64,
}

impl Level {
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

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }

    pub fn links(&self, id: NodeId) -> &Links {
        &self.links[id]
    }

    /// Where a node is in its file, unless it is new or a copy.
    pub(super) fn original(&self, id: NodeId) -> Option<Origin> {
        self.links[id].origin.filter(|origin| self.parts[origin.part].first_node + origin.index == id)
    }

    /// Gives a search for whether a node has left the place that its file gives it, alone or with an ancestor.
    pub(super) fn find_adopted(&self) -> impl FnMut(NodeId) -> bool {
        let mut nearest = self.nearest(|id| self.adopted.contains(&id));
        move |id| !self.adopted.is_empty() && nearest(id).is_some()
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

    /// The index is built for the first search.
    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let mut names = Names::default();
            self.ids().for_each(|id| names.set(&self.nodes[id], self.links[id].serial, Some(id)));
            names
        })
    }

    /// To be called for a node that is new, or whose name, group or presence is not what it was `before`.
    pub(super) fn update_names(&mut self, id: NodeId, before: Option<&Node>) {
        let (Some(names), serial) = (self.names.get_mut(), self.links[id].serial) else { return };
        before.into_iter().for_each(|before| names.set(before, serial, None));
        names.set(&self.nodes[id], serial, self.nodes[id].present.then_some(id));
    }

    /// Counts the changes to names, groups, kinds of light and the set of nodes.
    pub fn outline_revision(&self) -> u64 {
        self.outline_revision
    }

    /// Its parent, its parent's parent, and so on.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.parent(id), |id| self.parent(*id))
    }

    /// The nodes and all that are present under them, each parent before its children.
    pub fn subtrees(&self, tops: &[NodeId]) -> Vec<NodeId> {
        let (mut found, mut next) = (self.topmost(tops), 0);
        while let Some(id) = found.get(next) {
            found.extend(self.children(Some(*id)).filter(|child| self.nodes[*child].present));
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
        all.iter().copied().filter(|id| self.parent(*id).and_then(&mut nearest).is_none()).collect()
    }

    /// Gives a search for the first that is `wanted` among a node and its ancestors. No way up is climbed twice.
    pub fn nearest(&self, wanted: impl Fn(NodeId) -> bool) -> impl FnMut(NodeId) -> Option<NodeId> {
        let mut known = HashMap::new();
        move |from| {
            let way = std::iter::once(from).chain(self.ancestors(from));
            let passed: Vec<_> = way.take_while(|id| !wanted(*id) && !known.contains_key(id)).collect();
            let end = passed.last().map_or(Some(from), |last| self.parent(*last));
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
        self.changes.nodes.extend(self.tree.take_changes());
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

    /// Tells the tree the parents of nodes. They all leave first, so that no order of them makes a circle on the way.
    pub(super) fn adopt(&mut self, ids: &[NodeId]) {
        ids.iter().for_each(|id| drop(self.tree.set_parent(*id, None)));
        for id in ids {
            _ = self.tree.set_parent(*id, self.nodes[*id].parent);
            let in_file = self.original(*id).map(|Origin { part, index }| {
                let part = &self.parts[part];
                part.source.model.nodes()[index].parent().map(|parent| part.first_node + parent).or(part.holder)
            });
            if in_file.is_some_and(|parent| parent != self.nodes[*id].parent) {
                self.adopted.insert(*id)
            } else {
                self.adopted.remove(id)
            };
            self.outline_revision += 1;
        }
        self.changes.nodes.extend(self.subtrees(ids));
    }

    pub(super) fn note_change(&mut self, id: NodeId, before: &Node) {
        self.list_components(id);
        let node = &self.nodes[id];
        let kind = |node: &Node| node.lamp.map(|lamp| lamp.kind);
        let outline = |node: &Node| (node.present, kind(node));
        let is_relisted = (&node.name, &node.group, outline(node)) != (&before.name, &before.group, outline(before));
        if node.transform != before.transform {
            self.poses[id] = None;
            self.move_in_tree(id);
        }
        self.show_in_tree(id);
        if is_relisted {
            self.outline_revision += 1;
            self.update_names(id, Some(before));
        }
        self.changes.nodes.insert(id);
    }
}
