//! The world as rays see it: acceleration structures, and the weights by which light is sampled.

mod casting;
mod eyes;
mod geometry;
mod instance_tree;
mod instances;
mod lights;
mod mesh_trees;
mod parts;
mod source;
mod weights;

pub(crate) use self::casting::{Caster, RayCount, RayPass};
pub(crate) use self::eyes::Cameras;
use self::eyes::Eyes;
use self::instances::TracedInstances;
use self::lights::SampledLights;
use self::parts::TracedParts;
pub(crate) use self::source::{Source, Work};
use super::changes::ChangeLog;
use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Builder, Gpu, PipelineList};
use crate::graph::Graph;

pub(super) struct RayScene {
    /// None on a device without ray tracing, which walks Fra's own trees.
    builder: Option<Builder>,
    parts: TracedParts,
    instances: TracedInstances,
    lights: SampledLights,
    eyes: Eyes,
    /// The last frame that was traced.
    prepared_in: u64,
}

pub(super) fn pipelines(list: &mut PipelineList) {
    if list.capabilities().ray_tracing {
        list.compute([WORLD_RAYS_PIPELINE_INSTANCES_COMP]);
    } else {
        instance_tree::pipelines(list);
    }
    list.compute([WORLD_RAYS_WEIGHTS_SUM_COMP]);
    list.compute(
        [WEIGH_TRIANGLES, WEIGH_EMITTERS, WEIGH_ENVIRONMENT].map(|what| WORLD_RAYS_WEIGHTS_LEAVES_COMP.with([what])),
    );
}

impl RayScene {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (parts, instances, lights, eyes) = Default::default();
        let builder = gpu.capabilities().ray_tracing.then(|| Builder::new(gpu)).transpose()?;
        Ok(Self { builder, parts, instances, lights, eyes, prepared_in: 0 })
    }

    /// Follows what has changed, and points the constants at the result.
    pub fn prepare(
        &mut self,
        graph: &mut Graph,
        source: &Source,
        cameras: impl Cameras,
        log: &ChangeLog,
        constants: &mut FrameConstants,
    ) -> Result<Work> {
        let (changes, mut work) = (log.since(self.prepared_in), Work::default());
        // Structures are built of the vertices that have just been deformed.
        graph.follow_pointers();
        let mut of_parts = self.parts.prepare(graph, self.builder.as_mut(), source, &changes, &mut work)?;
        of_parts.reshaped |= self.eyes.follow(cameras.filter(|_| self.parts.has_levels));
        self.eyes.fill(&mut constants.trace);
        (constants.trace.parts, constants.trace.has_glow) = (self.parts.address(), self.parts.has_glow().into());
        graph.set_constants(constants)?;
        work.scene_updates += u32::from(self.instances.prepare(
            graph,
            self.builder.as_mut(),
            &changes,
            of_parts,
            &self.parts,
            constants,
        )?);
        self.lights.prepare(graph, source.lights, &changes, constants)?;
        self.prepared_in = log.frame();
        Ok(work)
    }

    /// Whether a surface can be seen through, or a triangle may be vast.
    pub fn has_any_hit(&self, largest_scale: f32, vast_size: f32) -> bool {
        self.parts.has_see_through || self.parts.longest_edge * largest_scale > vast_size
    }
}
