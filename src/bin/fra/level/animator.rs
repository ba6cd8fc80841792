//! An object that plays clips gets a placement of its own in a scene that nobody sees, and follows that.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use fra::{BlendPoint, Placement, Scene};

use super::follower::{Follower, Poses};
use super::{Level, Serial};

pub struct Animator {
    pub placement: Placement,
    pub(super) part: usize,
    pub(super) root: Option<usize>,
    /// The clips that it has been asked for, by name.
    pub(super) clips: HashMap<String, usize>,
    /// What each layer's blend space was last set to, as setting it starts it again.
    pub spaces: HashMap<usize, Vec<BlendPoint>>,
}

impl Animator {
    /// Keeps the topmost node that a clip moves over its spot, or lets all go where they are taken.
    pub fn hold_in_place(&mut self, level: &Level, clip: usize, holds: bool) -> Result<()> {
        let nodes = self.placement.model().nodes();
        let depth = |index: &usize| std::iter::successors(Some(*index), |it| nodes[*it].parent()).count();
        let moved = level.parts[self.part].clips[clip].iter().filter(|(_, it)| holds && it.translation);
        let root = moved.map(|(index, _)| *index).min_by_key(depth).or(self.root.filter(|_| holds));
        if std::mem::replace(&mut self.root, root) != root {
            self.placement.set_root_motion(root, false)?;
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Animators {
    pub(super) unseen: Scene,
    pub(super) by_object: BTreeMap<Serial, Animator>,
    /// Each node follows the object that last had a clip move it.
    pub(super) followers: BTreeMap<Serial, (Serial, Follower)>,
}

impl Animators {
    pub fn followers(&self) -> impl Iterator<Item = &Follower> {
        self.followers.values().map(|(_, follower)| follower)
    }

    pub fn release(&mut self, node: Serial) {
        if let Some((object, _)) = self.followers.remove(&node) {
            self.by_object.entry(object).and_modify(|animator| animator.clips.clear());
        }
    }

    pub fn advance(&mut self, level: &Level, dt: f32, poses: &mut Poses) -> Result<()> {
        self.by_object.retain(|object, animator| {
            let is_present = level.by_serial(*object).is_some();
            (!is_present).then(|| animator.placement.remove());
            is_present
        });
        self.followers.retain(|_, (object, _)| self.by_object.contains_key(object));
        self.by_object.values_mut().try_for_each(|animator| animator.placement.update(dt))?;
        self.followers.values().try_for_each(|(object, it)| poses.add(level, &self.by_object[object].placement, it))
    }
}
