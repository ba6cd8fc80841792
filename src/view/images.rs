//! What features take and give. Holding one of these keeps its images from serving anything else.

use std::sync::Arc;

use glam::{UVec2, UVec3, Vec3Swizzles};

use crate::error::Result;
use crate::gpu::shaders::{self, ShadowConstants};
use crate::gpu::{Buffer, Format, Image, ImageDesc, ImageUsage};
use crate::graph::Graph;

pub(crate) const COLOR_FORMAT: Format = Format::R16G16B16A16_SFLOAT;
/// Of a finished picture, which is encoded as sRGB and has straight alpha.
pub(crate) const PICTURE_FORMAT: Format = Format::R8G8B8A8_UNORM;

/// What the camera sees at each pixel. Both renderers fill these.
#[derive(Clone)]
pub(crate) struct Surfaces {
    /// `R32_SFLOAT`, reversed, of the opaque surfaces: 0 where there is none.
    pub depth: Arc<Image>,
    /// `R32_UINT`: the shading normal in world space, by `pack_direction`.
    pub normal: Arc<Image>,
    /// `R32G32_UINT`, of the nearest surface, a translucent one included: its instance's slot plus 1 (0 where there
    /// is none), and the bits of its depth.
    pub instance: Arc<Image>,
    /// `R16G16B16A16_SFLOAT`: see `motion_of` in `frame.glsl`.
    pub motion: Arc<Image>,
}

/// A view's frame so far.
#[derive(Clone)]
pub(crate) struct Canvas {
    /// Linear radiance with premultiplied alpha. Before lighting it holds emission alone.
    pub color: Arc<Image>,
    pub surfaces: Surfaces,
    /// See `veil.glsl`. None unless something needs them.
    pub veils: Option<Arc<Image>>,
}

impl Canvas {
    /// With undefined contents.
    pub fn new(graph: &mut Graph, size: UVec2) -> Result<Self> {
        let color = Self::new_color(graph, size)?;
        let mut image = |name, format| graph.image(name, ImageDesc::new(size, format, ImageUsage::Storage));
        let surfaces = Surfaces {
            depth: image("depth", Format::R32_SFLOAT)?,
            normal: image("normal", Format::R32_UINT)?,
            instance: image("instance", Format::R32G32_UINT)?,
            motion: image("motion", Format::R16G16B16A16_SFLOAT)?,
        };
        Ok(Self { color, surfaces, veils: None })
    }

    /// With room for translucent surfaces to leave their veils, if those are needed.
    pub fn with_veils(self, graph: &mut Graph, are_needed: bool) -> Result<Self> {
        let desc = ImageDesc::new(self.color.size(), Format::R32G32B32A32_UINT, ImageUsage::Storage);
        let veils = are_needed.then(|| graph.image("veils", desc)).transpose()?;
        Ok(Self { veils: veils.inspect(|veils| graph.clear(veils, [0.0; 4])), ..self })
    }

    pub fn declare_veiled(&self, graph: &mut Graph) -> shaders::VeiledSurfaces {
        shaders::VeiledSurfaces {
            depths: graph.sampled(&self.surfaces.depth),
            instances: graph.sampled(&self.surfaces.instance),
            veils: graph.sampled_or_none(self.veils.as_deref()),
        }
    }

    /// One that shows nothing.
    pub fn blank(graph: &mut Graph, size: UVec2) -> Result<Self> {
        let canvas = Self::new(graph, size)?;
        let Surfaces { depth, normal, instance, motion } = &canvas.surfaces;
        [&canvas.color, depth, normal, instance, motion].into_iter().for_each(|image| graph.clear(image, [0.0; 4]));
        Ok(canvas)
    }

    pub fn new_color(graph: &mut Graph, size: UVec2) -> Result<Arc<Image>> {
        graph.image("color", ImageDesc::new(size, COLOR_FORMAT, ImageUsage::StorageAndAttachment))
    }

    pub fn new_picture(graph: &mut Graph, size: UVec2) -> Result<Arc<Image>> {
        graph.image("picture", ImageDesc::new(size, PICTURE_FORMAT, ImageUsage::StorageAndAttachment))
    }
}

/// The materials of the opaque surfaces. See `gbuffer.glsl`.
pub(crate) struct GBuffer {
    pub base: Arc<Image>,
    /// None while no material has a further layer.
    pub layers: Option<Arc<Image>>,
}

#[derive(Default)]
pub(crate) struct Shadows {
    pub constants: ShadowConstants,
    /// Those that the constants lead to.
    pub atlases: [Option<Arc<Image>>; 2],
}

/// What shading a rasterized surface reads.
pub(crate) struct Lighting {
    /// Which lights reach each cell of the view.
    pub cells: Arc<Buffer>,
    pub shadows: Shadows,
    /// As in [`Air`].
    pub fog: Option<Arc<Image>>,
}

impl Lighting {
    pub fn declare(&self, graph: &mut Graph) -> shaders::Lighting {
        self.shadows.atlases.iter().flatten().for_each(|atlas| _ = graph.sampled(atlas));
        shaders::Lighting { cells: graph.read(&self.cells), shadows: self.shadows.constants }
    }
}

/// One frame's samples of the light in the air. See `air.glsl`.
pub(crate) struct AirSamples {
    pub lamp_light: Arc<Image>,
    pub soft_light: Option<Arc<Image>>,
}

impl AirSamples {
    /// With undefined contents.
    pub fn new_volume(graph: &mut Graph, cells: UVec3) -> Result<Arc<Image>> {
        graph
            .image("air", ImageDesc { depth: cells.z, ..ImageDesc::new(cells.xy(), COLOR_FORMAT, ImageUsage::Storage) })
    }
}

/// The light and the fog in the air, as far as anything needs them.
#[derive(Default)]
pub(crate) struct Air {
    pub lamp_light: Option<Arc<Image>>,
    pub soft_light: Option<Arc<Image>>,
    pub fog: Option<Arc<Image>>,
}

impl Air {
    pub fn declare(&self, graph: &mut Graph) -> shaders::Air {
        let [lamp_light, soft_light, fog] =
            [&self.lamp_light, &self.soft_light, &self.fog].map(|it| graph.sampled_or_none(it.as_deref()));
        shaders::Air { lamp_light, soft_light, fog }
    }
}

/// What radiance is multiplied by before tone mapping.
#[derive(Clone)]
pub(crate) struct Exposure {
    /// Automatic exposure, in stops.
    pub automatic: Option<Arc<Buffer>>,
    pub fixed_factor: f32,
}

impl Exposure {
    pub fn declare(&self, graph: &mut Graph) -> Result<shaders::Exposure> {
        let automatic = match &self.automatic {
            Some(stops) => graph.read(stops),
            None => graph.share(&[0.0_f32])?,
        };
        Ok(shaders::Exposure { automatic, fixed_factor: self.fixed_factor, padding: 0 })
    }
}

/// What a rasterizer has found along each line of sight. See `first_hits.glsl`.
pub(crate) struct FirstHits {
    pub hits: Arc<Image>,
    pub rays: Arc<Image>,
}

impl FirstHits {
    /// With undefined contents.
    pub fn new(graph: &mut Graph, size: UVec2) -> Result<Self> {
        let desc = ImageDesc::new(size, Format::R32G32B32A32_UINT, ImageUsage::Storage);
        Ok(Self { hits: graph.image("first hits", desc)?, rays: graph.image("first rays", desc)? })
    }
}

/// What traced lighting hands to the denoiser. See `signals.glsl`.
pub(crate) struct Signals {
    /// A texel for each site.
    pub samples: Arc<Image>,
    pub guides: Arc<Image>,
    pub previous_guides: Option<Arc<Image>>,
    pub guide_motions: Arc<Image>,
    pub albedos: Arc<Image>,
}

/// A linear colour as a finished picture holds it: bytes in sRGB, red lowest, with straight alpha.
pub(crate) fn encode_color([red, green, blue, alpha]: [f32; 4]) -> u32 {
    let srgb = |value: f32| if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
    u32::from_le_bytes([srgb(red), srgb(green), srgb(blue), alpha].map(|value| (value * 255.0 + 0.5) as u8))
}
