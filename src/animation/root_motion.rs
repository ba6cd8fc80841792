//! Takes a node's way over the ground out of a clip, so that the host can move the whole model by it.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat4, Quat, Vec3};

use super::cursor::Stretch;
use super::pose::{Rig, Trs};
use super::track::Track;

/// A move over the ground in the model's space: a turn around +Y, and then a shift.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stride {
    shift: Vec3,
    turn: f32,
}

impl Stride {
    pub fn matrix(self) -> Mat4 {
        Mat4::from_rotation_translation(Quat::from_rotation_y(self.turn), self.shift)
    }

    /// This one, and from there the next.
    pub(super) fn then(self, next: Self) -> Self {
        let turn = self.turn + next.turn;
        let turn = if turn.abs() > PI { turn - TAU.copysign(turn) } else { turn };
        Self { shift: self.shift + Quat::from_rotation_y(self.turn) * next.shift, turn }
    }

    fn back(self) -> Self {
        Self { shift: Quat::from_rotation_y(-self.turn) * -self.shift, turn: -self.turn }
    }

    fn repeated(self, times: f64) -> Self {
        let (mut power, mut left, mut all) =
            (if times < 0.0 { self.back() } else { self }, times.abs() as u64, Self::default());
        while left > 0 {
            all = if left % 2 == 1 { all.then(power) } else { all };
            (power, left) = (power.then(power), left / 2);
        }
        all
    }

    pub(super) fn towards(self, other: Self, share: f32) -> Self {
        Self { shift: self.shift.lerp(other.shift, share), turn: self.turn + (other.turn - self.turn) * share }
    }
}

/// The node whose motion is taken.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub(super) place: usize,
    /// From its parent to the model, and back.
    to_model: [Affine3A; 2],
    parent_rotation: Quat,
    turns: bool,
}

impl Root {
    /// None if the parent's matrix cannot be inverted.
    pub fn new(place: usize, parent: Mat4, turns: bool) -> Option<Self> {
        let (to_model, parent_rotation) = (Affine3A::from_mat4(parent), Trs::split(&parent, &Trs::IDENTITY).0.rotation);
        let to_model = [to_model, to_model.inverse()];
        to_model[1].is_finite().then_some(Self { place, to_model, parent_rotation, turns })
    }

    /// Since the start of the clip.
    fn covered(&self, rig: &Rig, tracks: &[Track], time: f32) -> Stride {
        let [mut start, mut now] = [rig.rest.transforms[self.place]; 2];
        for track in tracks.iter().filter(|track| track.target == self.place && track.property.moves()) {
            start.follow(track, track.keys_at(0.0));
            now.follow(track, track.keys_at(time));
        }
        let turned = self.parent_rotation * now.rotation * (self.parent_rotation * start.rotation).inverse();
        let turn = if self.turns { 2.0 * (turned.y * turned.w.signum()).atan2(turned.w.abs()) } else { 0.0 };
        let [start, now] = [start, now].map(|it| self.to_model[0].transform_point3(it.translation).with_y(0.0));
        Stride { shift: now - Quat::from_rotation_y(turn) * start, turn }
    }

    /// Puts the node, as the tracks have it at this time, back over where it starts.
    pub(super) fn hold_back(&self, rig: &Rig, tracks: &[Track], time: f32, trs: &mut Trs) {
        let back = self.covered(rig, tracks, time).back();
        let turn = Quat::from_rotation_y(back.turn);
        trs.translation =
            self.to_model[1].transform_point3(turn * self.to_model[0].transform_point3(trs.translation) + back.shift);
        trs.rotation = (self.parent_rotation.inverse() * turn * self.parent_rotation * trs.rotation).normalize();
    }

    pub(super) fn stride(&self, rig: &Rig, tracks: &[Track], stretch: &Stretch) -> Stride {
        let ((laps, end), covered) = (stretch.end(), |time: f64| self.covered(rig, tracks, time as f32));
        let wrapped = if laps == 0.0 { Stride::default() } else { covered(stretch.duration).repeated(laps) };
        covered(stretch.from).back().then(wrapped).then(covered(end))
    }
}
