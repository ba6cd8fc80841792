//! Mixes bloom in, and applies exposure, the tone curve and sRGB's encoding.

use crate::error::Result;
use crate::gpu::shaders::{CompositePush, TONE_MAPPING_COMPOSITE_COMP};
use crate::gpu::{Image, PipelineList};
use crate::graph::Graph;
use crate::view::settings::ToneMapping;
use crate::view::{Exposure, ViewFrame};

pub(crate) fn pipelines(list: &mut PipelineList) {
    let curves = [ToneMapping::Aces, ToneMapping::Neutral, ToneMapping::Reinhard, ToneMapping::None];
    list.pixels(curves.map(|curve| TONE_MAPPING_COMPOSITE_COMP.with([curve as u32])));
}

pub(crate) fn render(
    graph: &mut Graph,
    view: &ViewFrame,
    color: &Image,
    glow: Option<&Image>,
    exposure: &Exposure,
    picture: &Image,
) -> Result<()> {
    let push = CompositePush {
        exposure: exposure.declare(graph)?,
        color: graph.sampled(color),
        bloom: graph.sampled_or_none(glow),
        bloom_texel: glow.map(|image| image.size().as_vec2().recip()).unwrap_or_default(),
        bloom_intensity: view.settings.bloom_intensity,
        picture: graph.storage(picture),
    };
    graph.dispatch_pixels(TONE_MAPPING_COMPOSITE_COMP.with([view.settings.tone_mapping as u32]), &push, view.size)
}
