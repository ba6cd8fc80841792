//! Averages frames while nothing changes.

use crate::error::Result;
use crate::gpu::shaders::{ACCUMULATION_AVERAGE_COMP, AccumulatePush};
use crate::gpu::{Format, Image, PipelineList};
use crate::graph::{Graph, History};
use crate::view::ViewFrame;

#[derive(Default)]
pub(crate) struct Accumulation(History);

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([ACCUMULATION_AVERAGE_COMP]);
}

impl Accumulation {
    /// Replaces the colour by the average.
    pub fn render(&mut self, graph: &mut Graph, view: &ViewFrame, color: &Image) -> Result<()> {
        if !view.settings.accumulate {
            *self = Self::default();
            return Ok(());
        }
        let (average, _) = self.0.in_place(graph, "accumulated color", view.image_desc(Format::R32G32B32A32_SFLOAT))?;
        // The denoiser's later frames are cleaner, and so count in proportion to their number.
        let count = view.still_frames as f32 + 1.0;
        let weight = if view.is_denoised { 2.0 / (count + 1.0) } else { 1.0 / count };
        let push = AccumulatePush { color: graph.storage(color), average: graph.storage(&average), weight };
        graph.dispatch_pixels(ACCUMULATION_AVERAGE_COMP, &push, view.size)
    }
}
