//! Automatic exposure, from a histogram of the picture.

use std::sync::Arc;

use glam::UVec2;

use crate::error::Result;
use crate::gpu::shaders::{AdaptPush, HISTOGRAM_BINS, HistogramPush, METERING_ADAPT_COMP, METERING_HISTOGRAM_COMP};
use crate::gpu::{Buffer, Memory, PipelineList};
use crate::graph::Graph;
use crate::view::settings::RenderSettings;
use crate::view::{Canvas, Exposure, ViewFrame};

/// The most pixels that are metered along each axis.
const GRID: u32 = 128;

#[derive(Default)]
pub(crate) struct Metering {
    stops: Option<Arc<Buffer>>,
    /// Whether the last frame took its exposure at once.
    jumped: bool,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([METERING_HISTOGRAM_COMP]);
    list.compute([METERING_ADAPT_COMP]);
}

impl Metering {
    /// As it was last metered.
    pub fn exposure(&self, settings: &RenderSettings) -> Exposure {
        Exposure { automatic: self.stops.clone().filter(|_| settings.auto_exposure), fixed_factor: settings.exposure }
    }

    pub fn render(&mut self, graph: &mut Graph, view: &ViewFrame, canvas: &Canvas) -> Result<Exposure> {
        let kept = self.stops.take();
        if !view.settings.auto_exposure {
            return Ok(self.exposure(&view.settings));
        }
        // An accumulated picture follows its own average, so it comes out the same at any frame rate.
        let is_settling = self.jumped && view.settings.accumulate && view.still_frames > 0;
        self.jumped = !view.has_history || kept.is_none() || is_settling;
        let (grid, bins) = (
            view.size.min(UVec2::splat(GRID)),
            graph.buffer("histogram", 2 * HISTOGRAM_BINS as usize * size_of::<u32>())?,
        );
        graph.fill(&bins, 0);
        let push = HistogramPush {
            bins: graph.write(&bins),
            color: graph.sampled(&canvas.color),
            instance: graph.sampled(&canvas.surfaces.instance),
            grid,
        };
        graph.dispatch_pixels(METERING_HISTOGRAM_COMP, &push, grid)?;

        let stops = kept
            .map_or_else(|| Buffer::new(graph.gpu, "exposure", size_of::<f32>(), Memory::Device).map(Arc::new), Ok)?;
        let share = if self.jumped { 1.0 } else { 1.0 - (-view.settings.exposure_speed * view.time_step).exp() };
        let push = AdaptPush { bins: graph.read(&bins), stops: graph.write(&stops), share };
        graph.dispatch(METERING_ADAPT_COMP, &push, [1; 3])?;
        self.stops = Some(stops);
        Ok(self.exposure(&view.settings))
    }
}
