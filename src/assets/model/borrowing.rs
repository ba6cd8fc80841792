//! Finds the namesakes in two models, for one to play the other's clips.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Mat4;

use super::{Model, entry};
use crate::animation::{Joint, Property, Retargeting, Track};
use crate::error::{Result, ensure};

impl Model {
    /// The tracks of another model's clip, by this one's nodes. All its placements share them.
    pub(super) fn borrowed_tracks(&self, source: &Model, clip: usize) -> Result<Arc<[Track]>> {
        let own = &entry("clip", source.clips(), clip)?.tracks;
        let mut borrowed = self.0.borrowed.lock();
        borrowed.retain(|(model, ..)| model.strong_count() > 0);
        if let Some((.., tracks)) = borrowed.iter().find(|it| it.0.as_ptr() == Arc::as_ptr(&source.0) && it.1 == clip) {
            return Ok(tracks.clone());
        }
        let by_node = |track: &Track| Some(Track { target: source.0.rig.nodes[track.target].node?, ..track.clone() });
        let own: Vec<_> = own.iter().filter_map(by_node).collect();
        let pairs = self.namesakes_of(source, &own);
        let shifts: HashSet<_> =
            own.iter().filter(|it| it.property == Property::Translation).map(|it| it.target).collect();
        let shifted = pairs.iter().map(|[from, _]| from.node).find(|node| shifts.contains(node));
        let tracks: Arc<[Track]> = Retargeting::new(&pairs, shifted).carry_over(&own).into();
        let (name, other) = (self.name(), source.name());
        ensure!(!tracks.is_empty(), InvalidArgument, "clip {clip} of {other} moves no node whose name {name} has too");
        borrowed.push((Arc::downgrade(&source.0), clip, tracks.clone()));
        Ok(tracks)
    }

    /// Of the nodes that the tracks move, and of their descendants. Parents come first.
    fn namesakes_of(&self, source: &Model, tracks: &[Track]) -> Vec<[Joint; 2]> {
        let (models, mut taken) = ([source, self], HashSet::new());
        let (rests, mut is_moved) = (models.map(|it| it.0.tree.rest_matrices()), vec![false; source.nodes().len()]);
        tracks.iter().for_each(|track| is_moved[track.target] = true);
        let joint = |side: usize, index: usize| {
            let node = &models[side].nodes()[index];
            let parent_to_model = node.parent().map_or(Mat4::IDENTITY, |parent| rests[side][parent]);
            Joint {
                node: index,
                parent: node.parent(),
                trs: node.trs,
                parent_to_model,
                weight_count: node.weights().len(),
            }
        };
        let pair = |index: usize| {
            let node = &source.nodes()[index];
            is_moved[index] |= node.parent().is_some_and(|parent| is_moved[parent]);
            let namesake = self
                .find_node(node.name())
                .filter(|it| is_moved[index] && !node.name().is_empty() && taken.insert(*it));
            namesake.map(|namesake| [joint(0, index), joint(1, namesake)])
        };
        source.0.tree.order.iter().map(|index| *index as usize).filter_map(pair).collect()
    }
}
