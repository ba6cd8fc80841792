//! The images and buffers that stages pass on to each other.

use glam::UVec2;

use super::steady::Steady;
use crate::error::Result;
use crate::gpu::{Buffer, Format, Gpu, Image, ImageDesc, ImageUsage, Transients};

pub(super) const COLOR_FORMAT: Format = Format::R16G16B16A16_SFLOAT;

/// All start as zeros, and are made anew when the size changes. Both renderers fill all but `material`.
pub(super) struct Targets {
    /// Linear radiance with premultiplied alpha. After the geometry stage it holds emission alone.
    pub color: Image,
    /// A stage that cannot work in place writes here, and then calls [`Self::swap_colors`].
    pub spare_color: Image,
    /// `R32_SFLOAT`, reversed, of the opaque surfaces: 0 where there is none.
    pub depth: Image,
    /// `R32_UINT`: the shading normal in world space, by `pack_direction`.
    pub normal: Image,
    /// `R32G32B32A32_UINT`: see `gbuffer.glsl`.
    pub material: Image,
    /// `R16G16B16A16_SFLOAT`: see `motion_of` in `frame.glsl`.
    pub motion: Image,
    /// `R32G32_UINT`, of the nearest surface, a translucent one included: its instance's slot plus 1 (0
    /// where there is none), and the bits of its depth.
    pub instance: Image,
    /// `R8G8B8A8_UNORM`: the finished picture, encoded as sRGB.
    pub picture: Image,
    /// Read these through [`Self::surfaces`].
    pub steady: Option<Steady>,
    /// For what a stage needs only while it runs.
    pub transients: Transients,
    /// Has the next frame start from new targets.
    pub is_stale: bool,

    /// Each of these is in use only in frames whose constants say so.
    pub shadow_atlas: Option<Image>,
    pub light_cells: Option<Buffer>,
    /// `R32_SFLOAT`: how open each pixel is.
    pub ambient_occlusion: Option<Image>,
    /// The glow, from half the size down.
    pub bloom: Vec<Image>,
    /// Automatic exposure in stops. Read it through `declare_exposure`.
    pub exposure: Option<Buffer>,
    /// What the ray tracer hands to its denoiser.
    pub signals: Option<super::trace::Signals>,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        let image = |name, format, usage| {
            let image = Image::new(gpu, name, ImageDesc::new(size, format, usage))?;
            gpu.upload(|commands| {
                commands.clear(&image, [0.0; 4]);
                Ok(())
            })?;
            Ok::<_, crate::Error>(image)
        };
        Ok(Self {
            color: image("color", COLOR_FORMAT, ImageUsage::StorageAndAttachment)?,
            spare_color: image("color", COLOR_FORMAT, ImageUsage::StorageAndAttachment)?,
            depth: image("depth", Format::R32_SFLOAT, ImageUsage::Storage)?,
            normal: image("normal", Format::R32_UINT, ImageUsage::Storage)?,
            material: image("material", Format::R32G32B32A32_UINT, ImageUsage::Storage)?,
            motion: image("motion", Format::R16G16B16A16_SFLOAT, ImageUsage::Storage)?,
            instance: image("instance", Format::R32G32_UINT, ImageUsage::Storage)?,
            picture: image("picture", Format::R8G8B8A8_UNORM, ImageUsage::StorageAndAttachment)?,
            steady: None,
            transients: Transients::default(),
            is_stale: false,
            shadow_atlas: None,
            light_cells: None,
            ambient_occlusion: None,
            bloom: Vec::new(),
            exposure: None,
            signals: None,
        })
    }

    pub fn size(&self) -> UVec2 {
        self.color.size()
    }

    pub fn swap_colors(&mut self) {
        std::mem::swap(&mut self.color, &mut self.spare_color);
    }
}
