//! The player that every level has: a walker that the keys steer, with the view in its head.

use fra::Key;
use fra::glam::Vec3;

use super::controls::{Control, Controls, Pad};
use super::eye::Eye;
use super::surroundings::Obstacles;
use super::walker::{SKIN, Walker, Wish};

/// Above the feet.
pub const EYE_HEIGHT: f32 = 1.65;
const LONGEST_STEP: f32 = 1.0 / 60.0;
/// In radians a second, with a stick all the way over.
const STICK_TURN: f32 = 3.0;

/// In metres and seconds.
#[derive(Clone, Copy)]
pub struct Gait {
    pub walk_speed: f32,
    pub run_speed: f32,
    pub jump_speed: f32,
    /// Characters have it too.
    pub gravity: f32,
}

impl Default for Gait {
    fn default() -> Self {
        Self { walk_speed: 5.0, run_speed: 8.0, jump_speed: 7.5, gravity: 20.0 }
    }
}

#[derive(Default)]
pub struct FirstPerson {
    pub gait: Gait,
    pub walker: Walker,
    /// False until the step after it was put somewhere.
    settled: bool,
}

pub fn feet(eye: &Eye) -> Vec3 {
    eye.position - Vec3::Y * EYE_HEIGHT
}

impl FirstPerson {
    /// To be called when the eye has been put somewhere else.
    pub fn teleported(&mut self) {
        *self = Self { gait: self.gait, ..Self::default() };
    }

    pub fn advance(&mut self, eye: &mut Eye, obstacles: &Obstacles, controls: &Controls, dt: f32) {
        if !std::mem::replace(&mut self.settled, true) {
            // A camera may hang lower than a person's eyes, which would bury the legs.
            if let Some(floor) = obstacles.cast_ray(eye.position, Vec3::NEG_Y, EYE_HEIGHT + SKIN) {
                eye.position.y = floor.position.y + EYE_HEIGHT + SKIN;
            }
        }
        let (carry, turn) = self.walker.ride(feet(eye), obstacles, dt).unwrap_or_default();
        let yaw = turn + controls.stick("right_stick_right", "right_stick_left") * STICK_TURN * dt;
        let pitch = controls.stick("right_stick_down", "right_stick_up") * STICK_TURN * dt;
        eye.position += carry;
        if (yaw, pitch) != (0.0, 0.0) {
            eye.aim(eye.yaw + yaw, eye.pitch + pitch);
        }
        let (steps, wish) = ((dt / LONGEST_STEP - 0.01).ceil().max(1.0), self.wish(eye, controls));
        for _ in 0..steps as u32 {
            eye.position += self.walker.step(feet(eye), wish, self.gait.gravity, obstacles, dt / steps);
        }
    }

    fn wish(&self, eye: &Eye, controls: &Controls) -> Wish {
        let right = controls.axis(&[Key::A, Key::Left], &[Key::D, Key::Right])
            + controls.stick("left_stick_left", "left_stick_right");
        let back = controls.axis(&[Key::W, Key::Up], &[Key::S, Key::Down])
            + controls.stick("left_stick_up", "left_stick_down");
        let is_down = |keys, pad| controls.any(keys) || controls.is_down(Control::Pad(Pad(pad)));
        let speed = if is_down(&[Key::ShiftLeft, Key::ShiftRight], "left_stick") {
            self.gait.run_speed
        } else {
            self.gait.walk_speed
        };
        Wish {
            velocity: eye.heading() * Vec3::new(right, 0.0, back).clamp_length_max(1.0) * speed,
            jump: if is_down(&[Key::Space], "south") { self.gait.jump_speed } else { 0.0 },
        }
    }
}
