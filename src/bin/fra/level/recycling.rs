//! Reuses the places of nodes, materials and skins that came and went between two commits, as a game's bullets do.
//! No undo step can bring those back.

use std::collections::HashSet;

use fra::glam::Mat4;

use super::node::{LevelMaterial, Links, Skin};
use super::slots::{Slots, put};
use super::{Level, MaterialIndex, Node, NodeId, Serial, Transform};

/// Fewer new things than this are not worth a sweep.
const FEWEST_SWEPT: usize = 256;

impl Level {
    /// The node of that number, if it is present.
    pub fn by_serial(&self, serial: Serial) -> Option<NodeId> {
        let id = self.slots.by_serial.get(&serial).copied().unwrap_or(serial);
        (self.contains(id) && self.links[id].serial == serial).then_some(id)
    }

    /// Adds a node of a file, after all others. The tree has it already.
    pub(super) fn push_node(&mut self, node: Node, links: Links) {
        self.nodes.push(node);
        self.link(self.nodes.len() - 1, links);
    }

    pub(super) fn new_node(&mut self, node: Node, links: Links, parent: Option<NodeId>) -> NodeId {
        let id = self.tree.add(Mat4::IDENTITY, parent).expect("the parent exists, and memory runs out before ids do");
        self.slots.made_since_sweep += 1;
        self.slots.fresh_nodes.push(id);
        self.changes.reused.extend((id < self.nodes.len()).then_some(id));
        put(&mut self.nodes, id, Node { parent, ..node });
        self.link(id, links);
        self.move_in_tree(id);
        self.show_in_tree(id);
        id
    }

    fn link(&mut self, id: NodeId, links: Links) {
        let serial = self.slots.serials;
        self.slots.serials += 1;
        self.slots.by_serial.extend((serial != id).then_some((serial, id)));
        put(&mut self.links, id, Links { serial, ..links });
        put(&mut self.poses, id, None);
        self.update_names(id, None);
        self.list_components(id);
    }

    pub(super) fn new_material(&mut self, material: LevelMaterial) -> MaterialIndex {
        self.slots.made_since_sweep += 1;
        let index = self.slots.materials.add(&mut self.materials, material);
        self.changes.materials.insert(index);
        index
    }

    pub(super) fn new_skin(&mut self, skin: Skin) -> usize {
        self.slots.skins.add(&mut self.skins, skin)
    }

    /// To be called before making things. A sweep visits everything, so it waits until half as much has been made.
    pub(super) fn make_room(&mut self) {
        if self.slots.made_since_sweep >= FEWEST_SWEPT.max((self.nodes.len() + self.materials.len()) / 2) {
            self.sweep();
        }
    }

    /// To be called before a commit, after which undo needs all that is left.
    pub(super) fn keep_fresh(&mut self) {
        if !self.slots.fresh_nodes.is_empty() || !self.slots.materials.fresh.is_empty() {
            self.sweep();
            let Slots { fresh_nodes, materials, skins, .. } = &mut self.slots;
            [fresh_nodes, &mut materials.fresh, &mut skins.fresh].into_iter().for_each(Vec::clear);
        }
    }

    fn sweep(&mut self) {
        self.slots.made_since_sweep = 0;
        let is_gone = |id: &mut NodeId| !self.nodes[*id].present && self.links[*id].holds.is_none();
        let gone: Vec<_> = self.slots.fresh_nodes.extract_if(.., is_gone).collect();
        // Backwards, so that children go before their parents, and ids are given out again in the same order.
        for id in gone.iter().rev() {
            _ = self.tree.remove(*id);
            let links = std::mem::take(&mut self.links[*id]);
            self.nodes[*id] = Node { present: false, ..Node::new("", Transform::IDENTITY) };
            self.history.open.nodes.remove(id);
            self.slots.by_serial.remove(&links.serial);
        }
        let gone: HashSet<_> = gone.into_iter().collect();

        let mut is_used = vec![false; self.materials.len()];
        self.nodes.iter().flat_map(|node| &node.materials).for_each(|material| is_used[*material] = true);
        for material in self.slots.materials.sweep(|material| is_used[material]) {
            self.history.open.surfaces.remove(&material);
        }

        self.skins.iter_mut().for_each(|skin| skin.users.retain(|id| !gone.contains(id)));
        for skin in self.slots.skins.sweep(|skin| !self.skins[skin].users.is_empty()) {
            for joint in std::mem::take(&mut self.skins[skin].joints) {
                self.links[joint].joint_of.retain(|other| *other != skin);
            }
        }
    }
}
