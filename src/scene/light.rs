//! Analytic lights.

use glam::Vec3;
use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::{Result, ensure};

/// The shape of a light.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightKind {
    /// Shines in all directions. Irradiance is `intensity` over the distance squared.
    Point = 0,
    /// Shines from infinitely far away. Irradiance is `intensity`.
    Directional = 1,
    /// A point light within a cone.
    Spot = 2,
    /// A one-sided rectangle of radiance `intensity`. It is not seen and blocks no light.
    Area = 3,
}

/// A light. Fields that its kind does not use are ignored.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Point by default.
    pub kind: LightKind,
    /// Where it is; an area light's centre.
    pub position: [f32; 3],
    /// The way that the light travels; an area light's normal. Down by default.
    pub direction: [f32; 3],
    /// The direction of an area light's width.
    pub tangent: [f32; 3],
    /// Linear colour, which multiplies the intensity.
    pub color: [f32; 3],
    /// Candela for point and spot lights, lux for directional ones, and radiance for area ones.
    pub intensity: f32,
    /// The distance at which the light has faded to nothing. With 0 it does not fade, and is cut off
    /// at `sqrt(intensity * 1000)`.
    pub radius: f32,
    /// The cosine of the half-angle within which a spot light is at full strength.
    pub inner_cutoff: f32,
    /// The cosine of the half-angle beyond which a spot light is dark.
    pub outer_cutoff: f32,
    /// Half of an area light's extent along `tangent`.
    pub half_width: f32,
    /// Half of an area light's extent along `cross(direction, tangent)`.
    pub half_height: f32,
    /// Whether it casts shadows. False by default, and true for a model's lights.
    pub cast_shadows: bool,
    /// Must be zero.
    pub reserved: [u8; 3],
    /// It lights the views that share a bit with this. All by default.
    pub layers: u32,
    /// The radius of a point or spot light's bulb in metres, or of a directional light's disc in radians, which
    /// softens its shadows. 0 by default. The sun's is 0.0047.
    pub source_radius: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            kind: LightKind::Point,
            position: [0.0; 3],
            direction: [0.0, -1.0, 0.0],
            tangent: [1.0, 0.0, 0.0],
            color: [1.0; 3],
            intensity: 1.0,
            radius: 0.0,
            inner_cutoff: 1.0,
            outer_cutoff: std::f32::consts::FRAC_1_SQRT_2,
            half_width: 0.5,
            half_height: 0.5,
            cast_shadows: false,
            reserved: [0; 3],
            layers: u32::MAX,
            source_radius: 0.0,
        }
    }
}

impl Light {
    /// A point light.
    pub fn point(position: Vec3, color: Vec3, radius: f32, intensity: f32) -> Self {
        Self { position: position.into(), color: color.into(), radius, intensity, ..Self::default() }
    }

    /// A directional light that travels along `direction`.
    pub fn directional(direction: Vec3, color: Vec3, intensity: f32) -> Self {
        Self {
            kind: LightKind::Directional,
            direction: direction.into(),
            ..Self::point(Vec3::ZERO, color, 0.0, intensity)
        }
    }

    /// A spot light. `inner` and `outer` are the cone's half-angles in radians.
    pub fn spot(
        position: Vec3,
        direction: Vec3,
        color: Vec3,
        radius: f32,
        inner: f32,
        outer: f32,
        intensity: f32,
    ) -> Self {
        Self {
            kind: LightKind::Spot,
            direction: direction.into(),
            inner_cutoff: inner.cos(),
            outer_cutoff: outer.cos(),
            ..Self::point(position, color, radius, intensity)
        }
    }

    /// A rectangular light that shines along `normal`.
    pub fn area(
        center: Vec3,
        normal: Vec3,
        tangent: Vec3,
        half_width: f32,
        half_height: f32,
        color: Vec3,
        intensity: f32,
    ) -> Self {
        Self {
            kind: LightKind::Area,
            direction: normal.into(),
            tangent: tangent.into(),
            half_width,
            half_height,
            ..Self::point(center, color, 0.0, intensity)
        }
    }

    /// With rounding errors clamped.
    pub(crate) fn checked(mut self) -> Result<Self> {
        check::finite("position", &self.position)?;
        check::finite("direction", &self.direction)?;
        check::finite("tangent", &self.tangent)?;
        check::raise_to_zero("color", &mut self.color)?;
        self.intensity = check::not_negative("intensity", self.intensity)?;
        self.radius = check::not_negative("radius", self.radius)?;
        self.source_radius = check::not_negative("source_radius", self.source_radius)?;
        self.inner_cutoff = check::clamped("inner_cutoff", self.inner_cutoff, -1.0..=1.0)?;
        self.outer_cutoff = check::clamped("outer_cutoff", self.outer_cutoff, -1.0..=1.0)?;
        self.half_width = check::not_negative("half_width", self.half_width)?;
        self.half_height = check::not_negative("half_height", self.half_height)?;
        if self.kind != LightKind::Point {
            let direction = check::direction("direction", self.direction)?;
            if self.kind == LightKind::Area {
                let across = direction.cross(check::direction("tangent", self.tangent)?).length();
                ensure!(across > 1e-4, InvalidArgument, "tangent is parallel to direction");
            }
        }
        Ok(self)
    }
}
