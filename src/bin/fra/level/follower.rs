//! What the level's nodes take from a placement that plays clips.

use anyhow::Result;
use fra::glam::Vec3;
use fra::{Light, Placement};

use super::channel::Moved;
use super::{Level, NodeId, Serial, Transform};

/// A node of the level that takes its pose from a node of a placement.
pub(super) struct Follower {
    pub serial: Serial,
    pub index: usize,
    pub moved: Moved,
}

impl Follower {
    /// The top of a copy stays where it was put.
    pub fn new(level: &Level, id: NodeId, index: usize, moved: Moved) -> Self {
        let links = &level.links[id];
        Self {
            serial: links.serial,
            index,
            moved: Moved { translation: moved.translation && !links.stays_put, ..moved },
        }
    }
}

/// A placement takes from the file what a clip leaves alone, but the level has it newer.
pub(super) fn mixed(posed: Transform, edited: Transform, moved: Moved) -> Transform {
    let pick = |is_moved: bool, posed: Vec3, edited| if is_moved { posed } else { edited };
    Transform {
        translation: pick(moved.translation, posed.translation, edited.translation),
        rotation: if moved.rotation { posed.rotation } else { edited.rotation },
        scale: pick(moved.scale, posed.scale, edited.scale),
    }
}

/// What followers take from a placement in one frame.
#[derive(Default)]
pub(super) struct Poses(pub Vec<(NodeId, Transform, Vec<f32>)>);

impl Poses {
    pub fn add(&mut self, level: &Level, placement: &Placement, follower: &Follower) -> Result<()> {
        let (Some(id), index) = (level.by_serial(follower.serial), follower.index) else { return Ok(()) };
        let pose =
            mixed(Transform::from_matrix(placement.node_transform(index)?), level.nodes[id].transform, follower.moved);
        let targets = if follower.moved.weights { placement.model().nodes()[index].weights().len() } else { 0 };
        self.0.push((
            id,
            pose,
            (0..targets).map(|target| placement.node_weight(index, target)).collect::<Result<_, _>>()?,
        ));
        Ok(())
    }

    /// Has a follower go back to where the level has it.
    pub fn add_rest(&mut self, level: &Level, follower: &Follower) {
        let Some((id, origin)) = level.by_serial(follower.serial).and_then(|id| Some((id, level.links[id].origin?)))
        else {
            return;
        };
        self.0.push((
            id,
            level.nodes[id].transform,
            level.parts[origin.part].source.model.nodes()[origin.index].weights().into(),
        ));
    }
}

/// A light with all that a clip can change of another.
pub(super) fn as_bright_as(
    light: Light,
    &Light { color, intensity, radius, inner_cutoff, outer_cutoff, .. }: &Light,
) -> Light {
    Light { color, intensity, radius, inner_cutoff, outer_cutoff, ..light }
}
