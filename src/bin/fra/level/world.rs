//! What the level tells the library's tree about its nodes, and what it asks of it.

use fra::glam::{Affine3A, Vec3};

use super::{Level, NodeId, Transform};

/// Among a node's flags.
const SOLID: u8 = 1;
const SCENERY: u8 = 2;

/// Where a node is and how it shows, with its ancestors and its animation taken into account.
#[derive(Clone, Copy)]
pub struct Placed {
    pub world: Affine3A,
    pub visible: bool,
    pub solid: bool,
    /// Whether its mesh is its shape, since neither it nor an ancestor has a body, a collider or a character.
    pub is_scenery: bool,
}

// A node that was swept away has left the tree, but its id may still be among the changes.
impl Level {
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.tree.parent(id).ok().flatten()
    }

    /// Deleted ones included. Without a parent, the top nodes of the scene.
    pub fn children(&self, parent: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        self.tree.children(parent).into_iter().flatten().filter(|id| !self.links[*id].elsewhere)
    }

    pub fn placed(&self, id: NodeId) -> Placed {
        let flags = self.tree.inherited_flags(id).unwrap_or(0);
        Placed {
            world: self.world(Some(id)),
            visible: self.tree.is_seen(id).unwrap_or(false),
            solid: flags & SOLID != 0,
            is_scenery: flags & SCENERY != 0,
        }
    }

    pub fn parent_world(&self, id: NodeId) -> Affine3A {
        self.world(self.parent(id))
    }

    fn world(&self, id: Option<NodeId>) -> Affine3A {
        id.and_then(|id| self.tree.world_transform(id).ok()).map_or(Affine3A::IDENTITY, Affine3A::from_mat4)
    }

    /// Where a node's origin is in the world.
    pub fn position(&self, id: NodeId) -> Vec3 {
        self.world(Some(id)).translation.into()
    }

    /// A node's transform, or the one that a clip gives it for now.
    pub fn pose(&self, id: NodeId) -> Transform {
        self.poses[id].unwrap_or(self.nodes[id].transform)
    }

    pub fn set_pose(&mut self, id: NodeId, pose: Option<Transform>) {
        if std::mem::replace(&mut self.poses[id], pose) != pose {
            self.move_in_tree(id);
        }
    }

    pub(super) fn move_in_tree(&mut self, id: NodeId) {
        // A pose that overflows is refused, and the last good one stays.
        _ = self.tree.set_transform(id, self.pose(id).affine().into());
    }

    pub(super) fn show_in_tree(&mut self, id: NodeId) {
        let node = &self.nodes[id];
        _ = self.tree.set_visible(id, node.present && node.visible);
        _ = self
            .tree
            .set_flags(id, (u8::from(node.solid) * SOLID) | (u8::from(!node.components.is_physical()) * SCENERY));
    }
}
