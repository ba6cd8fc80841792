//! Where a node is, relative to its parent.

use fra::glam::{Affine3A, EulerRot, Mat3, Mat4, Quat, Vec3};

/// How far from the origin, and how large, an edit can make a node. It keeps every product finite.
pub const MAX_EXTENT: f32 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    pub const fn at(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// A node's as its file has it.
    pub fn of(node: &fra::Node) -> Self {
        let (scale, rotation, translation) = node.scale_rotation_translation();
        Self { translation, rotation, scale }
    }

    /// At `position`, with -Z towards `target` and +Y as far up as it can be.
    pub fn aimed(position: Vec3, target: Vec3) -> Self {
        let back = (position - target).normalize_or(Vec3::Y);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        Self { rotation: Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)), ..Self::at(position) }
    }

    /// Shear is lost, and so is the rotation of a matrix that flattens space.
    pub fn from_matrix(matrix: Mat4) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY };
        Self { translation, rotation, scale }
    }

    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Radians about X, Y and Z. Z is applied first and Y last, so that Y is a heading with a full turn.
    pub fn angles(&self) -> Vec3 {
        let (y, x, z) = self.rotation.to_euler(EulerRot::YXZ);
        Vec3::new(x, y, z)
    }

    pub fn set_angles(&mut self, angles: Vec3) {
        self.rotation = Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z).normalize();
    }

    pub fn is_within_limits(&self) -> bool {
        let within = |vector: Vec3| vector.abs().cmple(Vec3::splat(MAX_EXTENT)).all();
        within(self.translation) && within(self.scale) && self.rotation.is_finite()
    }
}
