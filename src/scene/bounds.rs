//! Axis-aligned boxes.

use glam::{Mat4, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    pub fn point(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    /// `extent` is half of the size.
    pub fn centered(center: Vec3, extent: Vec3) -> Self {
        Self { min: center - extent, max: center + extent }
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn center(&self) -> Vec3 {
        self.min / 2.0 + self.max / 2.0
    }

    /// Half of the size.
    pub fn extent(&self) -> Vec3 {
        (self.max / 2.0 - self.min / 2.0).max(Vec3::ZERO)
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box around this one after an affine transform.
    #[must_use]
    pub fn transformed(self, transform: &Mat4) -> Self {
        let center = (*transform * self.center().extend(1.0)).truncate();
        let extent = (transform.abs() * self.extent().extend(0.0)).truncate();
        Self::centered(center, extent)
    }
}

impl FromIterator<Vec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = Vec3>>(points: I) -> Self {
        points.into_iter().map(Self::point).fold(Self::EMPTY, Self::union)
    }
}
