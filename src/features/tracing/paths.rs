//! The noisy paths, from where the camera's rays end. See `paths/record.glsl`.

use std::mem::offset_of;
use std::sync::Arc;

use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Address, Buffer, Image, PipelineList};
use crate::graph::Graph;
use crate::view::{Signals, ViewFrame};
use crate::world::World;
use crate::world::rays::{Caster, RayCount, RayPass};

/// 1920x1080 sites are one batch. More take several, which bounds the memory and the size of a dispatch.
const BATCH_TILES: u32 = 2040;
/// A site has a main path and a side path.
const PATHS_PER_SITE: u32 = 2;
/// Where paths end in the cache, they get so many more waves to pass a pane of glass.
const WAVES_FOR_GLASS: u32 = 2;
/// The pool of lights has an entry of each kind for so many sites, within the range below.
const SITES_PER_POOLED_LIGHT: u32 = 16;
const POOLED_LIGHTS: (u32, u32) = (1 << 10, 1 << 15);

static RAYS: RayPass = RayPass { generation: TRACING_PATHS_RAYS_RGEN, in_compute: TRACING_PATHS_RAYS_RGEN_IN_COMPUTE };

/// What the paths of a view have in common.
pub(super) struct Launch<'a> {
    pub world: &'a World,
    pub view: &'a ViewFrame,
    pub starts: &'a Buffer,
    pub counters: &'a Buffer,
    pub color: &'a Image,
    pub signals: Option<&'a Signals>,
}

/// What the paths of one batch work in.
struct Paths<'a> {
    launch: &'a Launch<'a>,
    records: Arc<Buffer>,
    requests: Arc<Buffer>,
    bounces: Arc<Buffer>,
    shadows: Arc<Buffer>,
    teachers: Arc<Buffer>,
    pool: (Arc<Buffer>, u32),
    waves: &'a Buffer,
    wave_count: u32,
}

/// One of the times that a batch's sites send paths.
#[derive(Clone, Copy)]
struct Round {
    batch: PathBatch,
    sample: u32,
}

pub(super) fn pipelines(list: &mut PipelineList) {
    list.compute([TRACING_LIGHT_POOL_COMP, TRACING_PATHS_LESSONS_COMP, TRACING_PATHS_GATHER_COMP]);
    for is_first in [1, 0] {
        list.compute(TRACING_PATHS_SHADE_COMP.with([is_first]).plain_and_full());
        list.compute([TRACING_PATHS_QUEUE_COMP.with([is_first])]);
    }
    RAYS.list(list, false);
}

/// Adds the paths' light to the colour or the signals, and has them teach the radiance cache.
pub(super) fn trace(graph: &mut Graph, launch: &Launch, caster: &mut Caster, waves: &mut Option<Buffer>) -> Result<()> {
    let (sampling, world) = (launch.view.sampling, launch.world);
    let all = sampling.sites.map(|side| side.div_ceil(PATH_TILE_SIDE)).element_product();
    let tiles = all.div_ceil(all.div_ceil(BATCH_TILES));
    let passes_glass = sampling.teaching_period > 0 && world.instances.summary().flags() & PART_TRANSMISSIVE != 0;
    let wave_count = sampling.waves + u32::from(passes_glass) * WAVES_FOR_GLASS;
    let teachers_in = |tiles: u32| (tiles * PATH_TILE_SITES).checked_div(sampling.teaching_period).unwrap_or(0);
    let slots = (tiles * PATH_TILE_SITES * PATHS_PER_SITE) as usize;
    let paths = Paths {
        launch,
        records: graph.buffer("paths", slots * size_of::<PathRecord>())?,
        requests: graph.buffer("ray requests", slots * size_of::<[u32; 2]>())?,
        bounces: graph.buffer("bounce rays", slots * size_of::<u32>())?,
        shadows: graph.buffer("shadow rays", slots * size_of::<u32>())?,
        teachers: graph.buffer("teaching paths", teachers_in(tiles).max(1) as usize * size_of::<Teacher>())?,
        pool: draw_lights(graph, launch.view)?,
        waves: Buffer::at_least(waves, graph.gpu, "waves of paths", wave_offset(wave_count))?,
        wave_count,
    };
    let (lessons, mut taught) = (graph.buffer("lessons", lesson_offset(teachers_in(all).max(1)))?, 0);
    for first_tile in (0..all).step_by(tiles as usize) {
        let tiles = tiles.min(all - first_tile);
        let batch = PathBatch { records: paths.records.address(), first_tile, sites: tiles * PATH_TILE_SITES };
        for sample in 0..launch.view.settings.gi_samples.max(1) {
            let round = Round { batch, sample };
            graph.fill(paths.waves, 0);
            for wave in 0..wave_count {
                paths.shade(graph, round, wave)?;
                paths.queue(graph, round, wave)?;
                paths.cast(graph, caster, wave)?;
            }
            if sample == 0 && teachers_in(tiles) > 0 {
                paths.finish_lessons(graph, round, &lessons, taught)?;
                taught += teachers_in(tiles);
            }
        }
        paths.gather(graph, batch)?;
    }
    if !launch.view.settings.physical {
        world.radiance().learn(graph, &lessons, taught * LESSONS_PER_PATH)?;
    }
    Ok(())
}

/// The pool, and how many lights of each kind it has.
pub(super) fn draw_lights(graph: &mut Graph, view: &ViewFrame) -> Result<(Arc<Buffer>, u32)> {
    let count = (view.sampling.sites.element_product() / SITES_PER_POOLED_LIGHT)
        .next_power_of_two()
        .clamp(POOLED_LIGHTS.0, POOLED_LIGHTS.1);
    let lights = graph.buffer("pool of lights", 2 * count as usize * size_of::<PooledLight>())?;
    let push = LightPoolPush { pool: LightPool { lights: graph.write(&lights), count, padding: 0 } };
    graph.dispatch_items(TRACING_LIGHT_POOL_COMP, &push, 2 * count)?;
    Ok((lights, count))
}

impl Round {
    /// How many the first wave has. Only the first of a site's samples has a side path.
    fn first_paths(self) -> u32 {
        self.batch.sites * if self.sample == 0 { PATHS_PER_SITE } else { 1 }
    }
}

impl Paths<'_> {
    fn teaching(&self, graph: &mut Graph, round: Round) -> Teaching {
        let period = if round.sample == 0 { self.launch.view.sampling.teaching_period } else { 0 };
        self.launch.world.radiance().declare(graph);
        Teaching { teachers: graph.write(&self.teachers), period, padding: 0 }
    }

    fn shade(&self, graph: &mut Graph, round: Round, wave: u32) -> Result<()> {
        let mut push = ShadePathsPush {
            batch: PathBatch { records: graph.write(&self.records), ..round.batch },
            teaching: self.teaching(graph, round),
            pool: LightPool { lights: graph.read(&self.pool.0), count: self.pool.1, padding: 0 },
            requests: graph.write(&self.requests),
            starts: graph.read(self.launch.starts),
            wave_number: wave,
            waves_left: self.wave_count - 1 - wave,
            sample_number: round.sample,
            uses_cache: (self.launch.view.sampling.teaching_period > 0).into(),
            ..Default::default()
        };
        let shader = TRACING_PATHS_SHADE_COMP.with([(wave == 0).into()]).plain(self.launch.world.is_plain());
        let Some(previous) = wave.checked_sub(1).map(wave_offset) else {
            return graph.dispatch(shader, &push, [round.first_paths() / PATH_SHADE_GROUP, 1, 1]);
        };
        (push.previous, push.bounces) = (self.waves.address().offset(previous), graph.read(&self.bounces));
        let arguments = graph.indirect(self.waves);
        graph.dispatch_indirect(shader, &push, arguments, previous + offset_of!(Wave, shade_groups))
    }

    fn queue(&self, graph: &mut Graph, round: Round, wave: u32) -> Result<()> {
        let (waves, previous) = (graph.write(self.waves), wave.checked_sub(1).map(wave_offset));
        let push = QueueRaysPush {
            requests: graph.read(&self.requests),
            previous: previous.map_or(Address::default(), |previous| waves.offset(previous)),
            wave: waves.offset(wave_offset(wave)),
            bounces: graph.write(&self.bounces),
            shadows: graph.write(&self.shadows),
            ray_counters: graph.write(self.launch.counters),
        };
        let shader = TRACING_PATHS_QUEUE_COMP.with([(wave == 0).into()]);
        let Some(previous) = previous else {
            return graph.dispatch(shader, &push, [round.first_paths() / PATH_TILE_SITES, 1, 1]);
        };
        let arguments = graph.indirect(self.waves);
        graph.dispatch_indirect(shader, &push, arguments, previous + offset_of!(Wave, queue_groups))
    }

    fn cast(&self, graph: &mut Graph, caster: &mut Caster, wave: u32) -> Result<()> {
        let at = wave_offset(wave);
        let count = RayCount {
            buffer: self.waves,
            rays: at + offset_of!(Wave, launch),
            groups: at + offset_of!(Wave, launch_groups),
        };
        caster.for_items(graph, RAYS, count, |graph| {
            self.launch.world.radiance().declare(graph);
            PathRaysPush {
                records: graph.write(&self.records),
                wave: graph.read(self.waves).offset(at),
                bounces: graph.read(&self.bounces),
                shadows: graph.read(&self.shadows),
            }
        })
    }

    /// They follow those of `earlier` teachers.
    fn finish_lessons(&self, graph: &mut Graph, round: Round, lessons: &Buffer, earlier: u32) -> Result<()> {
        let push = FinishLessonsPush {
            batch: PathBatch { records: graph.write(&self.records), ..round.batch },
            teaching: self.teaching(graph, round),
            lessons: graph.write(lessons).offset(lesson_offset(earlier)),
        };
        graph.dispatch_items(TRACING_PATHS_LESSONS_COMP, &push, round.batch.sites / push.teaching.period)
    }

    fn gather(&self, graph: &mut Graph, batch: PathBatch) -> Result<()> {
        let push = GatherPathsPush {
            batch: PathBatch { records: graph.read(&self.records), ..batch },
            starts: graph.read(self.launch.starts),
            albedos: graph.sampled_or_none(self.launch.signals.map(|it| &*it.albedos)),
            samples: self.launch.signals.map(|it| graph.storage(&it.samples)).unwrap_or_default(),
            color: graph.storage(self.launch.color),
        };
        graph.dispatch_items(TRACING_PATHS_GATHER_COMP, &push, batch.sites)
    }
}

fn wave_offset(wave: u32) -> usize {
    wave as usize * size_of::<Wave>()
}

fn lesson_offset(teacher: u32) -> usize {
    (teacher * LESSONS_PER_PATH) as usize * size_of::<Lesson>()
}
