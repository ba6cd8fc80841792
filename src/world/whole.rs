//! The world, and the order in which a frame brings it up to date.

use super::changes::ChangeLog;
use super::decals::{self, Decals};
use super::drawing::{self, ClusterBudget};
use super::environment::{self, EnvironmentLight};
use super::fog_volumes::FogVolumes;
use super::instances::{self, Instances};
use super::lights::Lights;
use super::origin::Origin;
use super::particles::Particles;
use super::radiance::{self, RadianceCache};
use super::rays::{self, Cameras, RayScene};
use crate::assets::pools::Pools;
use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::shaders::{PART_UNCOMMON, WORLD_PARTICLES_SIMULATE_COMP, WORLD_SORT_COMP};
use crate::gpu::{Gpu, PipelineList, Shader};
use crate::graph::Graph;
use crate::scene::camera::Camera;

/// What a frame's views ask of the world.
pub(crate) struct Needs {
    /// The camera that positions are kept precise around.
    pub camera: Camera,
    pub physical: bool,
    pub environment: bool,
    /// The renderer's own, which an atmosphere's sun follows.
    pub ibl_intensity: f32,
    pub rays: bool,
    /// Of all views that trace, whether or not they are due.
    pub traced_pixels: u64,
    /// Whether any of those goes on from its last frame. If none does, cached light starts afresh too.
    pub has_history: bool,
}

/// How much a frame had to do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    pub uploaded_instances: u32,
    pub deformed_meshes: u32,
    pub rays: rays::Work,
}

/// The time that materials' shaders get, and that particles move by.
#[derive(Default)]
pub(crate) struct Clock {
    seconds: f64,
    /// Whether a frame has had this time.
    is_shown: bool,
    /// What the last frame had.
    shown: f32,
    /// The time step that no frame has taken yet.
    step: f32,
}

impl Clock {
    pub fn set(&mut self, seconds: f32) {
        (self.seconds, self.is_shown) = (seconds.into(), false);
    }

    /// Comes before a frame.
    pub fn advance(&mut self, seconds: f32) {
        if std::mem::replace(&mut self.is_shown, true) {
            self.seconds += f64::from(seconds);
        }
        self.step = seconds;
    }
}

#[derive(Default)]
pub(crate) struct World {
    pub instances: Instances,
    pub lights: Lights,
    pub decals: Decals,
    pub particles: Particles,
    pub fog_volumes: FogVolumes,
    pub clock: Clock,
    pub environment: EnvironmentLight,
    pub cluster_budget: ClusterBudget,
    pub origin: Origin,
    pub changes: ChangeLog,
    /// The world's part of what shaders see. A view adds its own.
    pub constants: FrameConstants,
    pub work: Work,
    /// Nothing until a frame is traced.
    rays: Option<RayScene>,
    radiance: Option<RadianceCache>,
    /// The pools' count of changes to materials, as of the last frame.
    appearance_revision: u64,
    mesh_updates: u64,
}

impl World {
    pub fn pipelines(list: &mut PipelineList) {
        instances::pipelines(list);
        environment::pipelines(list);
        decals::pipelines(list);
        drawing::pipelines(list);
        rays::pipelines(list);
        radiance::pipelines(list);
    }

    pub fn particle_pipelines(list: &mut PipelineList) {
        list.compute([WORLD_PARTICLES_SIMULATE_COMP, WORLD_SORT_COMP]);
    }

    /// Comes before [`Self::prepare`]. A frame waits for a program only if it would otherwise draw something wrongly.
    pub fn follow_shaders(&self, gpu: &Gpu, pools: &mut Pools) -> Result<()> {
        pools.shaders.watch(false);
        let lacks_decals = self.decals.count() > 0 && !pools.shaders.has(FEATURE_DECALS);
        let at_once = pools.shaders.is_behind() && (lacks_decals || self.instances.parts.need_newer_program(pools));
        pools.advance_shaders(gpu, at_once)
    }

    /// Whether no part has `PART_UNCOMMON`.
    pub fn is_plain(&self) -> bool {
        self.instances.summary().flags() & PART_UNCOMMON == 0
    }

    /// The runs of a pass that takes the pixels of plain parts first, and then any others.
    pub fn runs_of(&self, shader: Shader) -> impl Iterator<Item = Shader> + use<> {
        shader.plain_and_full().into_iter().take(if self.is_plain() { 1 } else { 2 })
    }

    /// Starts a frame: sends what has changed, deforms meshes, and publishes the changes.
    pub fn prepare(&mut self, graph: &mut Graph, pools: &Pools, needs: &Needs) -> Result<()> {
        let number = (self.changes.frame() + 1) as u32;
        let (changes, before) = (self.changes.next_frame(), self.origin);
        self.origin.follow(&needs.camera);
        changes.origin = self.origin != before;
        changes.materials =
            std::mem::replace(&mut self.appearance_revision, pools.appearance_revision) != pools.appearance_revision;
        let Origin { position: origin, vast_size } = self.origin;
        let time = self.clock.seconds.min(f32::MAX.into()) as f32;
        let has_new_time = std::mem::replace(&mut self.clock.shown, time) != time;
        self.constants = FrameConstants {
            time,
            has_new_time: has_new_time.into(),
            number,
            origin,
            vast_size,
            physical: needs.physical.into(),
            ..Default::default()
        };
        graph.set_constants(&self.constants)?;

        self.work = Work { uploaded_instances: self.instances.pending_changes(), ..Work::default() };
        self.instances.prepare(graph, pools, &mut self.constants, changes)?;
        let (flags, has_updates) = (
            self.instances.summary().flags(),
            std::mem::replace(&mut self.mesh_updates, pools.mesh_updates) != pools.mesh_updates,
        );
        changes.moved |= (has_new_time && flags & PART_ANIMATED != 0) || (has_updates && flags & PART_UPDATED != 0);
        let needs_program = flags & (PART_RICH | PART_SHADED | PART_DISPLACED) != 0 || self.decals.count() > 0;
        graph.program = pools.shaders.program.clone().filter(|_| needs_program);
        self.work.deformed_meshes = self.instances.deform(graph, pools, &self.constants, changes)?;
        self.decals.prepare(graph, pools, &mut self.constants, changes)?;
        self.particles.prepare(graph, &self.constants, std::mem::take(&mut self.clock.step), changes)?;
        self.fog_volumes.prepare(graph, &mut self.constants, changes)?;
        let sun = self.environment.fill(&mut self.constants.air, needs.ibl_intensity);
        self.constants.lights = self.lights.prepare(graph, needs.physical, origin, sun, changes)?;
        self.constants.light_count = self.lights.encoded.len() as u32;
        self.constants.environment = self.environment.prepare(graph, needs.environment, changes)?;
        Ok(())
    }

    /// Brings what rays read up to date, after [`Self::prepare`].
    pub fn prepare_rays(
        &mut self,
        graph: &mut Graph,
        pools: &Pools,
        needs: &Needs,
        cameras: impl Cameras,
    ) -> Result<()> {
        // Taken out, so that after a failure the next frame starts afresh and trusts nothing half built.
        let mut rays = self.rays.take().map_or_else(|| RayScene::new(graph.gpu), Ok)?;
        let source = rays::Source { instances: &self.instances, lights: &self.lights, pools };
        self.work.rays = rays.prepare(graph, &source, cameras, &self.changes, &mut self.constants)?;
        self.rays = Some(rays);
        self.constants.trace.has_glow |= u32::from(graph.program.is_some());

        let last = self.radiance.take();
        let radiance = self.radiance.insert(RadianceCache::fitted(last, graph, needs.traced_pixels)?);
        if !needs.has_history {
            radiance.clear(graph);
        }
        self.constants.trace.cache = radiance.constants();
        Ok(())
    }

    pub fn radiance(&self) -> &RadianceCache {
        self.radiance.as_ref().expect("the rays have been prepared")
    }

    /// Whether rays need their any-hit shaders.
    pub fn has_any_hit(&self) -> bool {
        let is_needed = |rays: &RayScene| rays.has_any_hit(self.instances.largest_scale(), self.origin.vast_size);
        self.rays.as_ref().is_some_and(is_needed) || self.instances.has_other_layers()
    }
}
