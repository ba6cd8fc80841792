//! Runs shaders that cast rays: as ray generation where the device has ray tracing, and otherwise in compute.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use bytemuck::Pod;
use glam::UVec2;

use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Buffer, PipelineList, Program, RayKind, RayPipeline, RayShaders, Shader};
use crate::graph::Graph;

/// The two forms of a `.rgen` file. See `casting.glsl`.
#[derive(Clone, Copy)]
pub(crate) struct RayPass {
    pub generation: Shader,
    pub in_compute: Shader,
}

/// Where a buffer says how many rays a list has.
pub(crate) struct RayCount<'a> {
    pub buffer: &'a Buffer,
    /// The offset of three words: the rays, 1 and 1.
    pub rays: usize,
    /// The same for groups of `RAY_GROUP`.
    pub groups: usize,
}

#[derive(Default)]
pub(crate) struct Caster {
    pipelines: HashMap<RayShaders, RayPipeline>,
    /// The one that those are of.
    program: Option<Arc<Program>>,
    /// See [`World::has_any_hit`](crate::world::World::has_any_hit).
    pub has_any_hit: bool,
}

impl RayPass {
    fn shaders(self, has_any_hit: bool) -> RayShaders {
        let surface = RayKind {
            miss: WORLD_RAYS_PIPELINE_SURFACE_RMISS,
            closest_hit: Some(WORLD_RAYS_PIPELINE_SURFACE_RCHIT),
            any_hit: has_any_hit.then_some(WORLD_RAYS_PIPELINE_SURFACE_RAHIT),
        };
        let any_hit = has_any_hit.then_some(WORLD_RAYS_PIPELINE_SHADOW_RAHIT);
        let shadow = RayKind { miss: WORLD_RAYS_PIPELINE_SHADOW_RMISS, closest_hit: None, any_hit };
        RayShaders { generation: self.generation.with([has_any_hit.into()]), kinds: [surface, shadow] }
    }

    pub fn list(self, list: &mut PipelineList, is_for_pixels: bool) {
        let in_compute = [0, 1].map(|has_any_hit| self.in_compute.with([has_any_hit]));
        match (list.capabilities().ray_tracing, is_for_pixels) {
            (true, _) => list.rays([false, true].map(|has_any_hit| self.shaders(has_any_hit))),
            (false, true) => list.pixels(in_compute),
            (false, false) => list.compute(in_compute),
        }
    }
}

impl Caster {
    /// Making one records a command, so it comes before a pass declares its uses.
    fn pipeline(&mut self, graph: &mut Graph, pass: RayPass) -> Result<Option<&RayPipeline>> {
        if !graph.gpu.capabilities().ray_tracing {
            return Ok(None);
        }
        if self.program.as_ref().map(Arc::as_ptr) != graph.program.as_ref().map(Arc::as_ptr) {
            self.pipelines.clear();
            self.program = graph.program.clone();
        }
        let shaders = pass.shaders(self.has_any_hit);
        Ok(Some(match self.pipelines.entry(shaders) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(RayPipeline::new(graph.gpu, graph, shaders)?),
        }))
    }

    /// Runs a pass with `RAYS_FOR_PIXELS`. `declare` declares its uses, and gives its push constants.
    pub fn for_pixels<T: Pod>(
        &mut self,
        graph: &mut Graph,
        pass: RayPass,
        size: UVec2,
        declare: impl FnOnce(&mut Graph) -> T,
    ) -> Result<()> {
        let in_compute = pass.in_compute.with([self.has_any_hit.into()]);
        let (pipeline, push) = (self.pipeline(graph, pass)?, declare(graph));
        match pipeline {
            Some(pipeline) => graph.trace_rays(pipeline, &push, size),
            None => graph.dispatch_pixels(in_compute, &push, size),
        }
    }

    /// The same with `RAYS_FOR_ITEMS`.
    pub fn for_items<T: Pod>(
        &mut self,
        graph: &mut Graph,
        pass: RayPass,
        count: RayCount,
        declare: impl FnOnce(&mut Graph) -> T,
    ) -> Result<()> {
        let in_compute = pass.in_compute.with([self.has_any_hit.into()]);
        let (pipeline, push, arguments) = (self.pipeline(graph, pass)?, declare(graph), graph.indirect(count.buffer));
        let Some(pipeline) = pipeline else {
            return graph.dispatch_indirect(in_compute, &push, arguments, count.groups);
        };
        graph.trace_rays_indirect(pipeline, &push, count.buffer.address().offset(count.rays));
        Ok(())
    }
}
