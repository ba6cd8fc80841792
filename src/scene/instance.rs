//! One mesh with a material, somewhere in the world.

use glam::Mat4;
use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::Result;
use crate::id::{Id, MaterialId, MeshId};

/// Whether an instance is expected to move.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
pub enum Mobility {
    /// It moves freely, and its shadows are drawn every frame.
    Dynamic = 0,
    /// It rarely changes, so shadow maps keep it between frames. A change redraws them.
    Static = 1,
}

/// One mesh with a material, somewhere in the world.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Dynamic by default.
    pub mobility: Mobility,
    /// What to draw. Once the mesh is destroyed, the instance draws nothing.
    pub mesh: MeshId,
    /// 0 gives the default material, and so does a material that has been destroyed.
    pub material: MaterialId,
    /// Object to world, affine: the bottom row is taken as 0, 0, 0, 1. A negative determinant reverses the winding.
    pub transform: [f32; 16],
    /// Whether it is drawn. True by default.
    pub visible: bool,
    /// Whether it blocks light. True by default.
    pub cast_shadows: bool,
    /// Must be zero.
    pub reserved: [u8; 6],
    /// The views that share a bit with this show it. 1 by default.
    pub layers: u32,
    /// Multiplies what its material emits. 1 by default.
    pub emission: f32,
    /// Multiplies its material's base colour and alpha. White by default.
    pub tint: [f32; 4],
    /// For its material's shader.
    pub data: [f32; 8],
}

impl Default for Instance {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            mobility: Mobility::Dynamic,
            mesh: MeshId::default(),
            material: MaterialId::default(),
            transform: Mat4::IDENTITY.to_cols_array(),
            visible: true,
            cast_shadows: true,
            reserved: [0; 6],
            layers: 1,
            emission: 1.0,
            tint: [1.0; 4],
            data: [0.0; 8],
        }
    }
}

impl Instance {
    pub(crate) fn check(&self) -> Result<()> {
        self.mesh.check_kind()?;
        if !self.material.is_none() {
            self.material.check_kind()?;
        }
        check::none_negative("emission", &[self.emission])?;
        check::none_negative("tint", &self.tint)?;
        check::finite("data", &self.data)?;
        check::finite("transform", &self.transform)
    }
}
