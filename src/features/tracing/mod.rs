//! Traced light, for both renderers. Each line of sight is followed to a rough surface, and noisy paths go on from there.

mod air;
mod camera_rays;
mod paths;

use bytemuck::{Pod, Zeroable};

pub(crate) use self::camera_rays::Unlit;
use self::paths::Launch;
use crate::error::Result;
use crate::gpu::shaders::RAY_COUNTERS;
use crate::gpu::{Buffer, PipelineList};
use crate::graph::{Graph, Results};
use crate::view::settings::RendererKind;
use crate::view::{AirSamples, Canvas, Signals, ViewFrame};
use crate::world::World;
use crate::world::rays::Caster;

const COUNTER_BYTES: usize = RAY_COUNTERS as usize * size_of::<u32>();

/// Goes with a view's counters, which leave these out. Only the ray tracer has any.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct FirstRays(u32);

#[derive(Default)]
pub(crate) struct Tracer {
    caster: Caster,
    /// The graph does not lend it: lavapipe finds a launch's size by its address, which no other buffer may then share.
    waves: Option<Buffer>,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    camera_rays::pipelines(list);
    paths::pipelines(list);
}

/// The rays that a finished frame traced for one kind of renderer.
pub(crate) fn count_rays(results: &Results, kind: RendererKind) -> u64 {
    let views = results.of::<FirstRays, u32>().filter(|(first, _)| (first.0 > 0) == (kind == RendererKind::RayTraced));
    views.flat_map(|(first, counts)| counts.iter().copied().chain([first.0])).map(u64::from).sum()
}

impl Tracer {
    /// With signals, the noisy light goes there, and otherwise into the colour.
    pub fn render(
        &mut self,
        graph: &mut Graph,
        world: &World,
        view: &ViewFrame,
        unlit: Unlit,
        signals: Option<&Signals>,
    ) -> Result<Canvas> {
        self.caster.has_any_hit = world.has_any_hit();
        let counters = graph.buffer("ray counters", COUNTER_BYTES)?;
        graph.fill(&counters, 0);
        let (canvas, starts) = camera_rays::follow(graph, world, view, &mut self.caster, unlit, signals, &counters)?;
        let launch = Launch { world, view, starts: &starts, counters: &counters, color: &canvas.color, signals };
        paths::trace(graph, &launch, &mut self.caster, &mut self.waves)?;
        let first_rays = u32::from(view.settings.renderer == RendererKind::RayTraced) * view.size.element_product();
        graph.read_back(&counters, COUNTER_BYTES, FirstRays(first_rays))?;
        Ok(canvas)
    }

    /// None if nothing needs the light in the air.
    pub fn sample_air(
        &mut self,
        graph: &mut Graph,
        world: &World,
        view: &ViewFrame,
        canvas: &Canvas,
    ) -> Result<Option<AirSamples>> {
        self.caster.has_any_hit = world.has_any_hit();
        view.air.is_lit.then(|| air::sample(graph, world, view, &mut self.caster, &canvas.surfaces.depth)).transpose()
    }
}
