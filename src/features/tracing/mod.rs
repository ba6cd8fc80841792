//! The ray tracer. The camera's rays are followed, and then the noisy paths go on from where they end.

mod camera_rays;
mod paths;

use bytemuck::{Pod, Zeroable};

use self::paths::Launch;
use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{PipelineList, RayKind, RayPipeline, RayShaders};
use crate::graph::{Graph, Results};
use crate::view::{Canvas, Signals, ViewFrame};
use crate::world::World;

const COUNTER_BYTES: usize = RAY_COUNTERS as usize * size_of::<u32>();

/// Goes with a view's counters, which leave out each pixel's first ray.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Pixels(u32);

#[derive(Default)]
pub(crate) struct Tracer {
    /// Without any-hit shaders, and with them.
    pipelines: [Option<[RayPipeline; 3]>; 2],
}

/// For the first rays, the camera's further ones, and the paths.
fn ray_shaders(has_any_hit: bool) -> [RayShaders; 3] {
    let kinds = [
        RayKind {
            miss: TRACING_SURFACE_RMISS,
            closest_hit: Some(TRACING_SURFACE_RCHIT),
            any_hit: has_any_hit.then_some(TRACING_SURFACE_RAHIT),
        },
        RayKind { miss: TRACING_SHADOW_RMISS, closest_hit: None, any_hit: has_any_hit.then_some(TRACING_SHADOW_RAHIT) },
    ];
    [TRACING_CAMERA_RAYS_FIRST_RGEN, TRACING_CAMERA_RAYS_LONG_RGEN, TRACING_PATHS_RAYS_RGEN]
        .map(|generation| RayShaders { generation: generation.with([has_any_hit.into()]), kinds })
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    if list.capabilities().ray_tracing {
        list.rays([false, true].into_iter().flat_map(ray_shaders));
        list.pixels([TRACING_CAMERA_RAYS_SHORT_COMP]);
        list.compute([0, 1].into_iter().flat_map(|is_first| {
            [TRACING_PATHS_SHADE_COMP.with([is_first]), TRACING_PATHS_QUEUE_COMP.with([is_first])]
        }));
        list.compute([TRACING_PATHS_GATHER_COMP]);
    }
}

/// The rays that a finished frame traced.
pub(crate) fn count_rays(results: &Results) -> u64 {
    results
        .of::<Pixels, u32>()
        .flat_map(|(pixels, counts)| counts.iter().copied().chain([pixels.0]))
        .map(u64::from)
        .sum()
}

impl Tracer {
    /// Also fills the signals.
    pub fn render(
        &mut self,
        graph: &mut Graph,
        world: &World,
        view: &ViewFrame,
        signals: Option<&Signals>,
    ) -> Result<Canvas> {
        let has_any_hit = world.has_any_hit();
        let [first, further, paths] = match &mut self.pipelines[usize::from(has_any_hit)] {
            Some(pipelines) => pipelines,
            none => {
                let [first, further, paths] =
                    ray_shaders(has_any_hit).map(|shaders| RayPipeline::new(graph.gpu, graph, shaders));
                none.insert([first?, further?, paths?])
            }
        };
        let (canvas, counters) = (Canvas::new(graph, view.size)?, graph.buffer("ray counters", COUNTER_BYTES)?);
        graph.fill(&counters, 0);
        let starts = camera_rays::follow(graph, view, [first, further], &canvas, signals, &counters)?;
        paths::trace(
            graph,
            view,
            &Launch { pipeline: paths, starts: &starts, counters: &counters, color: &canvas.color, signals },
        )?;
        graph.read_back(&counters, COUNTER_BYTES, Pixels(view.size.element_product()))?;
        Ok(canvas)
    }
}
