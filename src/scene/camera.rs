//! Cameras and their projections.

use glam::{DVec3, Mat3, Mat4, Vec3, Vec4};
use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::{Result, ensure};

/// How a camera flattens space.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    /// Distant things are smaller.
    Perspective = 0,
    /// Lines of sight are parallel.
    Orthographic = 1,
}

/// A view matrix with perspective or orthographic parameters.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Perspective by default.
    pub projection: Projection,
    /// World to view: the camera looks along -Z, with +Y up. A scale in it is ignored.
    pub view: [f32; 16],
    /// A perspective camera's whole vertical angle, in radians. 60 degrees by default.
    pub fov_y: f32,
    /// Half of the height that an orthographic camera sees, in metres. 1 by default.
    pub half_height: f32,
    /// Width over height, or 0 to follow the target.
    pub aspect: f32,
    /// The distance to the near plane. 0.1 by default.
    pub z_near: f32,
    /// The distance to the far plane, or 0 for the renderer's draw distance.
    pub z_far: f32,
    /// The diameter of a perspective camera's lens in metres: its focal length over its f-number. With 0, the default,
    /// everything is sharp.
    pub aperture: f32,
    /// The distance of the plane that is sharp. 10 by default.
    pub focus_distance: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            projection: Projection::Perspective,
            view: Mat4::IDENTITY.to_cols_array(),
            fov_y: std::f32::consts::FRAC_PI_3,
            half_height: 1.0,
            aspect: 0.0,
            z_near: 0.1,
            z_far: 0.0,
            aperture: 0.0,
            focus_distance: 10.0,
        }
    }
}

impl Camera {
    /// This camera, moved to `eye` and turned to `target`. An `up` along the line of sight is replaced.
    #[must_use]
    pub fn looking_at(self, eye: Vec3, target: Vec3, up: Vec3) -> Self {
        let back = (eye - target).normalize_or(Vec3::Z);
        let right = up.cross(back).try_normalize().unwrap_or_else(|| back.any_orthonormal_vector());
        let turn = Mat3::from_cols(right, back.cross(right), back).transpose();
        // Far from the origin, each rounding of the sum would move the eye by millimetres.
        let shift = -(turn.as_dmat3() * eye.as_dvec3()).as_vec3();
        Self { view: Mat4::from_mat3_translation(turn, shift).to_cols_array(), ..self }
    }

    /// This camera, placed so that it sees all of a box from the front, a little above and to the right.
    /// `aspect` is the target's width over its height. A box more than 10^19 across overflows, and a renderer
    /// refuses that camera.
    #[must_use]
    pub fn framing(self, min: Vec3, max: Vec3, aspect: f32) -> Self {
        let (center, half) = ((min + max) / 2.0, (max - min) / 2.0);
        let half = if half.length() > 0.0 { half } else { Vec3::ONE };
        let radius = half.length();
        let back = Vec3::new(0.35, 0.3, 1.0).normalize();
        let right = Vec3::Y.cross(back).normalize();
        let (up, slope) = (back.cross(right), (self.fov_y / 2.0).tan());
        let fit = |corner: Vec3| (corner.dot(right).abs() / aspect).max(corner.dot(up).abs()) * 1.08;
        let corners =
            (0..8).map(|i| half * Vec3::from_array([1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 })));
        let distance =
            corners.clone().map(|corner| corner.dot(back) + fit(corner) / slope).fold(radius * 1.05, f32::max);
        let half_height = corners.map(fit).fold(0.0, f32::max);
        let lens = Self { half_height, z_near: radius * 0.01, z_far: distance + radius * 20.0, ..self };
        lens.looking_at(center + back * distance, center, Vec3::Y)
    }

    /// Where the camera is.
    pub fn position(&self) -> Vec3 {
        self.exact_position().as_vec3()
    }

    pub(crate) fn exact_position(&self) -> DVec3 {
        Mat4::from_cols_array(&self.view).as_dmat4().inverse().w_axis.truncate()
    }

    /// View to world, without scale, shear or mirroring.
    pub fn to_world(&self) -> Mat4 {
        let world = Mat4::from_cols_array(&self.view).inverse();
        let back = world.z_axis.truncate().normalize();
        let right = world.y_axis.truncate().cross(back).normalize();
        let eye = self.position().extend(1.0);
        Mat4::from_cols(right.extend(0.0), back.cross(right).extend(0.0), back.extend(0.0), eye)
    }

    /// This camera with its zeros filled in from the target and the draw distance.
    pub(crate) fn resolved(&self, aspect: f32, draw_distance: f32) -> Self {
        let z_far = if self.z_far > 0.0 { self.z_far } else { draw_distance.max(self.z_near * 2.0) };
        Self { aspect: if self.aspect > 0.0 { self.aspect } else { aspect }, z_far, ..*self }
    }

    /// View to clip space of a resolved camera, with Y up and depth 0 at `zero` and 1 at `one`.
    pub(crate) fn projection_between(&self, zero: f32, one: f32) -> Mat4 {
        let span = zero - one;
        let (scale, z_axis, w_axis) = match self.projection {
            Projection::Perspective => {
                (1.0 / (self.fov_y / 2.0).tan(), Vec4::new(0.0, 0.0, one / span, -1.0), Vec4::Z * (one / span * zero))
            }
            Projection::Orthographic => (1.0 / self.half_height, Vec4::Z / span, Vec4::new(0.0, 0.0, zero / span, 1.0)),
        };
        Mat4::from_cols(Vec4::X * (scale / self.aspect), Vec4::Y * scale, z_axis, w_axis)
    }

    /// With rounding errors clamped.
    pub(crate) fn checked(mut self) -> Result<Self> {
        check::finite("view", &self.view)?;
        ensure!(self.to_world().is_finite(), InvalidArgument, "view cannot be inverted");
        self.fov_y = check::clamped("fov_y", self.fov_y, 1e-5..=std::f32::consts::PI - 1e-3)?;
        check::positive("half_height", self.half_height)?;
        self.aspect = check::not_negative("aspect", self.aspect)?;
        match self.projection {
            Projection::Perspective => check::positive("z_near", self.z_near)?,
            Projection::Orthographic => check::finite("z_near", &[self.z_near])?,
        }
        self.z_far = check::not_negative("z_far", self.z_far)?;
        self.aperture = check::not_negative("aperture", self.aperture)?;
        check::positive("focus_distance", self.focus_distance)?;
        let (near, far) = (self.z_near, self.z_far);
        ensure!(far == 0.0 || far > near, InvalidArgument, "z_far is {far}, and must be 0 or beyond z_near, {near}");
        Ok(self)
    }
}
