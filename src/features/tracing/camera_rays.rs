//! The camera's rays, which end where the noisy paths start. See `camera_rays/first.glsl`.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Buffer, PipelineList};
use crate::graph::Graph;
use crate::view::settings::RendererKind;
use crate::view::{Canvas, FirstHits, Signals, ViewFrame};
use crate::world::World;
use crate::world::rays::{Caster, RayPass};

static FIRST: RayPass =
    RayPass { generation: TRACING_CAMERA_RAYS_FIRST_RGEN, in_compute: TRACING_CAMERA_RAYS_FIRST_RGEN_IN_COMPUTE };
static FURTHER: RayPass =
    RayPass { generation: TRACING_CAMERA_RAYS_LONG_RGEN, in_compute: TRACING_CAMERA_RAYS_LONG_RGEN_IN_COMPUTE };

/// What a view has before its light is traced.
pub(crate) struct Unlit {
    /// For the ray tracer, only those of lines and points.
    pub rasterized: Option<FirstHits>,
    /// Its colour holds what the opaque surfaces emit.
    pub canvas: Option<Canvas>,
}

pub(super) fn pipelines(list: &mut PipelineList) {
    FIRST.list(list, true);
    list.pixels(TRACING_CAMERA_RAYS_SHORT_COMP.plain_and_full());
    FURTHER.list(list, true);
}

/// Returns the canvas with the light that has no noise, and the starts of `start.glsl`.
pub(super) fn follow(
    graph: &mut Graph,
    world: &World,
    view: &ViewFrame,
    caster: &mut Caster,
    unlit: Unlit,
    signals: Option<&Signals>,
    counters: &Buffer,
) -> Result<(Canvas, Arc<Buffer>)> {
    let (is_rasterized, has_emission) = (unlit.rasterized.is_some(), unlit.canvas.is_some());
    let first = unlit.rasterized.map_or_else(|| FirstHits::new(graph, view.size), Ok)?;
    let canvas = unlit.canvas.map_or_else(|| Canvas::new(graph, view.size), Ok)?.with_veils(graph, view.needs_veils)?;
    let starts = graph
        .buffer("starts of paths", 2 * view.sampling.sites.element_product() as usize * size_of::<PackedStart>())?;
    let casts_first = view.settings.renderer == RendererKind::RayTraced;
    let declare = |graph: &mut Graph| {
        world.radiance().declare(graph);
        CameraRaysPush {
            ray_counters: graph.write(counters),
            starts: graph.write(&starts),
            first_hits: graph.storage(&first.hits),
            first_rays: graph.storage(&first.rays),
            is_rasterized: is_rasterized.into(),
            casts_first: casts_first.into(),
            has_emission: has_emission.into(),
            color: graph.storage(&canvas.color),
            depth: graph.storage(&canvas.surfaces.depth),
            normal: graph.storage(&canvas.surfaces.normal),
            motion: graph.storage(&canvas.surfaces.motion),
            instance: graph.storage(&canvas.surfaces.instance),
            veils: graph.storage_or_none(canvas.veils.as_deref()),
            guides: signals.map(|it| graph.storage(&it.guides)).unwrap_or_default(),
            guide_motions: signals.map(|it| graph.storage(&it.guide_motions)).unwrap_or_default(),
            albedos: signals.map(|it| graph.storage(&it.albedos)).unwrap_or_default(),
        }
    };
    if casts_first || view.constants.trace.key_shadows > 0 {
        caster.for_pixels(graph, FIRST, view.size, declare)?;
    }
    for shader in world.runs_of(TRACING_CAMERA_RAYS_SHORT_COMP) {
        let push = declare(graph);
        graph.dispatch_pixels(shader, &push, view.size)?;
    }
    caster.for_pixels(graph, FURTHER, view.size, declare)?;
    Ok((canvas, starts))
}
