//! The point of view, which flying, walking and scripts all move.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fra::Camera;
use fra::glam::{EulerRot, Mat4, Quat, Vec2, Vec3};

/// Radians for each count of the mouse.
const SENSITIVITY: f32 = 0.0022;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Eye {
    pub position: Vec3,
    /// Radians to the left of -Z.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// A scene's camera may lean. It rights itself when it is turned.
    roll: f32,
}

impl Eye {
    pub fn of(camera: &Camera) -> Self {
        let world = camera.to_world();
        Self::at(world.w_axis.truncate(), Quat::from_mat4(&world))
    }

    pub fn at(position: Vec3, rotation: Quat) -> Self {
        let (yaw, pitch, roll) = rotation.to_euler(EulerRot::YXZ);
        Self { position, yaw, pitch, roll }
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, self.roll)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    /// Turns X for right and Z for back into a level direction of the world.
    pub fn heading(&self) -> Quat {
        Quat::from_rotation_y(self.yaw)
    }

    pub fn aim(&mut self, yaw: f32, pitch: f32) {
        (self.yaw, self.pitch, self.roll) = ((yaw + PI).rem_euclid(TAU) - PI, pitch.clamp(-FRAC_PI_2, FRAC_PI_2), 0.0);
    }

    pub fn look_at(&mut self, target: Vec3) {
        let line = target - self.position;
        self.aim(f32::atan2(-line.x, -line.z), f32::atan2(line.y, line.with_y(0.0).length()));
    }

    /// Turns by a motion of the mouse.
    pub fn look(&mut self, motion: Vec2) {
        self.aim(self.yaw - motion.x * SENSITIVITY, self.pitch - motion.y * SENSITIVITY);
    }

    pub fn camera(&self, lens: &Camera) -> Camera {
        let view = Mat4::from_quat(self.rotation().inverse()) * Mat4::from_translation(-self.position);
        Camera { view: view.to_cols_array(), ..*lens }
    }
}
