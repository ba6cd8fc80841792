//! What a view has between its surfaces.

use glam::{UVec2, UVec3, Vec3};

use super::settings::RenderSettings;
use crate::gpu::shaders::{AIR_SLICES, AirConstants};
use crate::world::World;

/// The most rows of cells, and the fewest pixels that one has.
const ROWS: (u32, u32) = (68, 4);

#[derive(Clone, Copy)]
pub(crate) struct AirInView {
    pub has_fog: bool,
    pub has_particles: bool,
    /// Whether fog or particles need its light.
    pub is_lit: bool,
    /// Whether it changes how surfaces or the sky look.
    pub is_seen: bool,
    /// See `air.glsl`.
    pub cells: UVec3,
}

impl AirInView {
    pub(super) fn new(settings: &RenderSettings, layers: u32, size: UVec2, world: &World) -> Self {
        let has_fog = settings.volumetric_density > 0.0 || world.fog_volumes.show_in(layers);
        let side = size.min_element().div_ceil(ROWS.0).max(size.max_element().div_ceil(4 * ROWS.0)).max(ROWS.1);
        Self {
            has_fog,
            has_particles: world.particles.shown_in(layers).next().is_some(),
            is_lit: has_fog || world.particles.shown_in(layers).any(|it| it.emitter.lit),
            is_seen: has_fog || world.constants.air.to_sun != Vec3::ZERO,
            cells: size.map(|length| length.div_ceil(side)).extend(AIR_SLICES),
        }
    }

    pub(super) fn constants(&self, settings: &RenderSettings, world: &World) -> AirConstants {
        let shared = world.constants.air;
        AirConstants {
            density: settings.volumetric_density.min(1e6),
            color: settings.volumetric_color.into(),
            height: settings.volumetric_height - world.constants.origin.y,
            falloff: settings.volumetric_falloff.min(1e6),
            anisotropy: settings.volumetric_anisotropy,
            detail: settings.volumetric_detail_distance.min(1e18),
            is_seen: self.is_seen.into(),
            sunlight: (shared.sunlight * settings.ibl_intensity).min(Vec3::splat(1e30)),
            ..shared
        }
    }
}
