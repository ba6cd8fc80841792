//! Culls the scene on the GPU and draws what is left: the path that the camera, the shadow maps and the
//! translucent layers all take. `shaders/raster/work.glsl` describes its lists.

use std::mem::offset_of;

use glam::{UVec2, UVec3};

use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{
    Address, Attachments, Blend, Buffer, Commands, DepthTest, Gpu, Graphics, Image, Load, PrimitiveTopology, Shader,
};
use crate::render::frame::Overflow;
use crate::render::readback::Readback;

/// Lists have room for this many clusters, or for all of a smaller scene, until a frame needs more.
const FIRST_CAPACITY: u64 = 4 << 20;
/// Two phases of this many clusters use up the 32 bits of a triangle's id.
const MAX_CAPACITY: u64 = (1 << 25) - 1;
/// In the hybrid mode, clusters up to this many pixels wide are drawn in compute.
const SMALL_CLUSTER_PIXELS: f32 = 32.0;
pub(super) const PHASES: usize = 2;

/// What a pass draws into.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    /// With `computed`, small clusters go there, and with `all_computed`, all but lines and points.
    Camera {
        drawn: Option<Attachments<'a>>,
        computed: Option<&'a Buffer>,
        all_computed: bool,
    },
    DrawnShadow(Attachments<'a>),
    ComputedShadow(&'a Image),
    /// Small clusters in compute and the rest drawn, into one image that holds depth as a colour.
    HybridShadow(&'a Image),
    /// Every fragment before the opaque depth, from the first of `rows` up to the second, is linked into its
    /// pixel's list.
    Layers {
        rows: [u32; 2],
        heads: &'a Image,
        nodes: &'a Buffer,
        capacity: u32,
        opaque_depth: &'a Image,
    },
}

/// The part that a pass plays in two-phase occlusion culling, with the pyramid and its view.
#[derive(Clone, Copy)]
pub(super) enum Occlusion<'a> {
    None,
    Early(&'a Image, Address),
    Late(&'a Image, Address),
}

pub(super) struct Pass<'a> {
    /// Which of a frame's passes through these lists it is.
    pub phase: usize,
    pub views: &'a [View],
    pub occlusion: Occlusion<'a>,
    pub target: Target<'a>,
    pub frustum_culling: bool,
    pub instance_slots: u32,
    /// The `PART_` flags that any part of the scene has.
    pub part_flags: u32,
}

#[derive(Default)]
pub(super) struct Lists {
    capacity: u32,
    /// The most candidates that a pass has asked for.
    most_wanted: u64,
    counters: Option<Buffer>,
    candidates: Option<Buffer>,
    bins: Option<Buffer>,
    late_instances: Option<Buffer>,
    large_triangles: Option<Buffer>,
    /// The counters of each frame, with the capacity that it had.
    reports: Readback<u32>,
}

fn made(buffer: &Option<Buffer>) -> &Buffer {
    buffer.as_ref().expect("`Lists::begin` comes first")
}

impl Lists {
    /// How many clusters the finished frame in this slot drew, and whether the lists were too short for it.
    pub fn take_report(&mut self, slot: usize) -> (u32, Option<Overflow>) {
        let Some((phases, room)) = self.reports.take::<Counters>(slot) else { return (0, None) };
        let (wanted, room) = (phases.iter().map(|it| it.candidates.count.into()).max().unwrap_or(0), room.into());
        self.most_wanted = self.most_wanted.max(wanted);
        let drawn =
            |it: &Counters| it.compute_clusters.count + it.draws.iter().map(|draw| draw.instance_count).sum::<u32>();
        let overflow =
            Overflow { items: "clusters of triangles in one pass", wanted, room, can_grow: room < MAX_CAPACITY };
        (phases.iter().map(drawn).sum(), (wanted > room).then_some(overflow))
    }

    /// Lists without their memory, which take over the reports that are still to come.
    pub fn emptied(&mut self) -> Self {
        Self { reports: std::mem::take(&mut self.reports), ..Self::default() }
    }

    /// Empties the lists for a frame in which no pass can have more than `clusters` candidates.
    pub fn begin(&mut self, gpu: &Gpu, commands: &mut Commands, clusters: u64, candidate_phases: usize) -> Result<()> {
        let capacity = clusters.min(FIRST_CAPACITY.max(self.most_wanted * 3 / 2)).clamp(1, MAX_CAPACITY) as usize;
        Buffer::at_least(&mut self.candidates, gpu, "candidate clusters", candidate_phases * capacity * 8)?;
        Buffer::at_least(&mut self.bins, gpu, "cluster bins", (BIN_COMPUTE as usize + 1) * capacity * 4)?;
        self.capacity = capacity as u32;

        let queue = Queue { groups: UVec3::new(0, 1, 1), count: 0 };
        let vertices = |draw: u32| match (draw / 2, draw % 2) {
            (BIN_LINES_AND_POINTS, is_points) => CLUSTER_TRIANGLES * (2 - is_points),
            (_, is_half) => (CLUSTER_TRIANGLES * 3) >> is_half,
        };
        let draws = std::array::from_fn(|draw| DrawArguments {
            vertex_count: vertices(draw as u32),
            first_vertex: draw as u32 * DRAW_VERTEX_STRIDE,
            ..Default::default()
        });
        let empty =
            [Counters { instances: queue, candidates: queue, compute_clusters: queue, large_triangles: queue, draws };
                PHASES];
        commands.update(Buffer::at_least(&mut self.counters, gpu, "cull counters", size_of_val(&empty))?, 0, &empty)
    }

    /// Sends the counters back, for [`Self::take_report`].
    pub fn end(&mut self, gpu: &Gpu, commands: &mut Commands, slot: usize) -> Result<()> {
        let counters = made(&self.counters);
        commands.copy(counters, 0, self.reports.buffer(gpu, slot, counters.size(), self.capacity)?, 0, counters.size());
        Ok(())
    }

    /// Declares the list that turns triangles' ids back into triangles.
    pub fn read_candidates(&self, commands: &mut Commands) -> Address {
        commands.read(made(&self.candidates))
    }

    pub fn run(&mut self, gpu: &Gpu, commands: &mut Commands, pass: &Pass) -> Result<()> {
        let (kind, compute_pixels) = match pass.target {
            Target::Camera { all_computed: true, .. } => (TARGET_CAMERA, f32::MAX),
            Target::Camera { computed, .. } => (TARGET_CAMERA, computed.map_or(0.0, |_| SMALL_CLUSTER_PIXELS)),
            Target::DrawnShadow(_) => (TARGET_SHADOW, 0.0),
            Target::ComputedShadow(_) => (TARGET_SHADOW, f32::MAX),
            Target::HybridShadow(_) => (TARGET_SHADOW, SMALL_CLUSTER_PIXELS),
            Target::Layers { .. } => (TARGET_LAYERS, 0.0),
        };
        if !matches!(pass.occlusion, Occlusion::None) {
            Buffer::at_least(&mut self.late_instances, gpu, "late instances", pass.instance_slots as usize * 4)?;
        }
        if compute_pixels == f32::MAX {
            Buffer::at_least(&mut self.large_triangles, gpu, "large triangles", LARGE_TRIANGLE_CAPACITY as usize * 8)?;
        }
        let counters_at = pass.phase * size_of::<Counters>();
        let mut push = RasterPush {
            views: commands.share(pass.views)?,
            view_count: pass.views.len() as u32,
            counters: made(&self.counters).address().offset(counters_at),
            candidates: made(&self.candidates).address(),
            bins: made(&self.bins).address(),
            capacity: self.capacity,
            frustum_culling: pass.frustum_culling.into(),
            compute_pixels,
            ..Default::default()
        };
        let step = Step { lists: self, pass, kind, counters_at };
        step.cull(commands, &mut push)?;
        if compute_pixels > 0.0 {
            step.compute(commands, push)?;
        }
        step.draw(commands, push)
    }
}

/// One pass, on lists that are ready for it.
struct Step<'a> {
    lists: &'a Lists,
    pass: &'a Pass<'a>,
    /// One of the `TARGET_` constants.
    kind: u32,
    counters_at: usize,
}

impl Step<'_> {
    /// Runs a shader over one of the queues. Every such shader also appends to another.
    fn work_through(&self, commands: &mut Commands, queue: usize, shader: Shader, push: &RasterPush) -> Result<()> {
        commands.write(made(&self.lists.counters));
        let arguments = commands.indirect(made(&self.lists.counters));
        commands.dispatch_indirect(shader, push, arguments, self.counters_at + queue)
    }

    fn cull(&self, commands: &mut Commands, push: &mut RasterPush) -> Result<()> {
        let Lists { counters, candidates, bins, late_instances, capacity, .. } = self.lists;
        let mut declare = |commands: &mut Commands| {
            commands.write(made(candidates));
            if let Occlusion::Early(pyramid, view) | Occlusion::Late(pyramid, view) = self.pass.occlusion {
                (push.pyramid, push.pyramid_view) = (commands.sampled(pyramid), view);
                push.late_instances = commands.write(made(late_instances));
            }
            match self.pass.occlusion {
                Occlusion::Early(..) => push.late_counters = push.counters.offset(size_of::<Counters>()),
                Occlusion::Late(..) => push.first_candidate = *capacity,
                Occlusion::None => {}
            }
            *push
        };
        let (instances, shader) = (declare(commands), RASTER_CULL_INSTANCES_COMP.with([self.kind]));
        if let Occlusion::Late(..) = self.pass.occlusion {
            self.work_through(commands, offset_of!(Counters, instances), shader, &instances)?;
        } else {
            commands.write(made(counters));
            commands.dispatch(shader, &instances, [self.pass.instance_slots.div_ceil(64).min(65_535), 1, 1])?;
        }
        let clusters = declare(commands);
        commands.write(made(bins));
        self.work_through(
            commands,
            offset_of!(Counters, candidates),
            RASTER_CULL_CLUSTERS_COMP.with([self.kind]),
            &clusters,
        )
    }

    fn has_cut_outs(&self) -> bool {
        let flags = if self.kind == TARGET_CAMERA { PART_MASKED } else { PART_MASKED | PART_BLENDED };
        self.pass.part_flags & flags != 0
    }

    fn compute(&self, commands: &mut Commands, mut push: RasterPush) -> Result<()> {
        let shaders = match self.kind {
            TARGET_CAMERA => [RASTER_CAMERA_SMALL_COMP, RASTER_CAMERA_LARGE_COMP],
            _ => [RASTER_SHADOW_SMALL_COMP, RASTER_SHADOW_LARGE_COMP],
        };
        let has_large = push.compute_pixels == f32::MAX;
        let queues = [offset_of!(Counters, compute_clusters), offset_of!(Counters, large_triangles)];
        for (shader, queue) in shaders.into_iter().zip(queues).take(1 + usize::from(has_large)) {
            commands.read(made(&self.lists.candidates));
            commands.read(made(&self.lists.bins));
            if has_large {
                push.large_triangles = commands.write(made(&self.lists.large_triangles));
            }
            match self.pass.target {
                Target::Camera { computed: Some(buffer), .. } => push.target_buffer = commands.write(buffer),
                Target::ComputedShadow(atlas) | Target::HybridShadow(atlas) => {
                    push.target_image = commands.storage(atlas)
                }
                _ => unreachable!("no other target is drawn in compute"),
            }
            self.work_through(commands, queue, shader.with([self.kind, self.has_cut_outs().into()]), &push)?;
        }
        Ok(())
    }

    fn draw(&self, commands: &mut Commands, mut push: RasterPush) -> Result<()> {
        let (attachments, solid, cut_out) = match self.pass.target {
            Target::Camera { drawn: Some(drawn), .. } => (
                drawn,
                (RASTER_CAMERA_VERT, Some(RASTER_ID_FRAG)),
                (RASTER_CAMERA_CUT_OUT_VERT, Some(RASTER_CAMERA_CUT_OUT_FRAG)),
            ),
            Target::DrawnShadow(drawn) => {
                (drawn, (RASTER_SHADOW_VERT, None), (RASTER_SHADOW_CUT_OUT_VERT, Some(RASTER_SHADOW_CUT_OUT_FRAG)))
            }
            Target::HybridShadow(atlas) => (
                Attachments { size: atlas.size(), color: Some((atlas, Load::Keep)), depth: None },
                (RASTER_SHADOW_VERT, Some(RASTER_SHADOW_DEPTH_FRAG)),
                (RASTER_SHADOW_CUT_OUT_VERT, Some(RASTER_SHADOW_DEPTH_CUT_OUT_FRAG)),
            ),
            Target::Layers { heads, nodes, capacity, opaque_depth, .. } => {
                (push.target_image, push.target_buffer) = (commands.storage(heads), commands.write(nodes));
                (push.opaque_depth, push.layer_capacity) = (commands.sampled(opaque_depth), capacity);
                (
                    Attachments { size: heads.size(), color: None, depth: None },
                    (RASTER_CAMERA_VERT, Some(RASTER_LAYERS_FRAG)),
                    (RASTER_CAMERA_CUT_OUT_VERT, Some(RASTER_LAYERS_CUT_OUT_FRAG)),
                )
            }
            Target::Camera { drawn: None, .. } | Target::ComputedShadow(_) => return Ok(()),
        };
        push.target_size = attachments.size.as_vec2();
        commands.read(made(&self.lists.candidates));
        commands.read(made(&self.lists.bins));
        let arguments = commands.indirect(made(&self.lists.counters));
        let depth = if attachments.depth.is_some() { DepthTest::NearerWins } else { DepthTest::Off };
        let blend = if matches!(self.pass.target, Target::HybridShadow(_)) { Blend::Max } else { Blend::Replace };
        let state = |(vertex, fragment): (Shader, Option<Shader>)| Graphics {
            depth,
            blend,
            ..Graphics::new(vertex.with([self.kind]), fragment.map(|shader| shader.with([self.kind])))
        };

        let (flags, has_triangles) = (self.pass.part_flags, push.compute_pixels < f32::MAX);
        let has_lines = self.kind == TARGET_CAMERA && flags & PART_LINES_OR_POINTS != 0;
        let has_two_sided = has_triangles && (self.kind == TARGET_SHADOW || flags & PART_DOUBLE_SIDED != 0);
        // Each pipeline that the scene may need, with its first draw and how many it has.
        let draws = [
            has_triangles.then(|| (Graphics { cull_back_faces: true, ..state(solid) }, 2 * BIN_ONE_SIDED, 2)),
            has_two_sided.then(|| (state(solid), 2 * BIN_TWO_SIDED, 2)),
            (has_triangles && self.has_cut_outs()).then(|| (state(cut_out), 2 * BIN_CUT_OUT, 2)),
            has_lines.then(|| {
                (Graphics { topology: PrimitiveTopology::LINE_LIST, ..state(solid) }, 2 * BIN_LINES_AND_POINTS, 1)
            }),
            has_lines.then(|| {
                (Graphics { topology: PrimitiveTopology::POINT_LIST, ..state(solid) }, 2 * BIN_LINES_AND_POINTS + 1, 1)
            }),
        ];
        commands.render(attachments, |pass| {
            if let Target::Layers { rows: [top, bottom], .. } = self.pass.target {
                pass.scissor(UVec2::new(0, top), UVec2::new(attachments.size.x, bottom));
            }
            for (state, first, count) in draws.into_iter().flatten() {
                pass.bind(&state, &push)?;
                let at = self.counters_at + offset_of!(Counters, draws) + first as usize * size_of::<DrawArguments>();
                pass.draw_indirect(arguments, at, count);
            }
            Ok(())
        })
    }
}

/// A view of the whole of an area that takes every visible instance, to be filled in further.
pub(super) fn plain_view(size: UVec2) -> View {
    let last = size.as_vec2() - 1.0;
    View {
        size: size.as_vec2(),
        wanted: [0.0, 0.0, last.x, last.y],
        finished: [0.0, 0.0, -1.0, -1.0],
        instance_mask: INSTANCE_VISIBLE,
        instance_flags: INSTANCE_VISIBLE,
        ..Default::default()
    }
}
