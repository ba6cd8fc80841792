//! The point that shaders' positions are relative to.

use glam::{DVec3, Vec3};

use crate::scene::camera::{Camera, Projection};

/// It keeps near a camera, and moves seldom, since the lights, their
/// shadow maps and the rays' structure must follow.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Origin {
    pub position: Vec3,
    /// Beyond this length, floats are too coarse for what the camera can see up close.
    pub vast_size: f32,
}

impl Origin {
    pub fn follow(&mut self, camera: &Camera) {
        let detail = if camera.projection == Projection::Orthographic { camera.half_height } else { camera.z_near };
        self.vast_size = (detail * 2048.0).clamp(256.0, 1e18).log2().ceil().exp2();
        // Whole steps are taken from any position near them without rounding.
        let (eye, reach, step) = (camera.position(), self.vast_size / 4.0, self.vast_size / 256.0);
        if (eye - self.position).abs().max_element() > reach {
            self.position = if eye.abs().max_element() > reach { (eye / step).round() * step } else { Vec3::ZERO };
        }
    }

    pub fn offset_of(&self, position: DVec3) -> Vec3 {
        (position - self.position.as_dvec3()).as_vec3()
    }
}
