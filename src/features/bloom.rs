//! Spreads a share of all light, as a lens does.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::shaders::{BLOOM_DOWN_COMP, BLOOM_UP_COMP, BloomDownPush, BloomUpPush};
use crate::gpu::{Image, ImageDesc, ImageUsage, PipelineList};
use crate::graph::Graph;
use crate::view::{COLOR_FORMAT, Exposure, ViewFrame};

/// By quality: the taps, and the last level's size, which sets how far the glow reaches as a share of the picture.
const PRESETS: [(u32, u32); 4] = [(2, 48), (2, 24), (2, 12), (3, 6)];

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels(PRESETS.map(|(taps, _)| BLOOM_DOWN_COMP.with([taps])).into_iter().chain([BLOOM_UP_COMP]));
}

/// The glow, at half the size. None while it is off.
pub(crate) fn render(
    graph: &mut Graph,
    view: &ViewFrame,
    color: &Image,
    exposure: &Exposure,
) -> Result<Option<Arc<Image>>> {
    let preset = view.settings.bloom_quality.choose(PRESETS).filter(|_| view.settings.bloom_intensity > 0.0);
    let Some((taps, last_size)) = preset else { return Ok(None) };
    let levels = (view.size.min_element() / last_size).max(2).ilog2();
    Spread { exposure, taps, levels }.glow_of(graph, color, 0).map(Some)
}

struct Spread<'a> {
    exposure: &'a Exposure,
    taps: u32,
    levels: u32,
}

impl Spread<'_> {
    /// Halves an image, and mixes in the glow of that.
    fn glow_of(&self, graph: &mut Graph, source: &Image, level: u32) -> Result<Arc<Image>> {
        // Sizes round up, so that a texel always covers exactly two by two of the level before.
        let size = (source.size() + 1) / 2;
        let halved = graph.image("bloom", ImageDesc::new(size, COLOR_FORMAT, ImageUsage::Storage))?;
        let push = BloomDownPush {
            exposure: self.exposure.declare(graph)?,
            source: graph.sampled(source),
            target: graph.storage(&halved),
            source_texel: source.size().as_vec2().recip(),
            size,
            is_first: (level == 0).into(),
        };
        graph.dispatch_pixels(BLOOM_DOWN_COMP.with([self.taps]), &push, size)?;
        let smaller_levels = self.levels - level - 1;
        if smaller_levels > 0 {
            let smaller = self.glow_of(graph, &halved, level + 1)?;
            let push = BloomUpPush {
                smaller: graph.sampled(&smaller),
                target: graph.storage(&halved),
                smaller_texel: smaller.size().as_vec2().recip(),
                size,
                // Every level ends with the same weight, so the glow falls with the square of distance.
                share: smaller_levels as f32 / (smaller_levels + 1) as f32,
            };
            graph.dispatch_pixels(BLOOM_UP_COMP, &push, size)?;
        }
        Ok(halved)
    }
}
