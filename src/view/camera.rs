//! The camera as shaders see it.

use glam::{Mat3, Mat4, UVec2, Vec2, Vec3};

use crate::gpu::shaders::CameraConstants;
use crate::scene::camera::{Camera, Projection};
use crate::world::Origin;

/// `camera` must be resolved.
pub(crate) fn camera_constants(camera: &Camera, origin: &Origin, size: UVec2, jitter: Vec2) -> CameraConstants {
    let world = camera.to_world();
    let orthographic = camera.projection == Projection::Orthographic;
    let half_height = if orthographic { camera.half_height } else { (camera.fov_y / 2.0).tan() };
    CameraConstants {
        to_clip: to_clip(camera, Mat3::from_mat4(world)).to_cols_array(),
        eye: origin.offset_of(camera.exact_position()),
        right: world.x_axis.truncate(),
        up: world.y_axis.truncate(),
        forward: -world.z_axis.truncate(),
        z_near: camera.z_near,
        z_far: camera.z_far,
        orthographic: orthographic.into(),
        pixel_size: 2.0 * half_height / size.y as f32,
        half_extent: Vec2::new(half_height * camera.aspect, half_height),
        jitter,
    }
}

/// From a position relative to the eye to the shaders' clip space, with Y down and depth reversed.
/// `axes` are the eye's right, up and back.
pub(crate) fn to_clip(lens: &Camera, axes: Mat3) -> Mat4 {
    let flip = Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0));
    flip * lens.projection_between(lens.z_far, lens.z_near) * Mat4::from_mat3(axes.transpose())
}

/// The same camera through one point of its lens, so that the plane of focus stays where it is in the picture.
pub(crate) fn through_lens(camera: CameraConstants, lens: &Camera, index: u32) -> CameraConstants {
    // In bases that the pixels' jitter does not use.
    let angle = radical_inverse(index, 5) * std::f32::consts::TAU;
    let offset = Vec2::from_angle(angle) * (radical_inverse(index, 7).sqrt() * lens.aperture / 2.0);
    CameraConstants {
        eye: camera.eye + camera.right * offset.x - camera.up * offset.y,
        jitter: camera.jitter - offset / (lens.focus_distance * camera.pixel_size),
        ..camera
    }
}

fn radical_inverse(index: u32, base: u32) -> f32 {
    let (mut rest, mut scale, mut sum) = (index, 1.0, 0.0);
    while rest > 0 {
        scale /= base as f32;
        sum += scale * (rest % base) as f32;
        rest /= base;
    }
    sum
}

/// Offsets from a pixel's centre that cover it evenly however many are taken: the Halton sequence in
/// bases 2 and 3. The first is the centre, so that a single frame is not shifted.
pub(crate) fn jitter(index: u32) -> Vec2 {
    let offset = (Vec2::new(radical_inverse(index, 2), radical_inverse(index, 3)) + 0.5).fract() - 0.5;
    // Off the border, where an edge that lies between two pixels could be taken to cover both.
    offset.max(Vec2::splat(-0.49))
}
