//! The camera's rays, which end where the noisy paths start. See `camera_rays/first.glsl`.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::shaders::{CameraRaysPush, TRACING_CAMERA_RAYS_SHORT_COMP};
use crate::gpu::{Buffer, Format, Image, RayPipeline};
use crate::graph::Graph;
use crate::view::{Canvas, Signals, ViewFrame};

/// See `start.glsl`. Each pair has the main path's, then the side path's.
pub(super) struct Starts {
    pub hits: [Arc<Image>; 2],
    pub rays: [Arc<Image>; 2],
}

/// Also fills the canvas, with the light that has no noise.
pub(super) fn follow(
    graph: &mut Graph,
    view: &ViewFrame,
    [first, further]: [&RayPipeline; 2],
    canvas: &Canvas,
    signals: Option<&Signals>,
    counters: &Buffer,
) -> Result<Starts> {
    let mut image = |name| graph.image(name, view.image_desc(Format::R32G32B32A32_UINT));
    let starts = Starts {
        hits: [image("main starts")?, image("side starts")?],
        rays: [image("main rays")?, image("side rays")?],
    };
    let (first_hits, first_rays) = (image("first hits")?, image("first rays")?);
    let declare = |graph: &mut Graph| {
        let mut push = CameraRaysPush {
            ray_counters: graph.write(counters),
            first_hits: graph.storage(&first_hits),
            first_rays: graph.storage(&first_rays),
            color: graph.storage(&canvas.color),
            depth: graph.storage(&canvas.surfaces.depth),
            normal: graph.storage(&canvas.surfaces.normal),
            motion: graph.storage(&canvas.surfaces.motion),
            instance: graph.storage(&canvas.surfaces.instance),
            start_hits: starts.hits.each_ref().map(|image| graph.storage(image)),
            start_rays: starts.rays.each_ref().map(|image| graph.storage(image)),
            ..CameraRaysPush::default()
        };
        if let Some(signals) = signals {
            push.guides = graph.storage(&signals.guides);
            push.guide_motions = graph.storage(&signals.guide_motions);
            push.albedos = graph.storage(&signals.albedos);
        }
        push
    };
    let push = declare(graph);
    graph.trace_rays(first, &push, view.size)?;
    let push = declare(graph);
    graph.dispatch_pixels(TRACING_CAMERA_RAYS_SHORT_COMP, &push, view.size)?;
    let push = declare(graph);
    graph.trace_rays(further, &push, view.size)?;
    Ok(starts)
}
