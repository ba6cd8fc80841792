//! A ray, and what it meets.

use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::Result;
use crate::id::InstanceId;

/// A ray in the world.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// It meets the instances that share a bit with this. All by default.
    pub layers: u32,
    /// Where it starts.
    pub origin: [f32; 3],
    /// Of any length. -Z by default.
    pub direction: [f32; 3],
    /// In metres. With 0, the default, it is endless.
    pub max_distance: f32,
}

/// The nearest triangle that a ray meets.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// In metres.
    pub distance: f32,
    /// 0 if there is none. The other fields are then zero.
    pub instance: InstanceId,
    /// In the world.
    pub position: [f32; 3],
    /// The triangle's, on the side that the ray comes from.
    pub normal: [f32; 3],
    /// In the first set of texture coordinates, or 0 if the mesh has none.
    pub uv: [f32; 2],
    /// The triangle's first corner, as an index of the mesh's vertices.
    pub first_vertex: u32,
    /// Its second.
    pub second_vertex: u32,
    /// Its third.
    pub third_vertex: u32,
    /// How much each of the three counts at that point.
    pub weights: [f32; 3],
    /// Whether it is the triangle's front.
    pub front_facing: bool,
    /// Zero.
    pub reserved: [u8; 7],
}

impl Default for Ray {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            layers: u32::MAX,
            origin: [0.0; 3],
            direction: [0.0, 0.0, -1.0],
            max_distance: 0.0,
        }
    }
}

impl Default for RayHit {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            distance: 0.0,
            instance: InstanceId::default(),
            position: [0.0; 3],
            normal: [0.0; 3],
            uv: [0.0; 2],
            first_vertex: 0,
            second_vertex: 0,
            third_vertex: 0,
            weights: [0.0; 3],
            front_facing: false,
            reserved: [0; 7],
        }
    }
}

impl Ray {
    /// With a unit direction, and a finite length above 0.
    pub(super) fn checked(self) -> Result<Self> {
        check::finite("origin", &self.origin)?;
        let (direction, most) =
            (check::direction("direction", self.direction)?, check::not_negative("max_distance", self.max_distance)?);
        Ok(Self { direction: direction.into(), max_distance: if most > 0.0 { most } else { f32::MAX }, ..self })
    }
}
