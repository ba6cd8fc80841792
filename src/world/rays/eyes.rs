//! Where the cameras are, which decides how coarse a mesh that rays meet may be.

use glam::Vec3;

use crate::gpu::shaders::{CameraConstants, TraceConstants};

/// Of the error that a view allows what it rasterizes. A shadow or a mirror can show a far object larger than it is seen.
const SHARE_OF_ERROR: f32 = 0.25;
/// A camera can move so many times its near distance before the levels are chosen again.
const SLACK: f32 = 20.0;

/// Those of the views that trace, each with its `lod_error`.
pub(crate) trait Cameras: Iterator<Item = (CameraConstants, f32)> + Clone {}

impl<T: Iterator<Item = (CameraConstants, f32)> + Clone> Cameras for T {}

/// A ball around the cameras.
#[derive(Clone, Copy, Default)]
pub(super) struct Eyes {
    center: Vec3,
    radius: f32,
    /// For each metre from the ball.
    error: f32,
}

impl Eyes {
    /// Returns whether levels must be chosen again.
    pub fn follow(&mut self, cameras: impl Cameras) -> bool {
        let error_of = |(camera, pixels): (CameraConstants, f32)| match camera.orthographic {
            0 => (SHARE_OF_ERROR * pixels * camera.pixel_size).min(1.0),
            _ => 0.0,
        };
        let error = cameras.clone().map(error_of).reduce(f32::min).unwrap_or(0.0);
        let reach_from = |center: Vec3| cameras.clone().map(|(it, _)| it.eye.distance(center)).fold(0.0, f32::max);
        if (error / 2.0..=error).contains(&self.error) && (error == 0.0 || reach_from(self.center) <= self.radius) {
            return false;
        }
        let (center, near) =
            cameras.clone().next().map_or_else(Default::default, |(first, _)| (first.eye, first.z_near));
        *self = Self { center, radius: reach_from(center) + SLACK * near.abs(), error };
        true
    }

    pub fn fill(&self, constants: &mut TraceConstants) {
        (constants.eyes_center, constants.eyes_radius, constants.level_error) = (self.center, self.radius, self.error);
    }
}
