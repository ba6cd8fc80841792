//! A material that is projected onto whatever lies in a box.

use std::f32::consts::PI;

use glam::Mat4;
use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::{Result, ensure};
use crate::id::{Id, InstanceId, MaterialId};

/// A material's colour, normals, roughness and emission, laid over the surfaces in a box. Its alpha says how much.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decal {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// It shows on the instances that share a bit with this. All by default.
    pub layers: u32,
    /// Once that is destroyed, the decal shows nothing.
    pub material: MaterialId,
    /// One that it moves with, and is hidden and gone with, or 0.
    pub instance: InstanceId,
    /// Takes a cube of 1 around the origin to that instance's space, or to the world. The picture lies in its XY plane, and
    /// is projected along -Z.
    pub transform: [f32; 16],
    /// Multiplies the material's alpha. This and the next four are from 0 to 1, the default.
    pub opacity: f32,
    /// How much it changes the base colour.
    pub color_strength: f32,
    /// How much its normal map, if it has one, changes the normals.
    pub normal_strength: f32,
    /// How much it changes roughness and metalness.
    pub roughness_strength: f32,
    /// How much it changes the emission.
    pub emission_strength: f32,
    /// It fades out on surfaces that are turned away from it by this many radians. 1.4 by default.
    pub max_angle: f32,
    /// A higher one lies on top, and so does the later of two equal ones.
    pub order: i32,
    /// Whether it shows on `instance` alone.
    pub only_instance: bool,
    /// Must be zero.
    pub reserved: [u8; 3],
}

impl Default for Decal {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            layers: u32::MAX,
            material: MaterialId::default(),
            instance: InstanceId::default(),
            transform: Mat4::IDENTITY.to_cols_array(),
            opacity: 1.0,
            color_strength: 1.0,
            normal_strength: 1.0,
            roughness_strength: 1.0,
            emission_strength: 1.0,
            max_angle: 1.4,
            order: 0,
            only_instance: false,
            reserved: [0; 3],
        }
    }
}

impl Decal {
    /// With rounding errors clamped. It checks all but whether its ids are alive.
    pub(crate) fn checked(self) -> Result<Self> {
        check::finite("transform", &self.transform)?;
        if !self.instance.is_none() {
            self.instance.check_kind().map_err(|error| error.within("instance"))?;
        }
        ensure!(!self.only_instance || !self.instance.is_none(), InvalidArgument, "only_instance needs an instance");
        let share = |name, value| check::clamped(name, value, 0.0..=1.0);
        Ok(Self {
            opacity: share("opacity", self.opacity)?,
            color_strength: share("color_strength", self.color_strength)?,
            normal_strength: share("normal_strength", self.normal_strength)?,
            roughness_strength: share("roughness_strength", self.roughness_strength)?,
            emission_strength: share("emission_strength", self.emission_strength)?,
            max_angle: check::clamped("max_angle", self.max_angle, 0.0..=PI)?,
            ..self
        })
    }
}
