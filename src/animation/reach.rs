//! Inverse kinematics: the turns that bring a limb to a point, or a head to face one.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::Result;

/// Where a hand or a foot should be. Its parent and its grandparent bend, and it keeps the way that it faces.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The hand or the foot.
    pub node: u32,
    /// In the world. The limb stretches towards one that is too far.
    pub target: [f32; 3],
    /// The way that the elbow or the knee should point, in the world. With 0, the default, it bends as it does now.
    pub bend: [f32; 3],
    /// From 0 to 1, the default.
    pub weight: f32,
}

/// What a node should face.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LookAt {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The head, or whatever turns.
    pub node: u32,
    /// In the world.
    pub target: [f32; 3],
    /// The way that the node faces in the model's space while that is at rest. +Z by default, as glTF has it.
    pub forward: [f32; 3],
    /// The most that it turns, in radians. Pi by default.
    pub max_angle: f32,
    /// From 0 to 1, the default.
    pub weight: f32,
}

impl Default for Reach {
    fn default() -> Self {
        Self { size: size_of::<Self>() as u32, node: 0, target: [0.0; 3], bend: [0.0; 3], weight: 1.0 }
    }
}

impl Default for LookAt {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            node: 0,
            target: [0.0; 3],
            forward: [0.0, 0.0, 1.0],
            max_angle: PI,
            weight: 1.0,
        }
    }
}

/// The shortest turn from one direction to another, or none if either has no length.
pub(super) fn turn_between(from: Vec3, to: Vec3) -> Quat {
    let both = from.as_dvec3().try_normalize().zip(to.as_dvec3().try_normalize());
    both.map_or(Quat::IDENTITY, |(from, to)| glam::DQuat::from_rotation_arc(from, to).as_quat())
}

impl Reach {
    /// How the two bones between three joints turn in the world.
    pub(crate) fn turns(&self, [top, middle, end]: [Vec3; 3]) -> Result<[Quat; 2]> {
        check::finite("target", &self.target)?;
        check::finite("bend", &self.bend)?;
        let weight = check::clamped("weight", self.weight, 0.0..=1.0)?;
        let (upper, lower, way) = (middle - top, end - middle, end.lerp(self.target.into(), weight) - top);
        let (old_axis, [a, b]) = ((end - top).normalize_or(Vec3::NEG_Y), [upper.length(), lower.length()]);
        let (axis, span) = (way.normalize_or(old_axis), way.length().max((a - b).abs()).min(a + b).max(1e-12));
        // The limb swings as a whole, and then opens or closes in its own plane.
        let sideways =
            |way: Vec3, axis| Some(way.reject_from_normalized(axis)).filter(|it| it.length() > 1e-4 * way.length());
        let (swing, wanted) = (turn_between(old_axis, axis), sideways(self.bend.into(), axis).map(Vec3::normalize));
        let swung = sideways(swing * upper, axis)
            .map(Vec3::normalize)
            .or(wanted)
            .unwrap_or_else(|| axis.any_orthonormal_vector());
        let roll = wanted.map_or(0.0, |wanted| swung.cross(wanted).dot(axis).atan2(swung.dot(wanted)));
        let roll = Quat::from_axis_angle(axis, roll * weight);
        let along = (a * a - b * b + span * span) / (2.0 * span);
        let new_upper = axis * along + roll * swung * (a * a - along * along).max(0.0).sqrt();
        let first = turn_between(roll * swing * upper, new_upper) * roll * swing;
        Ok([first, turn_between(first * lower, axis * span - new_upper) * first])
    }
}

impl LookAt {
    /// How a node turns in the world, that stands somewhere and faces some way.
    pub(crate) fn turn(&self, position: Vec3, facing: Vec3) -> Result<Quat> {
        check::finite("target", &self.target)?;
        let most = check::clamped("max_angle", self.max_angle, 0.0..=PI)?;
        let weight = check::clamped("weight", self.weight, 0.0..=1.0)?;
        let (axis, angle) = turn_between(facing, Vec3::from(self.target) - position).to_axis_angle();
        Ok(Quat::from_axis_angle(axis, angle.min(most) * weight))
    }
}
