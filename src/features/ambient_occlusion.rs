//! Ambient occlusion from the depth and normals of the picture.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::shaders::{
    AMBIENT_OCCLUSION_BLUR_COMP, AMBIENT_OCCLUSION_DEPTHS_COMP, AMBIENT_OCCLUSION_HORIZONS_COMP, SsaoBlurPush,
    SsaoDepthsPush, SsaoPush,
};
use crate::gpu::{Format, Image, PipelineList};
use crate::graph::Graph;
use crate::view::settings::Quality;
use crate::view::{Surfaces, ViewFrame};

/// After this many frames the pattern repeats, in step with TAA's jitter.
const SEED_PERIOD: u32 = 16;
/// By quality: the slices, and the steps that each takes to both sides.
const PRESETS: [[u32; 2]; 4] = [[1, 2], [2, 2], [3, 3], [6, 4]];

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([
        AMBIENT_OCCLUSION_DEPTHS_COMP,
        AMBIENT_OCCLUSION_BLUR_COMP.with([0]),
        AMBIENT_OCCLUSION_BLUR_COMP.with([1]),
    ]);
    list.pixels(PRESETS.map(|preset| AMBIENT_OCCLUSION_HORIZONS_COMP.with(preset)));
}

/// `R32_SFLOAT`: how open each pixel is. None while it is off, or has no light to dim.
pub(crate) fn render(graph: &mut Graph, view: &ViewFrame, surfaces: &Surfaces) -> Result<Option<Arc<Image>>> {
    let (settings, size) = (&view.settings, view.size);
    let has_indirect_light = view.constants.environment.intensity > 0.0 || settings.ambient != [0.0; 3];
    let Some(preset) =
        settings.ssao_quality.choose(PRESETS).filter(|_| settings.ssao_intensity > 0.0 && has_indirect_light)
    else {
        return Ok(None);
    };
    // View depths, and once those have been used, the occlusion blurred across.
    let depths = graph.buffer("view depths", size.element_product() as usize * 4)?;
    let raw = graph.buffer("raw occlusion", depths.size())?;
    // The pattern only changes where frames are averaged.
    let seed = match (settings.accumulate, settings.taa_quality) {
        (true, _) => view.still_frames % 1024,
        (false, quality) if quality == Quality::Off || !view.has_history => 0,
        (false, _) => view.number % SEED_PERIOD,
    };

    let push = SsaoDepthsPush { target: graph.write(&depths), depth: graph.sampled(&surfaces.depth) };
    graph.dispatch_pixels(AMBIENT_OCCLUSION_DEPTHS_COMP, &push, size)?;
    let push = SsaoPush {
        depths: graph.read(&depths),
        target: graph.write(&raw),
        normal: graph.sampled(&surfaces.normal),
        radius: settings.ssao_radius,
        seed,
    };
    graph.dispatch_pixels(AMBIENT_OCCLUSION_HORIZONS_COMP.with(preset), &push, size)?;
    let across = SsaoBlurPush { source: graph.read(&raw), target: graph.write(&depths), ..Default::default() };
    graph.dispatch_pixels(AMBIENT_OCCLUSION_BLUR_COMP.with([0]), &across, size)?;
    let open = graph.image("occlusion", view.image_desc(Format::R32_SFLOAT))?;
    let (source, result) = (graph.read(&depths), graph.storage(&open));
    let down = SsaoBlurPush { source, result, power: settings.ssao_intensity, ..Default::default() };
    graph.dispatch_pixels(AMBIENT_OCCLUSION_BLUR_COMP.with([1]), &down, size)?;
    Ok(Some(open))
}
