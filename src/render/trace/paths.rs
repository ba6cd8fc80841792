//! The noisy paths, from where the lines of sight end. See `paths/record.glsl`.

use std::mem::offset_of;

use super::sight::Starts;
use crate::error::Result;
use crate::gpu::shaders::{
    GatherPathsPush, PATH_SHADE_GROUP, PATH_TILE_PIXELS, PATH_TILE_SIDE, PathBatch, PathRaysPush, PathRecord,
    QueueRaysPush, ShadePathsPush, TRACE_PATHS_GATHER_COMP, TRACE_PATHS_QUEUE_COMP, TRACE_PATHS_SHADE_COMP, Wave,
};
use crate::gpu::{Address, Buffer, Commands, Memory, RayPipeline};
use crate::render::frame::Frame;
use crate::render::settings::RenderSettings;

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
pub(super) struct Paths {
    tiles: u32,
    records: Buffer,
    requests: Buffer,
    bounces: Buffer,
    shadows: Buffer,
    waves: Buffer,
}

/// What the rays of a frame have in common.
pub(super) struct Launch<'a> {
    pub pipeline: &'a RayPipeline,
    pub starts: &'a Starts,
    pub counters: &'a Buffer,
}

fn tiles_of(frame: &Frame) -> u32 {
    frame.size().map(|side| side.div_ceil(PATH_TILE_SIDE)).element_product()
}

impl Paths {
    pub fn for_frame(kept: Option<Self>, frame: &Frame) -> Result<Self> {
        let (all, wave_bytes) = (tiles_of(frame), wave_count(frame.settings) * size_of::<Wave>());
        let tiles = all.div_ceil(all.div_ceil(BATCH_TILES));
        if let Some(kept) = kept.filter(|kept| kept.tiles == tiles && kept.waves.size() >= wave_bytes) {
            return Ok(kept);
        }
        let slots = (tiles * PATH_TILE_PIXELS * PATHS_PER_PIXEL) as usize;
        let buffer = |name, bytes| Buffer::new(frame.gpu, name, bytes, Memory::Device);
        Ok(Self {
            tiles,
            records: buffer("paths", slots * size_of::<PathRecord>())?,
            requests: buffer("ray requests", slots * size_of::<[u32; 2]>())?,
            bounces: buffer("bounce rays", slots * size_of::<u32>())?,
            shadows: buffer("shadow rays", slots * size_of::<u32>())?,
            waves: buffer("waves of paths", wave_bytes)?,
        })
    }

    /// Adds the paths' light to the picture.
    pub fn trace(&self, frame: &mut Frame, launch: &Launch) -> Result<()> {
        let all = tiles_of(frame);
        for first_tile in (0..all).step_by(self.tiles as usize) {
            let pixels = self.tiles.min(all - first_tile) * PATH_TILE_PIXELS;
            let batch = PathBatch { records: self.records.address(), first_tile, pixels };
            for sample in 0..frame.settings.gi_samples.max(1) {
                frame.commands.fill(&self.waves, 0);
                for wave in 0..wave_count(frame.settings) {
                    self.shade(frame.commands, launch.starts, batch, sample, wave)?;
                    self.queue(frame.commands, launch.counters, first_paths(batch, sample), wave)?;
                    self.cast(frame.commands, launch.pipeline, wave);
                }
            }
            self.gather(frame, launch.starts, batch)?;
        }
        Ok(())
    }

    fn shade(
        &self,
        commands: &mut Commands,
        starts: &Starts,
        batch: PathBatch,
        sample: u32,
        wave: usize,
    ) -> Result<()> {
        let mut push = ShadePathsPush {
            batch: PathBatch { records: commands.write(&self.records), ..batch },
            requests: commands.write(&self.requests),
            wave_number: wave as u32,
            sample_number: sample,
            ..Default::default()
        };
        let shader = TRACE_PATHS_SHADE_COMP.with([(wave == 0).into()]);
        let Some(previous) = wave.checked_sub(1).map(wave_offset) else {
            push.start_hits = starts.hits.each_ref().map(|image| commands.sampled(image));
            push.start_rays = starts.rays.each_ref().map(|image| commands.sampled(image));
            return commands.dispatch(shader, &push, [first_paths(batch, sample) / PATH_SHADE_GROUP, 1, 1]);
        };
        (push.previous, push.bounces) = (self.waves.address().offset(previous), commands.read(&self.bounces));
        let arguments = commands.indirect(&self.waves);
        commands.dispatch_indirect(shader, &push, arguments, previous + offset_of!(Wave, shade_groups))
    }

    /// `paths` is how many the first wave has.
    fn queue(&self, commands: &mut Commands, counters: &Buffer, paths: u32, wave: usize) -> Result<()> {
        let (waves, previous) = (commands.write(&self.waves), wave.checked_sub(1).map(wave_offset));
        let push = QueueRaysPush {
            requests: commands.read(&self.requests),
            previous: previous.map_or(Address::default(), |previous| waves.offset(previous)),
            wave: waves.offset(wave_offset(wave)),
            bounces: commands.write(&self.bounces),
            shadows: commands.write(&self.shadows),
            ray_counters: commands.write(counters),
        };
        let shader = TRACE_PATHS_QUEUE_COMP.with([(wave == 0).into()]);
        let Some(previous) = previous else {
            return commands.dispatch(shader, &push, [paths / PATH_TILE_PIXELS, 1, 1]);
        };
        let arguments = commands.indirect(&self.waves);
        commands.dispatch_indirect(shader, &push, arguments, previous + offset_of!(Wave, queue_groups))
    }

    fn cast(&self, commands: &mut Commands, pipeline: &RayPipeline, wave: usize) {
        let push = PathRaysPush {
            records: commands.write(&self.records),
            wave: commands.read(&self.waves).offset(wave_offset(wave)),
            bounces: commands.read(&self.bounces),
            shadows: commands.read(&self.shadows),
        };
        commands.trace_rays_indirect(pipeline, &push, push.wave.offset(offset_of!(Wave, launch)));
    }

    fn gather(&self, frame: &mut Frame, starts: &Starts, batch: PathBatch) -> Result<()> {
        let (commands, targets) = (&mut *frame.commands, &*frame.targets);
        let mut push = GatherPathsPush {
            batch: PathBatch { records: commands.read(&self.records), ..batch },
            side_rays: commands.sampled(&starts.rays[1]),
            color: commands.storage(&targets.color),
            ..Default::default()
        };
        if let Some(signals) = &targets.signals {
            push.albedos = commands.sampled(&signals.albedos);
            push.signals = commands.storage(&signals.noisy);
            push.certain = commands.storage(&signals.certain);
        }
        commands.dispatch_items(TRACE_PATHS_GATHER_COMP, &push, batch.pixels)
    }
}

/// Only the first of a pixel's samples has a side path.
fn first_paths(batch: PathBatch, sample: u32) -> u32 {
    if sample == 0 { batch.pixels * PATHS_PER_PIXEL } else { batch.pixels }
}

fn wave_offset(wave: usize) -> usize {
    wave * size_of::<Wave>()
}
