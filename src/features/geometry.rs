//! Finds each pixel's triangle, and resolves it into the G-buffer or into the start of traced light.
//!
//! What the last frame's depth pyramid does not hide is drawn first. A new pyramid of that then decides
//! about the rest, so nothing visible is ever left out.

use std::sync::Arc;

use glam::Vec3;

use crate::error::Result;
use crate::gpu::shaders::{
    FirstHitsPush, GEOMETRY_FIRST_HITS_COMP, GEOMETRY_PYRAMID_COMP, GEOMETRY_RESOLVE_COMP, PART_LAYERED,
    PART_LINES_OR_POINTS, PyramidPush, ResolvePush, TARGET_CAMERA, TARGET_LAYERS, Viewpoint, Visibility,
};
use crate::gpu::{Attachments, Buffer, Format, Image, ImageDesc, ImageUsage, Load, PipelineList};
use crate::graph::{Graph, History};
use crate::view::settings::Rasterizer;
use crate::view::{Canvas, FirstHits, GBuffer, ViewFrame};
use crate::world::World;
use crate::world::drawing::{Filter, Lists, Occlusion, PHASES, Pass, Target};

#[derive(Default)]
pub(crate) struct Geometry {
    pyramid: History,
    /// The viewpoint that the pyramid was made from, and the origin of that frame.
    seen_from: (Viewpoint, Vec3),
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([GEOMETRY_PYRAMID_COMP, GEOMETRY_FIRST_HITS_COMP]);
    list.pixels(GEOMETRY_RESOLVE_COMP.plain_and_full());
}

/// What the two rasterizers write.
struct Triangles {
    computed: Option<Arc<Buffer>>,
    /// Depth and id.
    drawn: Option<[Arc<Image>; 2]>,
    all_computed: bool,
}

impl Triangles {
    fn new(graph: &mut Graph, view: &ViewFrame, has_lines: bool) -> Result<Self> {
        let can_compute = graph.gpu.capabilities().int64_atomics;
        let rasterizer = if can_compute { view.settings.rasterizer.resolved(graph.gpu) } else { Rasterizer::Hardware };
        let mut triangles = Self { computed: None, drawn: None, all_computed: rasterizer == Rasterizer::Compute };
        if rasterizer != Rasterizer::Hardware {
            let buffer = graph.buffer("visibility", view.size.element_product() as usize * 8)?;
            graph.fill(triangles.computed.insert(buffer), 0);
        }
        if !triangles.all_computed || has_lines {
            let mut image = |name, format| graph.image(name, ImageDesc::new(view.size, format, ImageUsage::Attachment));
            triangles.drawn =
                Some([image("visible depth", Format::D32_SFLOAT)?, image("visible triangle", Format::R32_UINT)?]);
        }
        Ok(triangles)
    }

    fn target(&self, load: Load) -> Target<'_> {
        let drawn = self.drawn.as_ref().map(|[depth, id]| Attachments {
            size: depth.size(),
            color: Some((id, load)),
            depth: Some((depth, load)),
        });
        Target::Camera { drawn, computed: self.computed.as_deref(), all_computed: self.all_computed }
    }

    fn read(&self, graph: &mut Graph) -> Visibility {
        let [drawn_depth, drawn_id] =
            self.drawn.as_ref().map(|images| images.each_ref().map(|it| graph.sampled(it))).unwrap_or_default();
        Visibility {
            computed: self.computed.as_ref().map(|buffer| graph.read(buffer)).unwrap_or_default(),
            drawn_depth,
            drawn_id,
        }
    }

    fn build_pyramid(&self, graph: &mut Graph, pyramid: &Image) -> Result<()> {
        let desc = pyramid.desc();
        for level in (0..desc.mip_levels).step_by(2) {
            let mut push = PyramidPush { finer: graph.storage_level(pyramid, level), ..Default::default() };
            match level {
                0 => push.visibility = self.read(graph),
                _ => push.source = graph.storage_level(pyramid, level - 1),
            }
            if level + 1 < desc.mip_levels {
                push.coarser = graph.storage_level(pyramid, level + 1);
            }
            graph.dispatch_pixels(GEOMETRY_PYRAMID_COMP, &push, desc.level_size(level + 1))?;
        }
        Ok(())
    }
}

/// The nearest triangle of each pixel, among those of some parts.
pub(crate) struct Visible {
    triangles: Triangles,
    lists: Lists,
}

impl Visible {
    fn new(graph: &mut Graph, world: &World, view: &ViewFrame, clusters: u64, phases: usize) -> Result<Self> {
        let triangles = Triangles::new(graph, view, world.instances.summary().flags() & PART_LINES_OR_POINTS != 0)?;
        Ok(Self { triangles, lists: Lists::new(graph, &world.cluster_budget, clusters, phases)? })
    }

    /// In one pass, without occlusion culling.
    fn of(
        graph: &mut Graph,
        world: &World,
        view: &ViewFrame,
        filter: Filter,
        clusters: u64,
        kind: u32,
    ) -> Result<Self> {
        let mut visible = Self::new(graph, world, view, clusters, 1)?;
        visible.lists.run(graph, &first_pass(world, view, &[view.viewpoint()], &visible.triangles, filter))?;
        visible.lists.report(graph, kind)?;
        Ok(visible)
    }

    /// The translucent surfaces, if there are any.
    pub fn translucent(graph: &mut Graph, world: &World, view: &ViewFrame) -> Result<Option<Self>> {
        let clusters = world.instances.summary().translucent_clusters;
        (clusters > 0).then(|| Self::of(graph, world, view, Filter::TRANSLUCENT, clusters, TARGET_LAYERS)).transpose()
    }

    /// The lines and points, which no ray can find, if there are any.
    pub fn lines_and_points(graph: &mut Graph, world: &World, view: &ViewFrame) -> Result<Option<Self>> {
        let summary = world.instances.summary();
        let clusters = summary.opaque_clusters + summary.translucent_clusters;
        let draw = || Self::of(graph, world, view, Filter::LINES_AND_POINTS, clusters, TARGET_CAMERA);
        (summary.flags() & PART_LINES_OR_POINTS != 0).then(draw).transpose()
    }

    pub fn resolve(&self, graph: &mut Graph, world: &World, view: &ViewFrame) -> Result<(Canvas, GBuffer)> {
        let (canvas, material) = (Canvas::new(graph, view.size)?, view.image_desc(Format::R32G32B32A32_UINT));
        let gbuffer = GBuffer {
            base: graph.image("material", material)?,
            layers: (world.instances.summary().flags() & PART_LAYERED != 0)
                .then(|| graph.image("material layers", material))
                .transpose()?,
        };
        for shader in world.runs_of(GEOMETRY_RESOLVE_COMP) {
            let push = ResolvePush {
                visibility: self.triangles.read(graph),
                candidates: self.lists.read_candidates(graph),
                color: graph.storage(&canvas.color),
                depth: graph.storage(&canvas.surfaces.depth),
                normal: graph.storage(&canvas.surfaces.normal),
                material: graph.storage(&gbuffer.base),
                material_layers: graph.storage_or_none(gbuffer.layers.as_deref()),
                motion: graph.storage(&canvas.surfaces.motion),
                instance: graph.storage(&canvas.surfaces.instance),
            };
            graph.dispatch_pixels(shader, &push, view.size)?;
        }
        Ok((canvas, gbuffer))
    }

    /// Marks the pixels in which a `translucent` surface lies before the hit.
    pub fn first_hits(&self, graph: &mut Graph, view: &ViewFrame, translucent: Option<&Self>) -> Result<FirstHits> {
        let first = FirstHits::new(graph, view.size)?;
        let push = FirstHitsPush {
            opaque: self.triangles.read(graph),
            translucent: translucent.map(|it| it.triangles.read(graph)).unwrap_or_default(),
            opaque_candidates: self.lists.read_candidates(graph),
            translucent_candidates: translucent.unwrap_or(self).lists.read_candidates(graph),
            hits: graph.storage(&first.hits),
            rays: graph.storage(&first.rays),
        };
        graph.dispatch_pixels(GEOMETRY_FIRST_HITS_COMP, &push, view.size)?;
        Ok(first)
    }
}

fn first_pass<'a>(
    world: &'a World,
    view: &ViewFrame,
    viewpoints: &'a [Viewpoint],
    triangles: &'a Triangles,
    filter: Filter,
) -> Pass<'a> {
    Pass {
        phase: 0,
        viewpoints,
        occlusion: Occlusion::None,
        target: triangles.target(Load::Clear),
        filter,
        frustum_culling: view.settings.frustum_culling,
        is_clipped: view.description.is_clipped(),
        instance_slots: world.constants.instance_slots,
        summary: world.instances.summary(),
    }
}

impl Geometry {
    /// The opaque surfaces.
    pub fn render(&mut self, graph: &mut Graph, world: &World, view: &ViewFrame) -> Result<Visible> {
        let mut visible = Visible::new(graph, world, view, world.instances.summary().opaque_clusters, PHASES)?;
        self.draw(graph, world, view, &mut visible)?;
        visible.lists.report(graph, TARGET_CAMERA)?;
        Ok(visible)
    }

    fn draw(
        &mut self,
        graph: &mut Graph,
        world: &World,
        view: &ViewFrame,
        Visible { triangles, lists }: &mut Visible,
    ) -> Result<()> {
        let viewpoints @ [viewpoint] = [view.viewpoint()];
        let first = first_pass(world, view, &viewpoints, triangles, Filter::OPAQUE);
        if !view.settings.occlusion_culling {
            return lists.run(graph, &first);
        }
        let padded = view.size.map(|length| length.div_ceil(2).next_power_of_two());
        let desc = ImageDesc::new(padded, Format::R32_SFLOAT, ImageUsage::Storage).with_mips();
        let (pyramid, holds) = self.pyramid.in_place(graph, "depth pyramid", desc)?;
        let (earlier, origin_then) = std::mem::replace(&mut self.seen_from, (viewpoint, world.origin.position));
        if !holds {
            lists.run(graph, &first)?;
            return triangles.build_pyramid(graph, &pyramid);
        }
        let earlier = Viewpoint { origin: earlier.origin + (origin_then - world.origin.position), ..earlier };
        let occlusion = Occlusion::Early(&pyramid, graph.share(&[earlier])?);
        lists.run(graph, &Pass { occlusion, ..first })?;
        triangles.build_pyramid(graph, &pyramid)?;
        let occlusion = Occlusion::Late(&pyramid, graph.share(&[viewpoint])?);
        lists.run(graph, &Pass { phase: 1, occlusion, target: triangles.target(Load::Keep), ..first })
    }
}
