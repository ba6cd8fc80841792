//! Shadow maps. Each view has an atlas for the cascades of its directional lights, which follow its camera. All views
//! share another for the spot and point lights.

mod atlas;
mod maps;
mod plan;
mod pyramids;

use self::atlas::Atlas;
use self::plan::Request;
use crate::error::Result;
use crate::gpu::PipelineList;
use crate::gpu::shaders::{CameraConstants, SHADOWS_CLEAR_COMP, SHADOWS_PYRAMID_COMP, ShadowConstants};
use crate::graph::Graph;
use crate::scene::light::LightKind;
use crate::view::settings::RenderSettings;
use crate::view::{Shadows, ViewFrame};
use crate::world::World;

/// `shadow_bias` is in units of this many texels.
const BIAS_TEXELS: f32 = 500.0;

#[derive(Default)]
pub(crate) struct LocalShadows {
    atlas: Atlas,
    /// The renderer's own, and the cameras of all views. None once this frame's maps have been drawn.
    settings: Option<RenderSettings>,
    cameras: Vec<CameraConstants>,
    lod_error: f32,
}

#[derive(Default)]
pub(crate) struct Cascades(Atlas);

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([SHADOWS_CLEAR_COMP]);
    list.compute([SHADOWS_PYRAMID_COMP]);
}

impl LocalShadows {
    /// Has the first view that wants them draw the maps, for the lights that matter most to any of these cameras.
    pub fn begin_frame(&mut self, settings: &RenderSettings, cameras: impl Iterator<Item = CameraConstants>) {
        (self.settings, self.lod_error) = (Some(*settings), settings.lod_error);
        self.cameras.clear();
        self.cameras.extend(cameras);
    }
}

pub(crate) fn render(
    graph: &mut Graph,
    world: &World,
    view: &ViewFrame,
    local: &mut LocalShadows,
    cascades: &mut Cascades,
) -> Result<Shadows> {
    if let Some(settings) = &local.settings.take() {
        let request = Request {
            kinds: &[LightKind::Spot, LightKind::Point],
            layers: u32::MAX,
            cameras: &local.cameras,
            settings,
        };
        local.atlas.render(graph, world, &request)?;
    }
    let (settings, cameras) = (&view.settings, &[view.constants.camera]);
    cascades.0.render(
        graph,
        world,
        &Request { kinds: &[LightKind::Directional], layers: view.description.layers, cameras, settings },
    )?;

    let atlases = [&cascades.0, &local.atlas];
    if atlases.iter().all(|atlas| atlas.image.is_none()) {
        return Ok(Shadows::default());
    }
    let gpu = graph.gpu;
    let (viewpoints, slots) = graph.scratch(atlases.iter().map(|atlas| atlas.plan.maps.len()).sum())?;
    slots
        .iter_mut()
        .zip(atlases.iter().flat_map(|atlas| atlas.viewpoints(gpu)))
        .for_each(|(slot, viewpoint)| *slot = viewpoint);
    let (first_map_of_light, slots) = graph.scratch::<u32>(world.lights.encoded.len())?;
    slots.fill(0);
    for (atlas, start) in atlases.into_iter().zip([0, cascades.0.plan.maps.len() as u32]) {
        atlas.plan.lights.iter().for_each(|(light, first_map)| slots[*light as usize] = start + first_map + 1);
    }
    let constants = ShadowConstants {
        viewpoints,
        first_map_of_light,
        cascade_count: settings.shadow_cascade_count,
        tap_count: settings.shadow_sample_count,
        // Taps lie about a texel apart, so that their footprints overlap.
        filter_radius: 0.45 * ((settings.shadow_sample_count - 1) as f32).sqrt(),
        depth_bias: settings.shadow_bias * BIAS_TEXELS,
        lod_error: settings.lod_error.max(local.lod_error),
        has_maps: 1,
    };
    Ok(Shadows { constants, atlases: atlases.map(|atlas| atlas.image.clone()) })
}
