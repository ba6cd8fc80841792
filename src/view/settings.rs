//! Everything about a renderer that can be changed while it runs.

use std::slice::from_mut;

use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::{Result, ensure};
use crate::gpu::{Gpu, Strength, SurfaceColors};
use crate::id::TextureId;
use crate::limits::{MAX_BOUNCES, MAX_LIGHTS};

/// What stands in for indirect light while none is computed.
const UNSHADOWED_AMBIENT: [f32; 3] = [0.03; 3];

pub(super) const SMALLEST_SCALE: f32 = 0.5;
pub(crate) const NEUTRAL_TEMPERATURE: f32 = 6500.0;

/// The two ways to draw a scene.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RendererKind {
    /// Rasterizes what the camera sees, and traces its light.
    Raster = 0,
    /// Traces all of it, with more paths.
    RayTraced = 1,
}

/// A preset of an effect.
#[derive_ReprC]
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quality {
    /// The effect is not drawn.
    Off = 0,
    /// The cheapest.
    Low = 1,
    /// Between the two.
    Medium = 2,
    /// The default.
    High = 3,
    /// The best, at any cost.
    Ultra = 4,
    /// For `lighting_quality`, what suits the device. Elsewhere it is high.
    Auto = 5,
}

/// How radiance becomes a colour on the screen.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToneMapping {
    /// The fitted ACES curve: film-like contrast.
    Aces = 0,
    /// Khronos PBR Neutral, which keeps base colours true.
    Neutral = 1,
    /// Reinhard's curve: soft, with little contrast.
    Reinhard = 2,
    /// Values above 1 are clipped.
    None = 3,
    /// AgX: bright colours fade to white without changing their hue.
    Agx = 4,
}

/// What the camera sees where there is no surface.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// The environment map or the sky, opaque.
    Environment = 0,
    /// `background_color`. The environment still lights the scene.
    Color = 1,
}

/// What turns triangles into pixels. All give the same picture.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rasterizer {
    /// The fastest of the others for the device.
    Auto = 0,
    /// The graphics pipeline.
    Hardware = 1,
    /// Compute shaders for small triangles, and the graphics pipeline for the rest.
    Hybrid = 2,
    /// Compute shaders wherever the device allows.
    Compute = 3,
}

/// Which of the traced light a picture shows. Direct, indirect and reflected light add up to all of it.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShownLight {
    /// The whole picture.
    All = 0,
    /// What is emitted, and what surfaces scatter of the light that comes straight from a source.
    Direct = 1,
    /// What they scatter of the light from other surfaces.
    Indirect = 2,
    /// What mirrors and glossy surfaces show.
    Reflections = 3,
    /// What the radiance cache holds, and black where it holds nothing.
    Cache = 4,
}

/// How a picture's values stand for light.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisplayColors {
    /// That of ordinary displays.
    Srgb = 0,
    /// BT.2020's primaries, and the curve of SMPTE ST 2084.
    Hdr10 = 1,
    /// Linear, with sRGB's primaries. 1 is 80 nits.
    Scrgb = 2,
}

/// Everything about a renderer that can be changed while it runs.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderSettings {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Raster by default.
    pub renderer: RendererKind,
    /// The far plane of a camera that has none. 1000 m by default.
    pub draw_distance: f32,
    /// How many lights the renderer accepts. By default, the most that any can.
    pub max_lights: u32,

    /// Multiplies radiance before tone mapping, on top of automatic exposure. 0.7 by default.
    pub exposure: f32,
    /// How fast automatic exposure adapts, per second. 3 by default.
    pub exposure_speed: f32,
    /// ACES by default.
    pub tone_mapping: ToneMapping,
    /// Radiance that comes from all around, besides the environment. Where light is traced, surfaces shadow it.
    /// 0 by default.
    pub ambient: [f32; 3],
    /// Multiplies the environment. 0.7 by default.
    pub ibl_intensity: f32,
    /// The environment by default.
    pub background: Background,
    /// The radiance and alpha of a plain background. Opaque black by default.
    pub background_color: [f32; 4],
    /// The radiance that distant things fade to.
    pub fog_color: [f32; 3],
    /// The share of light lost per metre. 0, the default, is no fog.
    pub fog_density: f32,
    /// The distance from the camera at which fog begins.
    pub fog_start: f32,

    /// This and the other settings of shadow maps and SSAO count while `lighting_quality` is off.
    /// Cascades of each directional light, from 0 to 4. 4 by default.
    pub shadow_cascade_count: u32,
    /// The width of a cascade in texels, from 16 to 8192. 2048 by default.
    pub shadow_map_resolution: u32,
    /// How far a surface must lie behind a caster to be shadowed, in units of 500 texels of the
    /// map. 0.002 by default, which is one texel.
    pub shadow_bias: f32,
    /// The distance from the camera at which cascades end. 200 m by default.
    pub shadow_distance: f32,
    /// How many directional lights get shadows, the most important first, up to 4. 2 by default.
    pub max_directional_shadows: u32,
    /// How many spot lights do, up to 64. 4 by default.
    pub max_spot_shadows: u32,
    /// How many point lights do, up to 24. 2 by default.
    pub max_point_shadows: u32,
    /// Taps of the shadow filter, from 1 to 64. 16 by default.
    pub shadow_sample_count: u32,
    /// A spot light's map is a cascade's width over this. 2 by default.
    pub shadow_spot_resolution_divisor: u32,
    /// A point light's faces are a cascade's width over this. 2 by default.
    pub shadow_point_resolution_divisor: u32,
    /// A point light that stands still redraws its shadows every so many frames. 1 by default.
    pub shadow_point_update_period: u32,

    /// High by default.
    pub ssao_quality: Quality,
    /// How far occluders reach, in metres. 0.75 by default.
    pub ssao_radius: f32,
    /// The power that ambient occlusion is raised to. 1 by default.
    pub ssao_intensity: f32,
    /// High by default.
    pub taa_quality: Quality,
    /// High by default.
    pub bloom_quality: Quality,
    /// The share of light that bloom spreads, from 0 to 1. 0.04 by default.
    pub bloom_intensity: f32,

    /// How many pixels a level of detail may stray from the full mesh. 1 by default; 0 turns them off.
    pub lod_error: f32,
    /// Automatic by default.
    pub rasterizer: Rasterizer,

    /// Multiplies the diffuse paths of traced light: 0 (no indirect light), 1, 2 or 4. 1 by default.
    pub gi_samples: u32,
    /// How many times traced light may bounce off rough surfaces. The default, `MAX_BOUNCES`, is no limit, and the
    /// fastest: paths then end in the radiance cache. With `physical`, every reflection and refraction counts.
    pub bounces: u32,
    /// How many mirror reflections and refractions a path may take besides. 8 by default.
    pub specular_bounces: u32,
    /// Surfaces reached after more bounces than this get no shadow rays. 255 by default.
    pub shadow_ray_depth: u32,

    /// Whether a window waits for the display. True by default.
    pub vsync: bool,
    /// Whether exposure follows the picture's brightness. False by default.
    pub auto_exposure: bool,
    /// Whether frames in which nothing changed are averaged into one picture, in place of TAA. Any
    /// change starts it again. False by default.
    pub accumulate: bool,
    /// Whether to leave out all that bends radiance: the cut-off of lights without a radius, the
    /// clamping of bright samples and the shortcuts of traced light. False by default.
    pub physical: bool,
    /// Whether what is out of view or faces away is skipped. True by default.
    pub frustum_culling: bool,
    /// Whether what is hidden is skipped. True by default.
    pub occlusion_culling: bool,
    /// Whether shadow maps keep static instances between frames. True by default.
    pub cache_shadows: bool,
    /// Whether the noise of traced light is filtered. True by default.
    pub denoise: bool,
    /// Whether surfaces reached by diffuse paths get shadow rays. True by default.
    pub gi_shadows: bool,
    /// Whether glass reflects a path that has already been refracted. True by default.
    pub reflections_in_refraction: bool,
    /// Must be zero.
    pub reserved: [u8; 2],
    /// How many paths trace the light. Fewer give more noise and lag. With off, the raster renderer has shadow maps and
    /// unshadowed light from all around instead. Automatic by default.
    pub lighting_quality: Quality,
    /// All by default.
    pub shown_light: ShownLight,
    /// The share of its width and height at which a view is rendered, from 0.5 to 1. Below 1, TAA brings it to full size.
    /// It does not apply to `accumulate`. 0, the default, is 1 unless an automatic `lighting_quality` lowers it.
    pub render_scale: f32,
    /// Above 0, the scale follows the GPU's time for a frame, to keep that under so many milliseconds. `render_scale` is
    /// then the highest. 0 by default.
    pub target_frame_ms: f32,

    /// The share of light that volumetric fog takes per metre, up to `volumetric_height`. 0, the default, is none.
    pub volumetric_density: f32,
    /// The height above which it thins. 0 by default.
    pub volumetric_height: f32,
    /// The share by which it thins with each further metre. 0, the default, is the same everywhere.
    pub volumetric_falloff: f32,
    /// How much fog and particles scatter light onwards, or below 0 backwards: from -0.95 to 0.95. 0.3 by default.
    pub volumetric_anisotropy: f32,
    /// Light in the air is resolved as finely within this distance as in all beyond it. 12 m by default.
    pub volumetric_detail_distance: f32,
    /// The share of what it takes that it scatters, from 0 to 1. White by default.
    pub volumetric_color: [f32; 3],
    /// The share of a frame's time for which the shutter is open, from 0, the default, to 2. Film has 0.5.
    pub motion_blur: f32,
    /// Light of this temperature shows as white, from 1,700 to 25,000 kelvin. 6,500, the default, changes nothing.
    pub white_temperature: f32,
    /// Shifts the picture towards green at -1 and magenta at 1. 0 by default.
    pub white_tint: f32,
    /// From 0, grey, to 4. 1 by default.
    pub saturation: f32,
    /// The power that is applied around middle grey, from 0.1 to 4. 1 by default.
    pub contrast: f32,
    /// A volume that the finished picture's sRGB values are looked up in, as from a .cube file. None by default.
    pub color_table: TextureId,

    /// A window that lacks it gets the other kind of HDR, or else sRGB, which is the default.
    pub display_colors: DisplayColors,
    /// How bright sRGB's white is in HDR, from 80 to 1,000 nits. 203 by default.
    pub hdr_white_nits: f32,
    /// What highlights rise to, from 80 to 10,000 nits. 1,000 by default.
    pub hdr_peak_nits: f32,
    /// Must be zero.
    pub reserved_end: u32,
}

impl Default for RenderSettings {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            renderer: RendererKind::Raster,
            draw_distance: 1000.0,
            max_lights: MAX_LIGHTS,
            exposure: 0.7,
            exposure_speed: 3.0,
            tone_mapping: ToneMapping::Aces,
            ambient: [0.0; 3],
            ibl_intensity: 0.7,
            background: Background::Environment,
            background_color: [0.0, 0.0, 0.0, 1.0],
            fog_color: [0.5, 0.6, 0.7],
            fog_density: 0.0,
            fog_start: 0.0,
            shadow_cascade_count: 4,
            shadow_map_resolution: 2048,
            shadow_bias: 0.002,
            shadow_distance: 200.0,
            max_directional_shadows: 2,
            max_spot_shadows: 4,
            max_point_shadows: 2,
            shadow_sample_count: 16,
            shadow_spot_resolution_divisor: 2,
            shadow_point_resolution_divisor: 2,
            shadow_point_update_period: 1,
            ssao_quality: Quality::High,
            ssao_radius: 0.75,
            ssao_intensity: 1.0,
            taa_quality: Quality::High,
            bloom_quality: Quality::High,
            bloom_intensity: 0.04,
            lod_error: 1.0,
            rasterizer: Rasterizer::Auto,
            gi_samples: 1,
            bounces: MAX_BOUNCES,
            specular_bounces: 8,
            shadow_ray_depth: 255,
            vsync: true,
            auto_exposure: false,
            accumulate: false,
            physical: false,
            frustum_culling: true,
            occlusion_culling: true,
            cache_shadows: true,
            denoise: true,
            gi_shadows: true,
            reflections_in_refraction: true,
            reserved: [0; 2],
            lighting_quality: Quality::Auto,
            shown_light: ShownLight::All,
            render_scale: 0.0,
            target_frame_ms: 0.0,
            volumetric_density: 0.0,
            volumetric_height: 0.0,
            volumetric_falloff: 0.0,
            volumetric_anisotropy: 0.3,
            volumetric_detail_distance: 12.0,
            volumetric_color: [1.0; 3],
            motion_blur: 0.0,
            white_temperature: NEUTRAL_TEMPERATURE,
            white_tint: 0.0,
            saturation: 1.0,
            contrast: 1.0,
            color_table: TextureId::default(),
            display_colors: DisplayColors::Srgb,
            hdr_white_nits: 203.0,
            hdr_peak_nits: 1000.0,
            reserved_end: 0,
        }
    }
}

impl RenderSettings {
    /// Sets the shadows' resolution, cascades, budgets and taps from a preset.
    pub fn set_shadow_quality(&mut self, quality: Quality) {
        (
            self.shadow_map_resolution,
            self.shadow_cascade_count,
            self.max_spot_shadows,
            self.max_point_shadows,
            self.shadow_sample_count,
        ) = match quality {
            Quality::Off => (self.shadow_map_resolution, 0, 0, 0, self.shadow_sample_count),
            Quality::Low => (512, 2, 2, 2, 4),
            Quality::Medium => (1024, 3, 4, 2, 8),
            Quality::High | Quality::Auto => (2048, 4, 4, 2, 16),
            Quality::Ultra => (4096, 4, 4, 2, 16),
        };
    }

    /// Sets `lighting_quality`. Turning it off also gives an `ambient` of 0 a little light, which turning it on takes away.
    pub fn set_lighting_quality(&mut self, quality: Quality) {
        let [usual, new] =
            [self.lighting_quality, quality].map(|it| if it == Quality::Off { UNSHADOWED_AMBIENT } else { [0.0; 3] });
        (self.lighting_quality, self.ambient) = (quality, if self.ambient == usual { new } else { self.ambient });
    }

    /// With what is automatic chosen. A picture that is averaged has all the time that it needs.
    pub(crate) fn suited_to(mut self, strength: Strength) -> Self {
        let (quality, scale) = match (self.lighting_quality, if self.accumulate { Strength::High } else { strength }) {
            (Quality::Auto, Strength::Low) => (Quality::Low, SMALLEST_SCALE),
            (Quality::Auto, Strength::Medium) => (Quality::Medium, 2.0 / 3.0),
            (Quality::Auto, Strength::High) => (Quality::High, 1.0),
            (chosen, _) => (chosen, 1.0),
        };
        self.lighting_quality = quality;
        if self.render_scale == 0.0 {
            self.render_scale = scale;
        }
        self
    }

    /// Whether light is traced. A host that has turned all shadows off asks for the frame without rays too.
    pub(crate) fn traces(&self) -> bool {
        let has_shadows = self.shadow_cascade_count + self.max_spot_shadows + self.max_point_shadows > 0;
        self.renderer == RendererKind::RayTraced || (self.lighting_quality != Quality::Off && has_shadows)
    }

    /// The settings that decide how much time and memory a frame takes.
    pub(crate) fn workload(&self) -> impl PartialEq + use<> {
        (
            (self.renderer, self.rasterizer, self.physical, self.accumulate, self.denoise),
            (
                self.lighting_quality,
                self.traces(),
                self.gi_samples,
                self.bounces,
                self.specular_bounces,
                self.shadow_map_resolution,
            ),
            (self.ssao_quality, self.taa_quality, self.bloom_quality, self.auto_exposure),
        )
    }

    /// With rounding errors clamped.
    pub(crate) fn checked(mut self) -> Result<Self> {
        for (name, value) in [
            ("draw_distance", self.draw_distance),
            ("exposure_speed", self.exposure_speed),
            ("shadow_distance", self.shadow_distance),
            ("ssao_radius", self.ssao_radius),
            ("volumetric_detail_distance", self.volumetric_detail_distance),
        ] {
            check::positive(name, value)?;
        }
        for (name, values) in [
            ("exposure", from_mut(&mut self.exposure)),
            ("ambient", &mut self.ambient),
            ("ibl_intensity", from_mut(&mut self.ibl_intensity)),
            ("background_color", &mut self.background_color),
            ("fog_color", &mut self.fog_color),
            ("fog_density", from_mut(&mut self.fog_density)),
            ("fog_start", from_mut(&mut self.fog_start)),
            ("shadow_bias", from_mut(&mut self.shadow_bias)),
            ("ssao_intensity", from_mut(&mut self.ssao_intensity)),
            ("lod_error", from_mut(&mut self.lod_error)),
            ("target_frame_ms", from_mut(&mut self.target_frame_ms)),
            ("volumetric_density", from_mut(&mut self.volumetric_density)),
            ("volumetric_falloff", from_mut(&mut self.volumetric_falloff)),
        ] {
            check::raise_to_zero(name, values)?;
        }
        for (name, value, range) in [
            ("max_lights", self.max_lights, 0..=MAX_LIGHTS),
            ("shadow_cascade_count", self.shadow_cascade_count, 0..=4),
            ("shadow_map_resolution", self.shadow_map_resolution, 16..=8192),
            ("max_directional_shadows", self.max_directional_shadows, 0..=4),
            ("max_spot_shadows", self.max_spot_shadows, 0..=64),
            ("max_point_shadows", self.max_point_shadows, 0..=24),
            ("shadow_sample_count", self.shadow_sample_count, 1..=64),
            ("shadow_spot_resolution_divisor", self.shadow_spot_resolution_divisor, 1..=256),
            ("shadow_point_resolution_divisor", self.shadow_point_resolution_divisor, 1..=256),
            ("shadow_point_update_period", self.shadow_point_update_period, 1..=1 << 20),
            ("bounces", self.bounces, 0..=MAX_BOUNCES),
            ("specular_bounces", self.specular_bounces, 0..=MAX_BOUNCES),
            ("shadow_ray_depth", self.shadow_ray_depth, 0..=2048),
        ] {
            check::within(name, value, range)?;
        }
        check::finite("volumetric_height", &[self.volumetric_height])?;
        check::shares("volumetric_color", &mut self.volumetric_color)?;
        for (name, value, range) in [
            ("bloom_intensity", &mut self.bloom_intensity, 0.0..=1.0),
            ("hdr_white_nits", &mut self.hdr_white_nits, 80.0..=1000.0),
            ("hdr_peak_nits", &mut self.hdr_peak_nits, 80.0..=10_000.0),
            ("volumetric_anisotropy", &mut self.volumetric_anisotropy, -0.95..=0.95),
            ("motion_blur", &mut self.motion_blur, 0.0..=2.0),
            ("white_temperature", &mut self.white_temperature, 1700.0..=25_000.0),
            ("white_tint", &mut self.white_tint, -1.0..=1.0),
            ("saturation", &mut self.saturation, 0.0..=4.0),
            ("contrast", &mut self.contrast, 0.1..=4.0),
        ] {
            *value = check::clamped(name, *value, range)?;
        }
        if self.render_scale != 0.0 {
            self.render_scale = check::clamped("render_scale", self.render_scale, SMALLEST_SCALE..=1.0)?;
        }
        let samples = self.gi_samples;
        ensure!(matches!(samples, 0 | 1 | 2 | 4), InvalidArgument, "gi_samples is {samples}, and must be 0, 1, 2 or 4");
        Ok(self)
    }
}

impl Rasterizer {
    /// The one to use on a device, which is never the automatic one.
    pub(crate) fn resolved(self, gpu: &Gpu) -> Self {
        match self {
            Self::Auto if gpu.capabilities().small_graphics_pipeline => Self::Compute,
            Self::Auto => Self::Hybrid,
            chosen => chosen,
        }
    }
}

impl DisplayColors {
    pub(crate) fn of_surface(self) -> SurfaceColors {
        match self {
            Self::Srgb => SurfaceColors::SRGB_NONLINEAR,
            Self::Hdr10 => SurfaceColors::HDR10_ST2084_EXT,
            Self::Scrgb => SurfaceColors::EXTENDED_SRGB_LINEAR_EXT,
        }
    }

    /// Itself or the next best, of those that a window has.
    pub(crate) fn among(self, is_offered: impl Fn(Self) -> bool) -> Self {
        let choices = [self, Self::Hdr10, Self::Scrgb].into_iter().filter(|_| self != Self::Srgb);
        { choices }.find(|it| is_offered(*it)).unwrap_or(Self::Srgb)
    }
}

impl Quality {
    /// One of a feature's presets, from low to ultra, or none when it is off.
    pub(crate) fn choose<T: Copy>(self, presets: [T; 4]) -> Option<T> {
        (if self == Self::Auto { Self::High } else { self } as usize).checked_sub(1).map(|index| presets[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_automatic_follows_the_device() {
        let on = |strength, settings: RenderSettings| {
            let it = settings.suited_to(strength);
            (it.lighting_quality, it.render_scale)
        };
        let defaults = RenderSettings::default();
        assert_eq!(on(Strength::High, defaults), (Quality::High, 1.0));
        assert_eq!(on(Strength::Low, defaults), (Quality::Low, 0.5));
        assert_eq!(on(Strength::Low, RenderSettings { render_scale: 1.0, ..defaults }), (Quality::Low, 1.0));
        assert_eq!(
            on(Strength::Low, RenderSettings { lighting_quality: Quality::Off, ..defaults }),
            (Quality::Off, 1.0)
        );
        assert_eq!(on(Strength::Low, RenderSettings { accumulate: true, ..defaults }), (Quality::High, 1.0));
    }

    #[test]
    fn a_window_gets_the_other_kind_of_hdr_before_none_and_never_unasked() {
        use DisplayColors::*;
        assert_eq!([Srgb, Hdr10, Scrgb].map(|it| it.among(|_| true)), [Srgb, Hdr10, Scrgb]);
        assert_eq!([Srgb, Hdr10, Scrgb].map(|it| it.among(|it| it != Hdr10)), [Srgb, Scrgb, Scrgb]);
        assert_eq!([Hdr10, Scrgb].map(|it| it.among(|it| it == Srgb)), [Srgb; 2]);
    }
}
