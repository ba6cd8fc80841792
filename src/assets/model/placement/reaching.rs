//! Inverse kinematics on a placement. It holds until the next update.

use glam::{Mat4, Quat};

use super::Placement;
use crate::animation::api::{LookAt, Reach};
use crate::assets::model::entry;
use crate::check;
use crate::error::{Result, error};

impl Placement {
    /// Bends a limb so that its end comes to a point, until the next update.
    pub fn reach(&mut self, reach: &Reach) -> Result<()> {
        let (nodes, end) = (self.model().nodes(), reach.node as usize);
        let parents = entry("node", nodes, end)?.parent().and_then(|middle| Some((nodes[middle].parent()?, middle)));
        let (top, middle) =
            parents.ok_or_else(|| error!(InvalidArgument, "node {end} has no grandparent, and so ends no limb"))?;
        let worlds = [top, middle, end].map(|node| self.tree.world(self.tree.rank_of(node)));
        let [first, second] = reach.turns(worlds.map(|it| it.w_axis.truncate()))?;
        self.bend(top, first);
        self.bend(middle, second * first.inverse());
        self.bend(end, second.inverse());
        Ok(())
    }

    /// Turns a node to face a point, until the next update.
    pub fn look_at(&mut self, look: &LookAt) -> Result<()> {
        let (node, forward) = (look.node as usize, check::direction("forward", look.forward)?);
        let world = self.tree.world(self.tree.rank(node)?);
        let facing = (world * self.repertoire.rest_of(node).inverse()).transform_vector3(forward);
        look.turn(world.w_axis.truncate(), facing).map(|turn| self.bend(node, turn))
    }

    /// Turns a node in the world, around its own origin. One that is scaled to nothing stays.
    fn bend(&mut self, node: usize, turn: Quat) {
        let rank = self.tree.rank_of(node);
        let (local, axes) = (self.tree.local(rank), Mat4 { w_axis: glam::Vec4::W, ..self.tree.world(rank) });
        let turned = local * axes.inverse() * Mat4::from_quat(turn.normalize()) * axes;
        if turned.is_finite() {
            self.tree.set_local(rank, &turned);
            match self.bent.iter_mut().find(|(bent, [_, after])| *bent == rank && *after == local) {
                Some((_, [_, after])) => *after = self.tree.local(rank),
                None => self.bent.push((rank, [local, self.tree.local(rank)])),
            }
            self.tree.flush_joints();
        }
    }

    /// Puts back what the host has not moved since. It takes effect at the next flush.
    pub(super) fn unbend(&mut self) {
        for (rank, [before, after]) in self.bent.drain(..) {
            if self.tree.local(rank) == after {
                self.tree.set_local(rank, &before);
            }
        }
    }
}
