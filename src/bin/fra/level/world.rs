//! Where each node is in the world. That is worked out when it is asked for, so that moving every link of a chain
//! costs no more than the chain is long.

use fra::glam::{Affine3A, Vec3};

use super::node::Placed;
use super::{Level, NodeId, Transform};

const WORLD: Placed = Placed { world: Affine3A::IDENTITY, visible: true, solid: true };

impl Level {
    pub fn placed(&self, id: NodeId) -> Placed {
        self.placed[id].get().unwrap_or_else(|| {
            let stale: Vec<_> = self.ancestors(id).take_while(|above| self.placed[*above].get().is_none()).collect();
            stale.into_iter().rev().for_each(|above| _ = self.place(above));
            self.place(id)
        })
    }

    fn place(&self, id: NodeId) -> Placed {
        let (node, parent) = (&self.nodes[id], self.parent_placed(id));
        let placed = Placed {
            world: parent.world * self.pose(id).affine(),
            visible: node.present && node.visible && parent.visible,
            solid: node.solid && parent.solid,
        };
        self.placed[id].set(Some(placed));
        placed
    }

    pub(super) fn parent_placed(&self, id: NodeId) -> Placed {
        self.links[id].parent.map_or(WORLD, |parent| self.placed(parent))
    }

    /// Forgets where a node and all under it are. All under a node that is already forgotten are so too.
    pub(super) fn displace(&mut self, top: NodeId) {
        let mut pending = vec![top];
        while let Some(id) = pending.pop() {
            if self.placed[id].take().is_some() {
                self.changes.nodes.insert(id);
                pending.extend(&self.links[id].children);
            }
        }
    }

    /// Where a node's origin is in the world.
    pub fn position(&self, id: NodeId) -> Vec3 {
        self.placed(id).world.translation.into()
    }

    /// A node's transform, or the one that a clip gives it for now.
    pub fn pose(&self, id: NodeId) -> Transform {
        self.poses[id].unwrap_or(self.nodes[id].transform)
    }

    pub fn set_pose(&mut self, id: NodeId, pose: Option<Transform>) {
        if std::mem::replace(&mut self.poses[id], pose) != pose {
            self.displace(id);
        }
    }
}
