//! The keys of one property of one node.

use std::sync::Arc;

use glam::{Quat, Vec4};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    /// All of a node's, or the numbers that a pointer names.
    Weights,
    /// One of a node's.
    Weight(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Hermite. Each key has an in-tangent, a value and an out-tangent.
    CubicSpline,
}

impl Property {
    pub(crate) fn moves(self) -> bool {
        !matches!(self, Self::Weights | Self::Weight(_))
    }
}

#[derive(Clone)]
pub(crate) struct Track {
    /// The node's place in the rig.
    pub target: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// At least one, and never falling.
    pub times: Arc<[f32]>,
    pub values: Arc<[f32]>,
}

/// The keys around a time, and how far it is from the first to the second. Outside the keys, both are the nearest one.
pub(super) type Keys = (usize, usize, f32);

impl Track {
    pub(super) fn keys_at(&self, time: f32) -> Keys {
        match self.times.partition_point(|key| *key <= time) {
            0 => (0, 0, 0.0),
            next if next == self.times.len() => (next - 1, next - 1, 0.0),
            next => (next - 1, next, (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1])),
        }
    }

    /// Fills `out`, which is as long as one value.
    #[inline(always)]
    pub(super) fn sample(&self, (first, second, t): Keys, out: &mut [f32]) {
        let width = out.len();
        for (index, out) in out.iter_mut().enumerate() {
            let value = |entry: usize| self.values[entry * width + index];
            *out = match self.interpolation {
                Interpolation::Step => value(first),
                Interpolation::Linear => value(first) + (value(second) - value(first)) * t,
                Interpolation::CubicSpline => {
                    let (u, seconds) = (1.0 - t, self.times[second] - self.times[first]);
                    let ends = u * u * (1.0 + 2.0 * t) * value(first * 3 + 1)
                        + t * t * (1.0 + 2.0 * u) * value(second * 3 + 1);
                    ends + seconds * t * u * (u * value(first * 3 + 2) - t * value(second * 3))
                }
            };
        }
    }

    #[inline]
    pub(super) fn sample_rotation(&self, keys @ (first, second, t): Keys) -> Quat {
        let unit = |value: &[f32]| Quat::from_vec4(Vec4::from_slice(value).normalize_or(Vec4::W));
        if self.interpolation == Interpolation::Linear {
            return unit(&self.values[first * 4..]).slerp(unit(&self.values[second * 4..]), t).normalize();
        }
        let mut value = [0.0; 4];
        self.sample(keys, &mut value);
        unit(&value)
    }
}
