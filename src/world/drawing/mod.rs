//! Culls the world on the GPU and draws what is left: the path that cameras, shadow maps and translucent layers all
//! take. `shaders/world/drawing/work.glsl` describes its lists.

mod budget;
mod pipelines;

use std::mem::offset_of;
use std::sync::Arc;

use glam::{UVec2, UVec3};

use self::budget::Report;
pub(crate) use self::budget::{ClusterBudget, Overflow};
pub(super) use self::pipelines::pipelines;
use self::pipelines::{Way, compute_shaders, for_lines_and_points};
use super::parts::Summary;
use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Address, Attachments, Buffer, Image, Load, Shader};
use crate::graph::Graph;

/// In the hybrid mode, clusters up to this many pixels wide are drawn in compute.
const SMALL_CLUSTER_PIXELS: f32 = 32.0;
pub(crate) const PHASES: usize = 2;

/// What a pass draws into.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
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
pub(crate) enum Occlusion<'a> {
    None,
    Early(&'a Image, Address),
    Late(&'a Image, Address),
}

/// Which parts a pass draws, by their `PART_` flags.
#[derive(Clone, Copy)]
pub(crate) struct Filter {
    /// A part must have one of these, unless there are none.
    pub needed: u32,
    pub refused: u32,
}

impl Filter {
    pub const OPAQUE: Self = Self { needed: 0, refused: Self::TRANSLUCENT.needed };
    pub const TRANSLUCENT: Self = Self { needed: PART_BLENDED | PART_TRANSMISSIVE, refused: PART_FILTER };
    pub const FILTERS: Self = Self { needed: PART_FILTER, refused: 0 };
    pub const LINES_AND_POINTS: Self = Self { needed: PART_LINES_OR_POINTS, refused: 0 };
}

pub(crate) struct Pass<'a> {
    /// Which of the passes through the same lists it is.
    pub phase: usize,
    pub viewpoints: &'a [Viewpoint],
    pub occlusion: Occlusion<'a>,
    pub target: Target<'a>,
    pub filter: Filter,
    pub frustum_culling: bool,
    /// Whether the view has a clip plane.
    pub is_clipped: bool,
    pub instance_slots: u32,
    pub summary: &'a Summary,
}

pub(crate) struct Lists {
    capacity: u32,
    counters: Arc<Buffer>,
    candidates: Arc<Buffer>,
    bins: Arc<Buffer>,
    /// What the early phase leaves to the late one.
    late_instances: Option<Arc<Buffer>>,
}

impl Lists {
    /// Empty lists for passes of which none can have more than `clusters` candidates.
    pub fn new(graph: &mut Graph, budget: &ClusterBudget, clusters: u64, candidate_phases: usize) -> Result<Self> {
        let capacity = budget.capacity_for(clusters);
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
        let empty = [Counters {
            instances: queue,
            spans: queue,
            candidates: queue,
            compute_clusters: queue,
            large_triangles: queue,
            draws,
        }; PHASES];
        let lists = Self {
            capacity: capacity as u32,
            counters: graph.buffer("cull counters", size_of_val(&empty))?,
            candidates: graph.roomy_buffer("candidate clusters", candidate_phases * capacity * 8)?,
            bins: graph.roomy_buffer("cluster bins", (BIN_COMPUTE as usize + 1) * capacity * 4)?,
            late_instances: None,
        };
        graph.update(&lists.counters, 0, &empty)?;
        Ok(lists)
    }

    /// Sends the counters back to the budget. `kind` is the passes' `TARGET_` constant.
    pub fn report(&self, graph: &mut Graph, kind: u32) -> Result<()> {
        graph.read_back(&self.counters, PHASES * size_of::<Counters>(), Report { kind, capacity: self.capacity })
    }

    /// Declares the list that turns triangles' ids back into triangles.
    pub fn read_candidates(&self, graph: &mut Graph) -> Address {
        graph.read(&self.candidates)
    }

    pub fn run(&mut self, graph: &mut Graph, pass: &Pass) -> Result<()> {
        let (kind, compute_pixels) = match pass.target {
            Target::Camera { all_computed: true, .. } => (TARGET_CAMERA, f32::MAX),
            Target::Camera { computed, .. } => (TARGET_CAMERA, computed.map_or(0.0, |_| SMALL_CLUSTER_PIXELS)),
            Target::DrawnShadow(_) => (TARGET_SHADOW, 0.0),
            Target::ComputedShadow(_) => (TARGET_SHADOW, f32::MAX),
            Target::HybridShadow(_) => (TARGET_SHADOW, SMALL_CLUSTER_PIXELS),
            Target::Layers { .. } => (TARGET_LAYERS, 0.0),
        };
        if let Occlusion::Early(..) = pass.occlusion {
            self.late_instances = Some(graph.roomy_buffer("late instances", pass.instance_slots as usize * 4)?);
        }
        let counters_at = pass.phase * size_of::<Counters>();
        let mut push = RasterPush {
            viewpoints: graph.share(pass.viewpoints)?,
            viewpoint_count: pass.viewpoints.len() as u32,
            counters: self.counters.address().offset(counters_at),
            candidates: self.candidates.address(),
            bins: self.bins.address(),
            capacity: self.capacity,
            frustum_culling: pass.frustum_culling.into(),
            compute_pixels,
            needed_flags: pass.filter.needed,
            refused_flags: pass.filter.refused,
            ..Default::default()
        };
        let step = Step { lists: self, pass, kind, counters_at };
        step.cull(graph, &mut push)?;
        if compute_pixels > 0.0 {
            step.compute(graph, push)?;
        }
        step.draw(graph, push)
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
    fn work_through(&self, graph: &mut Graph, queue: usize, shader: Shader, push: &RasterPush) -> Result<()> {
        graph.write(&self.lists.counters);
        let arguments = graph.indirect(&self.lists.counters);
        graph.dispatch_indirect(shader, push, arguments, self.counters_at + queue)
    }

    fn cull(&self, graph: &mut Graph, push: &mut RasterPush) -> Result<()> {
        let Lists { counters, candidates, bins, late_instances, capacity } = self.lists;
        let mut declare = |graph: &mut Graph| {
            graph.write(candidates);
            graph.write(bins);
            if let Occlusion::Early(pyramid, viewpoint) | Occlusion::Late(pyramid, viewpoint) = self.pass.occlusion {
                (push.pyramid, push.pyramid_viewpoint) = (graph.sampled(pyramid), viewpoint);
                push.late_instances = graph.write(late_instances.as_ref().expect("the early phase comes first"));
            }
            match self.pass.occlusion {
                Occlusion::Early(..) => push.late_counters = push.counters.offset(size_of::<Counters>()),
                Occlusion::Late(..) => push.first_candidate = *capacity,
                Occlusion::None => {}
            }
            *push
        };
        let (instances, shader) = (declare(graph), WORLD_DRAWING_CULL_INSTANCES_COMP.with([self.kind]));
        if let Occlusion::Late(..) = self.pass.occlusion {
            self.work_through(graph, offset_of!(Counters, instances), shader, &instances)?;
        } else {
            graph.write(counters);
            graph.dispatch(shader, &instances, [self.pass.instance_slots.div_ceil(64).min(65_535), 1, 1])?;
        }
        if self.pass.summary.flags() & PART_MANY_RUNS != 0 {
            let spans = declare(graph);
            self.work_through(
                graph,
                offset_of!(Counters, spans),
                WORLD_DRAWING_CULL_SPANS_COMP.with([self.kind]),
                &spans,
            )?;
        }
        let clusters = declare(graph);
        self.work_through(
            graph,
            offset_of!(Counters, candidates),
            WORLD_DRAWING_CULL_CLUSTERS_COMP.with([self.kind]),
            &clusters,
        )
    }

    fn has_cut_outs(&self) -> bool {
        let flags = if self.kind == TARGET_CAMERA { PART_MASKED } else { PART_MASKED | PART_BLENDED };
        self.pass.summary.flags() & flags != 0 || self.pass.is_clipped
    }

    fn compute(&self, graph: &mut Graph, mut push: RasterPush) -> Result<()> {
        let large = (push.compute_pixels == f32::MAX)
            .then(|| graph.buffer("large triangles", LARGE_TRIANGLE_CAPACITY as usize * 8))
            .transpose()?;
        let queues = [offset_of!(Counters, compute_clusters), offset_of!(Counters, large_triangles)];
        for (shader, queue) in compute_shaders(self.kind, self.has_cut_outs())
            .into_iter()
            .zip(queues)
            .take(1 + usize::from(large.is_some()))
        {
            graph.read(&self.lists.candidates);
            graph.read(&self.lists.bins);
            if let Some(large) = &large {
                push.large_triangles = graph.write(large);
            }
            match self.pass.target {
                Target::Camera { computed: Some(buffer), .. } => push.target_buffer = graph.write(buffer),
                Target::ComputedShadow(atlas) | Target::HybridShadow(atlas) => push.target_image = graph.storage(atlas),
                _ => unreachable!("no other target is drawn in compute"),
            }
            self.work_through(graph, queue, shader, &push)?;
        }
        Ok(())
    }

    fn draw(&self, graph: &mut Graph, mut push: RasterPush) -> Result<()> {
        let (attachments, way) = match self.pass.target {
            Target::Camera { drawn: Some(drawn), .. } => (drawn, Way::Camera),
            Target::DrawnShadow(drawn) => (drawn, Way::Shadow),
            Target::HybridShadow(atlas) => {
                (Attachments { size: atlas.size(), color: Some((atlas, Load::Keep)), depth: None }, Way::ShadowAsColor)
            }
            Target::Layers { heads, nodes, capacity, opaque_depth, .. } => {
                (push.target_image, push.target_buffer) = (graph.storage(heads), graph.write(nodes));
                (push.opaque_depth, push.layer_capacity) = (graph.sampled(opaque_depth), capacity);
                (Attachments { size: heads.size(), color: None, depth: None }, Way::Layers)
            }
            Target::Camera { drawn: None, .. } | Target::ComputedShadow(_) => return Ok(()),
        };
        push.target_size = attachments.size.as_vec2();
        graph.read(&self.lists.candidates);
        graph.read(&self.lists.bins);
        let arguments = graph.indirect(&self.lists.counters);

        let (flags, has_triangles) = (self.pass.summary.flags(), push.compute_pixels < f32::MAX);
        let has_two_sided = has_triangles && (self.kind == TARGET_SHADOW || flags & PART_DOUBLE_SIDED != 0);
        let has_lines = self.kind == TARGET_CAMERA && flags & PART_LINES_OR_POINTS != 0;
        let ([one_sided, two_sided, cut_out], [lines, points]) =
            (way.for_triangles(), for_lines_and_points(self.pass.is_clipped));
        // Each pipeline, whether the scene may need it, its first draw, and how many it has.
        let draws = [
            (one_sided, has_triangles, 2 * BIN_ONE_SIDED, 2),
            (two_sided, has_two_sided, 2 * BIN_TWO_SIDED, 2),
            (cut_out, has_triangles && self.has_cut_outs(), 2 * BIN_CUT_OUT, 2),
            (lines, has_lines, 2 * BIN_LINES_AND_POINTS, 1),
            (points, has_lines, 2 * BIN_LINES_AND_POINTS + 1, 1),
        ];
        graph.render(attachments, |pass| {
            if let Target::Layers { rows: [top, bottom], .. } = self.pass.target {
                pass.scissor(UVec2::new(0, top), UVec2::new(attachments.size.x, bottom));
            }
            for (state, _, first, count) in draws.into_iter().filter(|(_, is_needed, ..)| *is_needed) {
                pass.bind(&state, &push)?;
                let at = self.counters_at + offset_of!(Counters, draws) + first as usize * size_of::<DrawArguments>();
                pass.draw_indirect(arguments, at, count);
            }
            Ok(())
        })
    }
}

/// A viewpoint over the whole of an area that takes every visible instance, to be filled in further.
pub(crate) fn plain_viewpoint(size: UVec2) -> Viewpoint {
    let last = size.as_vec2() - 1.0;
    Viewpoint {
        size: size.as_vec2(),
        wanted: [0.0, 0.0, last.x, last.y],
        finished: [0.0, 0.0, -1.0, -1.0],
        instance_mask: INSTANCE_VISIBLE,
        instance_flags: INSTANCE_VISIBLE,
        ..Default::default()
    }
}
