//! Temporal anti-aliasing, which also brings a view that is rendered smaller to its full size.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::shaders::{ANTI_ALIASING_TEMPORAL_COMP, ANTI_ALIASING_UPSCALE_COMP, TaaPush};
use crate::gpu::{Format, Image, ImageDesc, PipelineList};
use crate::graph::{Graph, History};
use crate::view::{COLOR_FORMAT, Canvas, Exposure, ViewFrame};

/// The samples that a pixel averages once nothing changes. 16-bit floats could not take in more.
const STILL_SAMPLES: u32 = 64;
/// By quality: the neighbours and the taps of the history, and the samples.
const PRESETS: [([u32; 2], u32); 4] = [([4, 1], 8), ([4, 5], 12), ([8, 5], 16), ([8, 9], 24)];

#[derive(Default)]
pub(crate) struct TemporalFilter {
    colors: History,
    /// See `blending.glsl`.
    tracks: History,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    for shader in [ANTI_ALIASING_TEMPORAL_COMP, ANTI_ALIASING_UPSCALE_COMP] {
        list.pixels(PRESETS.map(|(constants, _)| shader.with(constants)));
    }
}

impl TemporalFilter {
    /// The colour averaged over frames along its motion. It stays as it is while TAA is off, or is left to
    /// [`Self::upscale`]. With a `mask`, only pixels at or beside one that is not 0 are filtered.
    pub fn render(
        &mut self,
        graph: &mut Graph,
        view: &ViewFrame,
        canvas: &Canvas,
        exposure: &Exposure,
        mask: Option<&Image>,
    ) -> Result<Arc<Image>> {
        if view.is_scaled() {
            return Ok(canvas.color.clone());
        }
        let Some((constants, samples)) =
            view.settings.taa_quality.choose(PRESETS).filter(|_| !view.settings.accumulate)
        else {
            *self = Self::default();
            return Ok(canvas.color.clone());
        };
        let filtered = Canvas::new_color(graph, view.size)?;
        let push = self.declare(graph, view, canvas, exposure, &filtered, samples)?;
        let push = TaaPush { mask: graph.sampled_or_none(mask), ..push };
        graph.dispatch_pixels(ANTI_ALIASING_TEMPORAL_COMP.with(constants), &push, view.size)?;
        Ok(filtered)
    }

    /// The canvas at full size. Without TAA it is only stretched.
    pub fn upscale(
        &mut self,
        graph: &mut Graph,
        view: &ViewFrame,
        canvas: &Canvas,
        exposure: &Exposure,
    ) -> Result<Canvas> {
        let (constants, samples) = view.settings.taa_quality.choose(PRESETS).unwrap_or(PRESETS[0]);
        let full = Canvas { veils: canvas.veils.clone(), ..Canvas::new(graph, view.full_size)? };
        let push = self.declare(graph, view, canvas, exposure, &full.color, samples)?;
        let push = TaaPush {
            last_color: if view.has_taa { push.last_color } else { Default::default() },
            // A frame brings a pixel less than one sample, so as many would lag longer.
            max_samples: push.max_samples * view.size.y as f32 / view.full_size.y as f32 + 1.0,
            depth: graph.sampled(&canvas.surfaces.depth),
            normal: graph.sampled(&canvas.surfaces.normal),
            full_depth: graph.storage(&full.surfaces.depth),
            full_normal: graph.storage(&full.surfaces.normal),
            full_instance: graph.storage(&full.surfaces.instance),
            full_motion: graph.storage(&full.surfaces.motion),
            ..push
        };
        graph.dispatch_pixels(ANTI_ALIASING_UPSCALE_COMP.with(constants), &push, view.full_size)?;
        Ok(full)
    }

    fn declare(
        &mut self,
        graph: &mut Graph,
        view: &ViewFrame,
        canvas: &Canvas,
        exposure: &Exposure,
        target: &Image,
        samples: u32,
    ) -> Result<TaaPush> {
        let desc = |format| ImageDesc { size: view.full_size, ..view.image_desc(format) };
        let (last_color, next_color) = self.colors.advance(graph, "TAA history", desc(COLOR_FORMAT))?;
        let (last_track, next_track) = self.tracks.advance(graph, "TAA tracks", desc(Format::R32_UINT))?;
        Ok(TaaPush {
            exposure: exposure.declare(graph)?,
            color: graph.sampled(&canvas.color),
            instance: graph.sampled(&canvas.surfaces.instance),
            motion: graph.sampled(&canvas.surfaces.motion),
            last_color: graph.sampled_or_none(last_color.as_deref()),
            last_track: graph.sampled_or_none(last_track.as_deref()),
            next_color: graph.storage(&next_color),
            next_track: graph.storage(&next_track),
            target: graph.storage(target),
            size: view.full_size,
            max_samples: view.still_frames.clamp(samples, STILL_SAMPLES) as f32,
            is_still: (view.still_frames >= samples).into(),
            ..Default::default()
        })
    }
}
