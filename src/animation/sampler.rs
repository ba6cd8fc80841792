//! The clips that a placement can play, as poses and strides.

use super::cursor::Stretch;
use super::pose::{Pose, Rig};
use super::root_motion::{Root, Stride};
use super::track::Track;

/// A clip, as far as playing it goes.
pub(crate) trait Timeline {
    fn tracks(&self) -> &[Track];

    fn seconds(&self) -> f32;
}

pub(crate) struct Sampler<'a, C> {
    pub rig: &'a Rig,
    /// The model's own, and those that were added after them.
    pub clips: [&'a [C]; 2],
    pub root: Option<&'a Root>,
}

impl<C: Timeline> Sampler<'_, C> {
    pub fn count(&self) -> usize {
        self.clips[0].len() + self.clips[1].len()
    }

    pub fn clip(&self, index: usize) -> &C {
        self.clips[0].get(index).unwrap_or_else(|| &self.clips[1][index - self.clips[0].len()])
    }

    pub(super) fn sample(&self, pose: &mut Pose, clip: usize, time: f32) {
        let tracks = self.clip(clip).tracks();
        pose.sample(self.rig, tracks, time);
        if let Some(root) = self.root {
            root.hold_back(self.rig, tracks, time, &mut pose.transforms[root.place]);
        }
    }

    /// None if the clip leaves the root alone.
    pub(super) fn stride(&self, stretch: &Stretch) -> Option<Stride> {
        let (root, tracks) = (self.root?, self.clip(stretch.clip).tracks());
        let moves_it = tracks.iter().any(|track| track.target == root.place && track.property.moves());
        moves_it.then(|| root.stride(self.rig, tracks, stretch))
    }
}
