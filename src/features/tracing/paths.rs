//! The noisy paths, from where the camera's rays end. See `paths/record.glsl`.

use std::mem::offset_of;
use std::sync::Arc;

use super::camera_rays::Starts;
use crate::error::Result;
use crate::gpu::shaders::{
    GatherPathsPush, PATH_SHADE_GROUP, PATH_TILE_PIXELS, PATH_TILE_SIDE, PathBatch, PathRaysPush, PathRecord,
    QueueRaysPush, ShadePathsPush, TRACING_PATHS_GATHER_COMP, TRACING_PATHS_QUEUE_COMP, TRACING_PATHS_SHADE_COMP, Wave,
};
use crate::gpu::{Address, Buffer, Image, RayPipeline};
use crate::graph::Graph;
use crate::view::settings::RenderSettings;
use crate::view::{Signals, ViewFrame};

/// 1920x1080 is one batch. Larger pictures take several, which bounds the memory and the size of a dispatch.
const BATCH_TILES: u32 = 2040;
/// A pixel has a main path and a side path.
const PATHS_PER_PIXEL: u32 = 2;

/// The most surfaces that a path meets, its start included.
fn wave_count(settings: &RenderSettings) -> usize {
    let bounces =
        if settings.physical { settings.bounces + 1 } else { settings.bounces.max(1) + settings.specular_bounces };
    bounces as usize + 1
}

/// What the paths of one batch work in.
struct Paths {
    records: Arc<Buffer>,
    requests: Arc<Buffer>,
    bounces: Arc<Buffer>,
    shadows: Arc<Buffer>,
    waves: Arc<Buffer>,
}

/// What the paths of a view have in common.
pub(super) struct Launch<'a> {
    pub pipeline: &'a RayPipeline,
    pub starts: &'a Starts,
    pub counters: &'a Buffer,
    pub color: &'a Image,
    pub signals: Option<&'a Signals>,
}

/// Adds the paths' light to the colour.
pub(super) fn trace(graph: &mut Graph, view: &ViewFrame, launch: &Launch) -> Result<()> {
    let (all, waves) =
        (view.size.map(|side| side.div_ceil(PATH_TILE_SIDE)).element_product(), wave_count(&view.settings));
    let tiles = all.div_ceil(all.div_ceil(BATCH_TILES));
    let slots = (tiles * PATH_TILE_PIXELS * PATHS_PER_PIXEL) as usize;
    let paths = Paths {
        records: graph.buffer("paths", slots * size_of::<PathRecord>())?,
        requests: graph.buffer("ray requests", slots * size_of::<[u32; 2]>())?,
        bounces: graph.buffer("bounce rays", slots * size_of::<u32>())?,
        shadows: graph.buffer("shadow rays", slots * size_of::<u32>())?,
        waves: graph.buffer("waves of paths", waves * size_of::<Wave>())?,
    };
    for first_tile in (0..all).step_by(tiles as usize) {
        let batch = PathBatch {
            records: paths.records.address(),
            first_tile,
            pixels: tiles.min(all - first_tile) * PATH_TILE_PIXELS,
        };
        for sample in 0..view.settings.gi_samples.max(1) {
            graph.fill(&paths.waves, 0);
            for wave in 0..waves {
                paths.shade(graph, launch.starts, batch, sample, wave)?;
                paths.queue(graph, launch.counters, first_paths(batch, sample), wave)?;
                paths.cast(graph, launch.pipeline, wave);
            }
        }
        paths.gather(graph, launch, batch)?;
    }
    Ok(())
}

impl Paths {
    fn shade(&self, graph: &mut Graph, starts: &Starts, batch: PathBatch, sample: u32, wave: usize) -> Result<()> {
        let mut push = ShadePathsPush {
            batch: PathBatch { records: graph.write(&self.records), ..batch },
            requests: graph.write(&self.requests),
            wave_number: wave as u32,
            sample_number: sample,
            ..Default::default()
        };
        let shader = TRACING_PATHS_SHADE_COMP.with([(wave == 0).into()]);
        let Some(previous) = wave.checked_sub(1).map(wave_offset) else {
            push.start_hits = starts.hits.each_ref().map(|image| graph.sampled(image));
            push.start_rays = starts.rays.each_ref().map(|image| graph.sampled(image));
            return graph.dispatch(shader, &push, [first_paths(batch, sample) / PATH_SHADE_GROUP, 1, 1]);
        };
        (push.previous, push.bounces) = (self.waves.address().offset(previous), graph.read(&self.bounces));
        let arguments = graph.indirect(&self.waves);
        graph.dispatch_indirect(shader, &push, arguments, previous + offset_of!(Wave, shade_groups))
    }

    /// `paths` is how many the first wave has.
    fn queue(&self, graph: &mut Graph, counters: &Buffer, paths: u32, wave: usize) -> Result<()> {
        let (waves, previous) = (graph.write(&self.waves), wave.checked_sub(1).map(wave_offset));
        let push = QueueRaysPush {
            requests: graph.read(&self.requests),
            previous: previous.map_or(Address::default(), |previous| waves.offset(previous)),
            wave: waves.offset(wave_offset(wave)),
            bounces: graph.write(&self.bounces),
            shadows: graph.write(&self.shadows),
            ray_counters: graph.write(counters),
        };
        let shader = TRACING_PATHS_QUEUE_COMP.with([(wave == 0).into()]);
        let Some(previous) = previous else {
            return graph.dispatch(shader, &push, [paths / PATH_TILE_PIXELS, 1, 1]);
        };
        let arguments = graph.indirect(&self.waves);
        graph.dispatch_indirect(shader, &push, arguments, previous + offset_of!(Wave, queue_groups))
    }

    fn cast(&self, graph: &mut Graph, pipeline: &RayPipeline, wave: usize) {
        let push = PathRaysPush {
            records: graph.write(&self.records),
            wave: graph.read(&self.waves).offset(wave_offset(wave)),
            bounces: graph.read(&self.bounces),
            shadows: graph.read(&self.shadows),
        };
        graph.trace_rays_indirect(pipeline, &push, push.wave.offset(offset_of!(Wave, launch)));
    }

    fn gather(&self, graph: &mut Graph, launch: &Launch, batch: PathBatch) -> Result<()> {
        let mut push = GatherPathsPush {
            batch: PathBatch { records: graph.read(&self.records), ..batch },
            side_rays: graph.sampled(&launch.starts.rays[1]),
            color: graph.storage(launch.color),
            ..Default::default()
        };
        if let Some(signals) = launch.signals {
            push.albedos = graph.sampled(&signals.albedos);
            push.signals = graph.storage(&signals.noisy);
            push.certain = graph.storage(&signals.certain);
        }
        graph.dispatch_items(TRACING_PATHS_GATHER_COMP, &push, batch.pixels)
    }
}

/// Only the first of a pixel's samples has a side path.
fn first_paths(batch: PathBatch, sample: u32) -> u32 {
    if sample == 0 { batch.pixels * PATHS_PER_PIXEL } else { batch.pixels }
}

fn wave_offset(wave: usize) -> usize {
    wave * size_of::<Wave>()
}
