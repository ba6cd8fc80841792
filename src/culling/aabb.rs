//! Axis-aligned boxes.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, Vec3};

/// An axis-aligned box. It is valid when `min <= max`, so it may be flat or endless, but holds no NaN.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Aabb {
    /// The lowest corner.
    pub min: [f32; 3],
    /// The highest corner.
    pub max: [f32; 3],
}

impl Aabb {
    /// The box between two corners, which are not checked or reordered.
    pub fn new(min: impl Into<[f32; 3]>, max: impl Into<[f32; 3]>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// The bounds of some points. Those of none are not valid.
    pub(super) fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let nothing = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let (min, max) = points.into_iter().fold(nothing, |(min, max), point| (min.min(point), max.max(point)));
        Self::new(min, max)
    }

    #[inline]
    pub(super) fn is_valid(&self) -> bool {
        Vec3::from(self.min).cmple(self.max.into()).all()
    }

    pub(super) fn touches(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub(super) fn distance_squared(&self, point: Vec3) -> f32 {
        (Vec3::from(self.min) - point).max(point - Vec3::from(self.max)).max(Vec3::ZERO).length_squared()
    }

    /// The bounds of this box after an affine transform, rounded outwards.
    pub(super) fn transformed(&self, transform: &DMat4) -> Self {
        let (mut min, mut max) = (transform.w_axis.truncate(), transform.w_axis.truncate());
        for axis in 0..3 {
            let [low, high] = [self.min, self.max].map(|end| transform.col(axis).truncate() * f64::from(end[axis]));
            min += low.min(high);
            max += low.max(high);
        }
        Self::new(min.as_vec3().to_array().map(f32::next_down), max.as_vec3().to_array().map(f32::next_up))
    }
}
