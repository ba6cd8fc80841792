//! The keys of one property of one node.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec4};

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
            let (from, to) = (&self.values[first * 4..], &self.values[second * 4..]);
            let short = slerp_of_close(Vec4::from_slice(from), Vec4::from_slice(to), t);
            return short.unwrap_or_else(|| unit(from).slerp(unit(to), t)).normalize();
        }
        let mut value = [0.0; 4];
        self.sample(keys, &mut value);
        unit(&value)
    }
}

/// For unit rotations within 50° of each other, as neighbouring keys mostly are: the series of sin(tθ) / sin θ in
/// cos θ - 1, which needs no angle.
#[inline(always)]
fn slerp_of_close(from: Vec4, to: Vec4, t: f32) -> Option<Quat> {
    let cosine = from.dot(to);
    let (gap, shares) = (cosine.abs() - 1.0, Vec2::new(1.0 - t, t));
    if gap < -0.1 || (from.length_squared() - 1.0).abs() + (to.length_squared() - 1.0).abs() > 1e-5 {
        return None;
    }
    let term = |i: f32| (shares * shares - i * i) * (gap * (i * (2.0 * i + 1.0)).recip());
    let weights = shares * (1.0 + term(1.0) * (1.0 + term(2.0) * (1.0 + term(3.0) * (1.0 + term(4.0)))));
    Some(Quat::from_vec4(from * weights.x + to * weights.y.copysign(cosine)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn close_keys_turn_at_an_even_pace_the_short_way() {
        let (axis, from) = (glam::vec3(0.6, 0.0, 0.8), Quat::from_rotation_y(1.0));
        for (angle, sign) in [(0.0, 1.0), (0.01, -1.0), (0.4, 1.0), (0.87, -1.0)] {
            for t in [0.0, 0.2, 0.7, 1.0] {
                let turned = |share: f32| Quat::from_axis_angle(axis, angle * share) * from;
                let got = slerp_of_close(from.into(), (turned(1.0) * sign).into(), t).unwrap();
                assert!(got.abs_diff_eq(turned(t), 5e-7), "{got} at {t} of {angle}");
            }
        }
    }
}
