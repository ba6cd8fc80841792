//! Volumetric fog, the atmosphere's haze, and the light that particles lie in. See `common/air.glsl`.

use std::sync::Arc;

use glam::UVec2;

use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Image, PipelineList};
use crate::graph::{Graph, History};
use crate::view::{Air, AirSamples, Canvas, ViewFrame};

/// How many frames the lamps' light averages while anything changes, and the soft light.
const MOVING_FRAMES: [u32; 2] = [10, 24];
/// 16-bit floats could not take in more.
const STILL_FRAMES: u32 = 64;

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([AIR_BLEND_COMP, AIR_APPLY_COMP]);
    list.compute([AIR_GATHER_COMP]);
}

#[derive(Default)]
pub(crate) struct AirFilter([History; 2]);

impl AirFilter {
    /// Averages the light, and lays fog and haze over the canvas.
    pub fn render(
        &mut self,
        graph: &mut Graph,
        view: &ViewFrame,
        samples: Option<AirSamples>,
        canvas: &Canvas,
    ) -> Result<Air> {
        if view.air.is_lit || view.air.is_seen {
            graph.gpu.compile_ahead(&[pipelines]);
        }
        let mut air = Air::default();
        match samples {
            Some(AirSamples { lamp_light, soft_light }) => {
                air.lamp_light = Some(self.blend(graph, view, &lamp_light, false)?);
                air.soft_light = soft_light.map(|samples| self.blend(graph, view, &samples, true)).transpose()?;
            }
            None => *self = Self::default(),
        }
        if view.air.has_fog {
            let (fog, cells) = (AirSamples::new_volume(graph, view.air.cells)?, view.air.cells);
            let push = GatherFogPush { air: air.declare(graph), fog: graph.storage(&fog) };
            graph.dispatch(AIR_GATHER_COMP, &push, [cells.x, cells.y, 1])?;
            air.fog = Some(fog);
        }
        if view.air.is_seen {
            let push = ApplyAirPush {
                fog: graph.sampled_or_none(air.fog.as_deref()),
                veils: graph.storage_or_none(canvas.veils.as_deref()),
                depth: graph.sampled(&canvas.surfaces.depth),
                instance: graph.sampled(&canvas.surfaces.instance),
                color: graph.storage(&canvas.color),
            };
            graph.dispatch_pixels(AIR_APPLY_COMP, &push, view.size)?;
        }
        Ok(air)
    }

    fn blend(&mut self, graph: &mut Graph, view: &ViewFrame, samples: &Image, is_soft: bool) -> Result<Arc<Image>> {
        let desc = *samples.desc();
        let (last, next) = self.0[usize::from(is_soft)].advance(graph, "light in the air", desc)?;
        let least = if view.settings.accumulate { 1 } else { MOVING_FRAMES[usize::from(is_soft)] };
        let push = BlendAirPush {
            samples: graph.sampled(samples),
            last: graph.sampled_or_none(last.as_deref()),
            next: graph.storage(&next),
            is_soft: is_soft.into(),
            most_frames: view.still_frames.saturating_add(1).clamp(least, STILL_FRAMES) as f32,
        };
        graph.dispatch_pixels(AIR_BLEND_COMP, &push, desc.size * UVec2::new(1, desc.depth)).map(|()| next)
    }
}
