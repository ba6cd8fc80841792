//! A clip or a blend space that is laid over a pose.

use glam::{Quat, Vec2, Vec3};
use safer_ffi::derive_ReprC;

use super::cursor::Cursor;
use super::events::Events;
use super::pose::{Driven, Pose, Rig};
use super::root_motion::Stride;
use super::sampler::{Sampler, Timeline};
use crate::check;
use crate::error::{Result, ensure};

/// A clip that plays over a placement's other clips, on the nodes that it moves.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AnimationLayer {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// What it plays, unless it has a blend space. Another one starts from its beginning.
    pub clip: u32,
    /// From 0 to 1, the default.
    pub weight: f32,
    /// How long its weight takes to go all the way between 0 and 1. With 0, the default, it changes at once.
    pub fade_seconds: f32,
    /// How fast it runs. 1 by default.
    pub speed: f32,
    /// Where it stands in its blend space.
    pub blend: [f32; 2],
    /// Whether it starts again at its end. True by default.
    pub looping: bool,
    /// Whether it adds how it differs from the first frame of `clip`, in place of replacing. False by default.
    pub additive: bool,
    /// Must be zero.
    pub reserved: [u8; 2],
}

/// A clip's place in a blend space.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlendPoint {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The clip's index.
    pub clip: u32,
    /// Where it plays alone, such as at its speed. For one dimension, leave the second at 0.
    pub position: [f32; 2],
}

impl Default for AnimationLayer {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            clip: 0,
            weight: 1.0,
            fade_seconds: 0.0,
            speed: 1.0,
            blend: [0.0; 2],
            looping: true,
            additive: false,
            reserved: [0; 2],
        }
    }
}

impl Default for BlendPoint {
    fn default() -> Self {
        Self { size: size_of::<Self>() as u32, clip: 0, position: [0.0; 2] }
    }
}

impl AnimationLayer {
    /// With rounding errors clamped. It checks all but its clip.
    pub(crate) fn checked(mut self) -> Result<Self> {
        self.weight = check::clamped("weight", self.weight, 0.0..=1.0)?;
        self.fade_seconds = check::not_negative("fade_seconds", self.fade_seconds)?;
        check::finite("speed", &[self.speed])?;
        check::finite("blend", &self.blend).map(|()| self)
    }
}

pub(crate) struct Layer {
    pub given: AnimationLayer,
    /// As far as it has faded.
    weight: f32,
    /// Its clips stay in step, since all are at this share of their length.
    phase: Cursor,
    points: Vec<BlendPoint>,
    /// The clips that count now, and their shares.
    shares: Vec<(usize, f32)>,
    /// By node. It is empty if all have 1.
    pub mask: Vec<f32>,
}

impl Layer {
    pub fn new(given: AnimationLayer) -> Self {
        let phase = Cursor { clip: 0, duration: 1.0, looping: false, time: f64::from(given.speed < 0.0) };
        let mut layer = Self { given, weight: 0.0, phase, points: Vec::new(), shares: Vec::new(), mask: Vec::new() };
        layer.set(given);
        layer
    }

    pub fn set(&mut self, given: AnimationLayer) {
        if given.clip != self.given.clip && self.points.is_empty() {
            self.phase.time = f64::from(given.speed < 0.0);
        }
        self.weight = if given.fade_seconds > 0.0 { self.weight } else { given.weight };
        (self.given, self.phase.looping) = (given, given.looping);
        self.share_out();
    }

    /// Their clips must exist.
    pub fn set_points(&mut self, points: &[BlendPoint]) -> Result<()> {
        for (index, point) in points.iter().enumerate() {
            check::finite("position", &point.position)
                .map_err(|error| error.within(format_args!("points[{index}]")))?;
            let is_new = points[..index].iter().all(|other| other.position != point.position);
            ensure!(
                is_new,
                InvalidArgument,
                "points[{index}] has the position of an earlier one, {:?}",
                point.position
            );
        }
        self.points = points.into();
        self.share_out();
        Ok(())
    }

    pub fn phase(&self) -> f32 {
        self.phase.time as f32
    }

    pub fn seek(&mut self, phase: f32) {
        self.phase.go_to(phase.into());
    }

    /// Johansen's gradient bands: a point counts as far as it is not outdone on the way to any other.
    fn share_out(&mut self) {
        let at = |position: [f32; 2]| Vec2::from(position).as_dvec2();
        let influence = |point: &BlendPoint| {
            let ways = self
                .points
                .iter()
                .map(|other| at(other.position) - at(point.position))
                .filter(|way| way.length_squared() > 0.0);
            let left =
                ways.map(|way| 1.0 - (at(self.given.blend) - at(point.position)).dot(way) / way.length_squared());
            (point.clip as usize, left.fold(1.0, f64::min) as f32)
        };
        self.shares.clear();
        self.shares.extend(self.points.iter().map(influence).filter(|(_, share)| *share > 0.0));
        if self.shares.is_empty() {
            self.shares.push((self.given.clip as usize, 1.0));
        }
        let total: f32 = self.shares.iter().map(|(_, share)| share).sum();
        self.shares.iter_mut().for_each(|(_, share)| *share /= total);
    }

    pub(super) fn is_shown(&self) -> bool {
        self.weight > 0.0
    }

    fn weight_at(&self, rig: &Rig, place: usize) -> f32 {
        self.weight * if self.mask.is_empty() { 1.0 } else { rig.nodes[place].node.map_or(0.0, |node| self.mask[node]) }
    }

    /// Returns the stride of the layers below with its own laid over it. Only its heaviest clip has events.
    pub(super) fn advance(
        &mut self,
        seconds: f32,
        sampler: &Sampler<impl Timeline>,
        events: &mut Events,
        below: Stride,
    ) -> Stride {
        let most = if self.given.fade_seconds > 0.0 { seconds / self.given.fade_seconds } else { 1.0 };
        self.weight = self.given.weight.clamp(self.weight - most, self.weight + most);
        let duration: f32 = self.shares.iter().map(|(clip, share)| sampler.clip(*clip).seconds() * share).sum();
        let step =
            if duration > 0.0 { f64::from(seconds) * f64::from(self.given.speed) / f64::from(duration) } else { 0.0 };
        let covered = self.phase.go_to(self.phase.time + step);
        let stretch_of = |clip: usize| covered.of(clip, sampler.clip(clip).seconds());
        if let Some((clip, _)) = self.shares.iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| self.is_shown()) {
            events.note(&stretch_of(*clip));
        }
        let Some(root) = sampler.root.filter(|_| !self.given.additive) else { return below };
        let (mut own, mut total) = (below, 0.0);
        for (clip, share) in &self.shares {
            total += share;
            own = own.towards(sampler.stride(&stretch_of(*clip)).unwrap_or(below), share / total);
        }
        below.towards(own, self.weight_at(sampler.rig, root.place))
    }

    /// The last two are room to work in.
    pub(super) fn lay_over(&self, pose: &mut Pose, sampler: &Sampler<impl Timeline>, [own, other]: &mut [Pose; 2]) {
        let mut total = 0.0;
        for (clip, share) in &self.shares {
            std::mem::swap(own, other);
            sampler.sample(own, *clip, self.phase() * sampler.clip(*clip).seconds());
            if total > 0.0 {
                own.blend_from(other, share / (total + share));
            }
            total += share;
        }
        if self.given.additive {
            sampler.sample(other, self.given.clip as usize, 0.0);
        }
        for (place, node) in sampler.rig.nodes.iter().enumerate() {
            let (weight, Driven { transform, weights }) = (self.weight_at(sampler.rig, place), own.driven[place]);
            if weight <= 0.0 {
                continue;
            }
            pose.driven[place] = pose.driven[place].or(own.driven[place]);
            let (below, above, first) = (&mut pose.transforms[place], &own.transforms[place], &other.transforms[place]);
            if transform && self.given.additive {
                below.translation += (above.translation - first.translation) * weight;
                below.rotation = (below.rotation
                    * Quat::IDENTITY.slerp(first.rotation.inverse() * above.rotation, weight))
                .normalize();
                below.scale *= Vec3::ONE
                    .lerp(Vec3::select(first.scale.cmpeq(Vec3::ZERO), Vec3::ONE, above.scale / first.scale), weight);
            } else if transform {
                *below = if weight < 1.0 { below.towards(above, weight) } else { *above };
            }
            for at in node.weights.clone().filter(|_| weights) {
                pose.weights[at] +=
                    (own.weights[at] - if self.given.additive { other.weights[at] } else { pose.weights[at] }) * weight;
            }
        }
    }
}
