//! Temporal anti-aliasing.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::shaders::{ANTI_ALIASING_TEMPORAL_COMP, TaaPush};
use crate::gpu::{Format, Image, PipelineList};
use crate::graph::{Graph, History};
use crate::view::{COLOR_FORMAT, Canvas, Exposure, ViewFrame};

/// The samples that a pixel averages once nothing changes. 16-bit floats could not take in more.
const STILL_SAMPLES: u32 = 64;
/// By quality: the neighbours and the taps of the history, and the samples.
const PRESETS: [([u32; 2], u32); 4] = [([4, 1], 8), ([4, 5], 12), ([8, 5], 16), ([8, 9], 24)];

#[derive(Default)]
pub(crate) struct TemporalFilter {
    colors: History,
    /// See `temporal.comp`.
    tracks: History,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels(PRESETS.map(|(constants, _)| ANTI_ALIASING_TEMPORAL_COMP.with(constants)));
}

impl TemporalFilter {
    /// The colour averaged over frames along its motion, or as it is while TAA is off. With a `mask`, only pixels at or
    /// beside one that is not 0 are filtered.
    pub fn render(
        &mut self,
        graph: &mut Graph,
        view: &ViewFrame,
        canvas: &Canvas,
        exposure: &Exposure,
        mask: Option<&Image>,
    ) -> Result<Arc<Image>> {
        let Some((constants, samples)) =
            view.settings.taa_quality.choose(PRESETS).filter(|_| !view.settings.accumulate)
        else {
            *self = Self::default();
            return Ok(canvas.color.clone());
        };
        let (last_color, next_color) = self.colors.advance(graph, "TAA history", view.image_desc(COLOR_FORMAT))?;
        let (last_track, next_track) = self.tracks.advance(graph, "TAA tracks", view.image_desc(Format::R32_UINT))?;
        let filtered = Canvas::new_color(graph, view.size)?;
        let push = TaaPush {
            exposure: exposure.declare(graph)?,
            color: graph.sampled(&canvas.color),
            instance: graph.sampled(&canvas.surfaces.instance),
            motion: graph.sampled(&canvas.surfaces.motion),
            mask: graph.sampled_or_none(mask),
            last_color: graph.sampled_or_none(last_color.as_deref()),
            last_track: graph.sampled_or_none(last_track.as_deref()),
            next_color: graph.storage(&next_color),
            next_track: graph.storage(&next_track),
            target: graph.storage(&filtered),
            max_samples: view.still_frames.clamp(samples, STILL_SAMPLES) as f32,
            is_still: (view.still_frames >= samples).into(),
        };
        graph.dispatch_pixels(ANTI_ALIASING_TEMPORAL_COMP.with(constants), &push, view.size)?;
        Ok(filtered)
    }
}
