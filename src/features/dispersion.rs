//! Gives each pixel of glass that disperses the two colours that its neighbours have traced.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::shaders::{DISPERSION_GATHER_COMP, DispersionPush, PART_DISPERSIVE};
use crate::gpu::{Image, PipelineList};
use crate::graph::Graph;
use crate::view::Canvas;
use crate::world::World;

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([DISPERSION_GATHER_COMP]);
}

pub(crate) fn render(graph: &mut Graph, world: &World, canvas: &Canvas) -> Result<Arc<Image>> {
    if world.instances.summary().flags() & PART_DISPERSIVE == 0 {
        return Ok(canvas.color.clone());
    }
    let gathered = Canvas::new_color(graph, canvas.color.size())?;
    let push = DispersionPush {
        source: graph.sampled(&canvas.color),
        instance: graph.sampled(&canvas.surfaces.instance),
        target: graph.storage(&gathered),
    };
    graph.dispatch_pixels(DISPERSION_GATHER_COMP, &push, gathered.size()).map(|()| gathered)
}
