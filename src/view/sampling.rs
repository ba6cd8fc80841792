//! How densely a view traces its light, which follows from its settings and its size.

use glam::UVec2;

use super::settings::{RenderSettings, RendererKind};
use crate::gpu::shaders::{LESSONS_PER_PATH, MOST_LESSONS};
use crate::limits::MAX_BOUNCES;

/// From the lowest preset up: a site's pixels, the rough surfaces that a path may meet, and the frames that are blended.
type Preset = (UVec2, u32, u32);
const RASTER_PRESETS: [Preset; 4] =
    [(UVec2::new(4, 4), 5, 96), (UVec2::new(4, 2), 5, 64), (UVec2::new(2, 2), 6, 48), (UVec2::new(2, 1), 7, 32)];
const RAY_TRACED_PRESETS: [Preset; 4] =
    [(UVec2::new(4, 2), 5, 64), (UVec2::new(2, 2), 6, 48), (UVec2::new(2, 1), 7, 40), (UVec2::ONE, 8, 32)];
/// What no limit comes to without a cache. Few paths live so long.
const PHYSICAL_BOUNCES: u32 = 48;
/// At least the first of these sites teach the cache, if no more than one in the second does.
const TEACHERS: (u32, u32) = (50_000, 4);
/// The angle that the cache's cells take up, in the largest and in the smallest pictures.
const CELL_ANGLES: (f32, f32) = (1.0 / 32.0, 1.0 / 4.0);

#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    /// See `sites.glsl`.
    pub site_size: UVec2,
    pub sites: UVec2,
    pub bounces: u32,
    /// The most surfaces that a path meets, its start included, unless there is glass to pass.
    pub waves: u32,
    /// One site in so many teaches the radiance cache. It is 0 if paths do not end there.
    pub teaching_period: u32,
    /// See `CacheConstants`.
    pub cell_angle: f32,
    /// How many frames the denoiser blends while anything changes.
    pub blended_frames: u32,
}

impl Sampling {
    /// Without `is_denoised`, every pixel needs paths of its own.
    pub fn new(settings: &RenderSettings, size: UVec2, is_denoised: bool) -> Self {
        let presets = if settings.renderer == RendererKind::Raster { RASTER_PRESETS } else { RAY_TRACED_PRESETS };
        let (site_size, cached_waves, blended_frames) = settings.lighting_quality.choose(presets).unwrap_or(presets[0]);
        let site_size = if is_denoised && !settings.accumulate && !settings.physical { site_size } else { UVec2::ONE };
        let sites = (size + site_size - 1) / site_size;
        let is_unlimited = settings.bounces == MAX_BOUNCES;
        let bounces = if is_unlimited && settings.physical { PHYSICAL_BOUNCES } else { settings.bounces };
        let uses_cache = is_unlimited && !settings.physical;
        let period = 1 << (sites.element_product() / TEACHERS.0).max(TEACHERS.1).ilog2();
        let lessons = (sites.element_product() / period * LESSONS_PER_PATH).clamp(1, MOST_LESSONS);
        Self {
            site_size,
            sites,
            bounces,
            waves: match uses_cache {
                true => cached_waves,
                false if settings.physical => bounces + 2,
                false => bounces.max(1) + settings.specular_bounces + 1,
            },
            teaching_period: if uses_cache { period } else { 0 },
            // So that most cells have a lesson in every frame.
            cell_angle: (12.0 / (lessons as f32).sqrt()).clamp(CELL_ANGLES.0, CELL_ANGLES.1),
            blended_frames,
        }
    }
}
