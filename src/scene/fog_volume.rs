//! Fog in a box or a ball.

use glam::Mat4;
use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::Result;

/// Volumetric fog within a box or a ball. It adds to any other.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FogVolume {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// It shows in the views that share a bit with this. 1 by default, as for an instance.
    pub layers: u32,
    /// Takes a cube of 1 around the origin to the world.
    pub transform: [f32; 16],
    /// The share of light that it takes per metre. 0.5 by default.
    pub density: f32,
    /// The share of that which it scatters, from 0 to 1. White by default.
    pub color: [f32; 3],
    /// The radiance that it has of its own, where it is thick. 0 by default.
    pub emission: [f32; 3],
    /// The share of the way from its border to its middle over which it thickens, from 0 to 1. 0.5 by default.
    pub softness: f32,
    /// Whether it fills only the ball within that cube. False by default.
    pub is_round: bool,
    /// Must be zero.
    pub reserved: [u8; 3],
}

impl Default for FogVolume {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            layers: 1,
            transform: Mat4::IDENTITY.to_cols_array(),
            density: 0.5,
            color: [1.0; 3],
            emission: [0.0; 3],
            softness: 0.5,
            is_round: false,
            reserved: [0; 3],
        }
    }
}

impl FogVolume {
    /// With rounding errors clamped.
    pub(crate) fn checked(mut self) -> Result<Self> {
        check::finite("transform", &self.transform)?;
        self.density = check::not_negative("density", self.density)?;
        check::shares("color", &mut self.color)?;
        check::raise_to_zero("emission", &mut self.emission)?;
        self.softness = check::clamped("softness", self.softness, 0.0..=1.0)?;
        Ok(self)
    }
}
