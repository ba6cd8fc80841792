//! The Trace stage. The lines of sight are followed, and then the noisy paths go on from where they end.

use super::denoise::{Signals, raw_share};
use super::instances::TracedInstances;
use super::lights::SampledLights;
use super::parts::TracedParts;
use super::paths::{Launch, Paths};
use super::sight::Starts;
use crate::error::Result;
use crate::gpu::shaders::{
    RAY_COUNTERS, TRACE_PATHS_RAYS_RGEN, TRACE_SHADOW_RAHIT, TRACE_SHADOW_RMISS, TRACE_SIGHT_FIRST_RGEN,
    TRACE_SIGHT_LONG_RGEN, TRACE_SURFACE_RAHIT, TRACE_SURFACE_RCHIT, TRACE_SURFACE_RMISS, TraceConstants,
};
use crate::gpu::{Buffer, Builder, RayKind, RayPipeline};
use crate::render::frame::{Frame, Overflow, Stage};
use crate::render::readback::Readback;
use crate::render::stats::FrameStats;

const COUNTER_BYTES: usize = RAY_COUNTERS as usize * size_of::<u32>();

/// It holds nothing until the first frame that is traced.
#[derive(Default)]
pub(in crate::render) struct Trace {
    scene: Option<TracedScene>,
    /// Without any-hit shaders, and with them.
    pipelines: [Option<Pipelines>; 2],
    starts: Option<Starts>,
    paths: Option<Paths>,
    counters: Option<Buffer>,
    /// What each frame counted, and its pixels, whose first rays go uncounted.
    counted: Readback<u32>,
}

struct TracedScene {
    builder: Builder,
    parts: TracedParts,
    instances: TracedInstances,
    lights: SampledLights,
}

impl TracedScene {
    fn new(frame: &Frame) -> Result<Self> {
        let (parts, instances, lights) = Default::default();
        Ok(Self { builder: Builder::new(frame.gpu)?, parts, instances, lights })
    }

    /// Brings all that rays read up to date, so that reading it needs no declaration.
    fn prepare(&mut self, frame: &mut Frame) -> Result<()> {
        let changes = self.parts.prepare(frame, &mut self.builder)?;
        self.instances.prepare(frame, &mut self.builder, changes, &self.parts)?;
        self.lights.prepare(frame)?;
        frame.commands.barrier();
        Ok(())
    }
}

struct Pipelines {
    first: RayPipeline,
    long: RayPipeline,
    paths: RayPipeline,
}

impl Pipelines {
    fn new(frame: &mut Frame, has_any_hit: bool) -> Result<Self> {
        let kinds = [
            RayKind {
                miss: TRACE_SURFACE_RMISS,
                closest_hit: Some(TRACE_SURFACE_RCHIT),
                any_hit: has_any_hit.then_some(TRACE_SURFACE_RAHIT),
            },
            RayKind { miss: TRACE_SHADOW_RMISS, closest_hit: None, any_hit: has_any_hit.then_some(TRACE_SHADOW_RAHIT) },
        ];
        let [first, long, paths] =
            [TRACE_SIGHT_FIRST_RGEN, TRACE_SIGHT_LONG_RGEN, TRACE_PATHS_RAYS_RGEN].map(|generation| {
                RayPipeline::new(frame.gpu, frame.commands, generation.with([has_any_hit.into()]), &kinds)
            });
        Ok(Self { first: first?, long: long?, paths: paths? })
    }
}

fn settings_as_constants(frame: &Frame) -> TraceConstants {
    let settings = frame.settings;
    TraceConstants {
        gi_samples: settings.gi_samples,
        bounces: settings.bounces,
        specular_bounces: settings.specular_bounces,
        shadow_ray_depth: settings.shadow_ray_depth,
        gi_shadows: settings.gi_shadows.into(),
        reflections_in_refraction: settings.reflections_in_refraction.into(),
        still_frames: if settings.accumulate { frame.still_frames } else { 0 },
        ..TraceConstants::default()
    }
}

impl Stage for Trace {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        frame.constants.trace = settings_as_constants(frame);
        (frame.stats.traced_mesh_builds, frame.stats.traced_mesh_refits, frame.stats.traced_scene_updates) = (0, 0, 0);
        // Taken out, so that after a failure the next frame starts afresh and trusts nothing half built.
        let mut scene = self.scene.take().map_or_else(|| TracedScene::new(frame), Ok)?;
        scene.prepare(frame)?;
        let has_any_hit = self.scene.insert(scene).parts.has_any_hit(frame);
        let pipelines = match &mut self.pipelines[usize::from(has_any_hit)] {
            Some(pipelines) => pipelines,
            none => none.insert(Pipelines::new(frame, has_any_hit)?),
        };
        let starts = Starts::for_frame(self.starts.take(), frame)?;
        let starts = self.starts.insert(starts);
        let signals = frame.targets.signals.take();
        if frame.settings.denoise && raw_share(frame) < 1.0 {
            frame.targets.signals = Some(Signals::for_frame(signals, frame)?);
        }

        let counters = Buffer::at_least(&mut self.counters, frame.gpu, "ray counters", COUNTER_BYTES)?;
        frame.commands.fill(counters, 0);
        starts.find(frame, &pipelines.first, &pipelines.long, counters)?;
        let paths = Paths::for_frame(self.paths.take(), frame)?;
        self.paths.insert(paths).trace(frame, &Launch { pipeline: &pipelines.paths, starts, counters })?;
        let counted = self.counted.buffer(frame.gpu, frame.slot, COUNTER_BYTES, frame.size().element_product())?;
        frame.commands.copy(counters, 0, counted, 0, COUNTER_BYTES);
        Ok(())
    }

    fn collect(&mut self, slot: usize, stats: &mut FrameStats) -> Option<Overflow> {
        let (counts, pixels) = self.counted.take::<u32>(slot)?;
        stats.rays = counts.iter().chain([&pixels]).copied().map(u64::from).sum();
        None
    }
}
