//! Draws some lights' maps into one atlas.
//!
//! A second atlas keeps the static casters. A frame copies it, shifted where a cascade has moved, draws
//! static casters into whatever that leaves empty, and draws on top the moving casters that those do not hide.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec3};

use super::maps::{ShadowMap, reaches_map};
use super::plan::{Plan, Request};
use super::pyramids::Pyramids;
use crate::error::Result;
use crate::gpu::shaders::{
    PART_FILTER, PART_LINES_OR_POINTS, PART_TRANSMISSIVE, SHADOWS_CLEAR_COMP, ShadowClearPush, TARGET_SHADOW, Viewpoint,
};
use crate::gpu::{Attachments, Format, Gpu, Image, ImageDesc, ImageUsage, Load, Region};
use crate::graph::Graph;
use crate::view::settings::{Rasterizer, RenderSettings};
use crate::world::World;
use crate::world::drawing::{Filter, Lists, Occlusion, Pass, Target, plain_viewpoint};
use crate::world::instances::{CASTER, STATIC_CASTER};

/// What a map's place in the cache holds.
#[derive(Clone, Copy)]
struct Cached {
    map: ShadowMap,
    /// What its viewpoint's origin is relative to.
    origin: Vec3,
    /// Whether moving casters are in it too, as for a point light between its updates.
    has_moving: bool,
    /// Whether glass cast shadows, and how many frames had overflowed.
    rules: (bool, u32),
    drawn_in: u64,
}

#[derive(Default)]
pub(super) struct Atlas {
    pub plan: Plan,
    /// None while no light has a map.
    pub image: Option<Arc<Image>>,
    cache: Option<Image>,
    /// By map. None for one that is drawn whole in every frame.
    cached: Vec<Option<Cached>>,
    /// The last frame that brought the cache up to date.
    checked_in: u64,
    /// Whether the atlas holds exactly what the cache does.
    atlas_is_cache: bool,
    pyramids: Pyramids,
    work: Work,
}

/// What a frame has to do.
#[derive(Default)]
struct Work {
    /// The corner and size of each rectangle of a map that is not restored.
    emptied: Vec<(UVec2, UVec2)>,
    restored: Vec<Region>,
    /// The viewpoints whose casters go into the cache.
    kept: Vec<Viewpoint>,
    saved: Vec<Region>,
    /// Those whose casters are drawn on top.
    fresh: Vec<Viewpoint>,
}

/// Hybrid maps give up the early depth test, which only a software device is sure not to miss.
fn shadow_rasterizer(gpu: &Gpu, chosen: Rasterizer) -> Rasterizer {
    let wants_hybrid = gpu.capabilities().software || chosen == Rasterizer::Hybrid;
    match chosen.resolved(gpu) {
        Rasterizer::Hybrid if !(wants_hybrid && gpu.capabilities().float_blend) => Rasterizer::Hardware,
        resolved => resolved,
    }
}

impl Cached {
    /// How far the contents must shift, in texels, to serve as `new`, if they can.
    fn shift_to(&self, new: &Self) -> Option<IVec2> {
        let (before, now, moved) = (&self.map.viewpoint, &new.map.viewpoint, new.map.grid - self.map.grid);
        let key = |it: &Self| {
            (
                it.map.viewpoint.to_clip,
                it.map.viewpoint.corner,
                it.map.viewpoint.size,
                it.map.viewpoint.lod_error,
                it.has_moving,
                it.rules,
            )
        };
        let is_same_place = if now.orthographic != 0 {
            moved.z == 0.0
        } else {
            (before.origin, self.origin) == (now.origin, new.origin)
        };
        let overlaps = moved.abs().max_element() < f64::from(now.size.x);
        // The light's Y points up, and the map's down.
        (key(self) == key(new) && is_same_place && overlaps).then(|| IVec2::new(-moved.x as i32, moved.y as i32))
    }
}

impl Atlas {
    pub fn render(&mut self, graph: &mut Graph, world: &World, request: &Request) -> Result<()> {
        let (gpu, settings, instances) = (graph.gpu, request.settings, &world.instances);
        self.plan.update(world, request, gpu.capabilities().max_image_size);
        if self.plan.atlas_size == UVec2::ZERO {
            (self.image, self.cache, self.pyramids) = Default::default();
            return Ok(());
        }
        let rasterizer = shadow_rasterizer(gpu, settings.rasterizer);
        let desc = match rasterizer {
            Rasterizer::Hardware => ImageDesc::new(self.plan.atlas_size, Format::D32_SFLOAT, ImageUsage::Attachment),
            _ => ImageDesc::new(self.plan.atlas_size, Format::R32_SFLOAT, ImageUsage::AtomicFloat),
        };
        if self.image.as_ref().is_none_or(|image| *image.desc() != desc) {
            self.cached.clear();
            self.image = None;
            self.image = Some(Arc::new(Image::new(gpu, "shadow atlas", desc)?));
        }
        if settings.occlusion_culling
            && settings.cache_shadows
            && instances.static_casters.min(instances.dynamic_casters) > 0
        {
            self.pyramids.begin(gpu, &self.plan.maps)?;
        } else {
            self.pyramids = Pyramids::default();
        }
        self.sort_out_work(world, settings);
        self.draw(graph, world, settings, rasterizer).inspect_err(|_| self.cached.clear())
    }

    /// Each map's, as the shadow filter reads them.
    pub fn viewpoints(&self, gpu: &Gpu) -> impl Iterator<Item = Viewpoint> {
        let can_compare_floats = gpu.capabilities().float_depth_compare;
        self.image.iter().flat_map(move |image| {
            let (atlas, atlas_texel) = (image.id(), image.size().as_vec2().recip());
            let can_compare = (image.desc().format == Format::D32_SFLOAT || can_compare_floats).into();
            self.plan.maps.iter().map(move |map| Viewpoint { atlas, atlas_texel, can_compare, ..map.viewpoint })
        })
    }

    fn sort_out_work(&mut self, world: &World, settings: &RenderSettings) {
        let (instances, frame, work) = (&world.instances, world.changes.frame(), &mut self.work);
        let changed = world.changes.since(std::mem::replace(&mut self.checked_in, frame)).static_casters;
        let rules = (settings.physical, world.cluster_budget.overflows);
        work.emptied.clear();
        work.emptied.reserve(2 * self.plan.maps.len());
        work.restored.clear();
        work.kept.clear();
        work.saved.clear();
        work.fresh.clear();
        self.cached.resize(self.plan.maps.len(), None);
        for (index, (map, cached)) in self.plan.maps.iter().zip(&mut self.cached).enumerate() {
            let taking = |instance_mask, instance_flags| Viewpoint { instance_mask, instance_flags, ..map.viewpoint };
            let (corner, size) = (map.viewpoint.corner.as_uvec2(), map.viewpoint.size.as_uvec2());
            let has_moving = map.is_point && settings.shadow_point_update_period > 1;
            if !has_moving && (!settings.cache_shadows || instances.static_casters == 0) {
                *cached = None;
                work.emptied.push((corner, size));
                work.fresh.push(taking(CASTER, CASTER));
                continue;
            }

            let new = Cached { map: *map, origin: world.origin.position, has_moving, rules, drawn_in: frame };
            let is_current = |old: &Cached| match has_moving {
                true => frame - old.drawn_in < settings.shadow_point_update_period.into(),
                false => !reaches_map(&changed, &old.map.viewpoint, old.origin),
            };
            let shift = cached.filter(is_current).and_then(|old| old.shift_to(&new));
            let mut on_top = taking(STATIC_CASTER, CASTER);
            self.pyramids.follow(index, shift.filter(|_| !has_moving), &mut on_top);
            if !has_moving && instances.dynamic_casters > 0 {
                work.fresh.push(on_top);
            }

            let flags = if has_moving { CASTER } else { STATIC_CASTER };
            // The camera may turn to any part of a map that is kept.
            let mut viewpoint = Viewpoint { wanted: plain_viewpoint(size).wanted, ..taking(flags, flags) };
            if let Some(shift) = shift {
                let (from, to) = ((-shift).max(IVec2::ZERO).as_uvec2(), shift.max(IVec2::ZERO).as_uvec2());
                let (uncovered, kept) = (from + to, size - from - to);
                work.restored.push(Region { from: corner + from, to: corner + to, size: kept });
                viewpoint.finished = [to.x, to.y, to.x + kept.x - 1, to.y + kept.y - 1].map(|texel| texel as f32);
                // A column and a row, each on the side that the contents moved away from.
                let start = UVec2::select(to.cmpeq(UVec2::ZERO), kept, UVec2::ZERO);
                let strips = [(start.with_y(0), size.with_x(uncovered.x)), (start.with_x(0), size.with_y(uncovered.y))];
                let strips = strips.into_iter().filter(|(_, size)| size.min_element() > 0);
                work.emptied.extend(strips.map(|(start, size)| (corner + start, size)));
            } else {
                work.emptied.push((corner, size));
            }
            if shift != Some(IVec2::ZERO) {
                work.kept.push(viewpoint);
                work.saved.push(Region { from: corner, to: corner, size });
                *cached = Some(new);
            }
        }
    }

    fn draw(
        &mut self,
        graph: &mut Graph,
        world: &World,
        settings: &RenderSettings,
        rasterizer: Rasterizer,
    ) -> Result<()> {
        let (atlas, work, summary) = (self.image.as_deref().expect("just made"), &self.work, world.instances.summary());
        let map_count = work.kept.len().max(work.fresh.len()) as u64;
        let is_all_restored = work.kept.is_empty() && work.restored.len() == self.plan.maps.len();
        if is_all_restored && map_count == 0 && self.atlas_is_cache {
            return Ok(());
        }
        if rasterizer == Rasterizer::Compute {
            // Where the graphics pipeline is small, its clear takes longer than drawing all the casters.
            for &(corner, size) in &work.emptied {
                let push = ShadowClearPush { corner, size, atlas: graph.storage(atlas) };
                graph.dispatch_pixels(SHADOWS_CLEAR_COMP, &push, size)?;
            }
        } else if !is_all_restored {
            graph.clear(atlas, [0.0; 4]);
        }
        if work.restored.is_empty() && work.saved.is_empty() {
            self.cache = None;
        } else {
            let (cache, _) = Image::matching(&mut self.cache, graph.gpu, "static shadows", *atlas.desc())?;
            graph.copy_regions(cache, atlas, &work.restored);
        }

        let mut lists = Lists::new(
            graph,
            &world.cluster_budget,
            (summary.opaque_clusters + summary.translucent_clusters) * map_count,
            1,
        )?;
        let target = match rasterizer {
            Rasterizer::Compute => Target::ComputedShadow(atlas),
            Rasterizer::Hybrid => Target::HybridShadow(atlas),
            _ => Target::DrawnShadow(Attachments { size: atlas.size(), color: None, depth: Some((atlas, Load::Keep)) }),
        };
        // Without refraction to carry light through it, glass that cast a shadow would darken rooms.
        let glass = if world.constants.physical == 0 { PART_TRANSMISSIVE } else { 0 };
        let kept = Pass {
            phase: 0,
            viewpoints: &work.kept,
            occlusion: Occlusion::None,
            target,
            filter: Filter { needed: 0, refused: PART_LINES_OR_POINTS | PART_FILTER | glass },
            frustum_culling: settings.frustum_culling,
            is_clipped: false,
            instance_slots: world.constants.instance_slots,
            summary,
        };
        if let Some(cache) = self.cache.as_ref().filter(|_| !work.kept.is_empty()) {
            lists.run(graph, &kept)?;
            graph.copy_regions(atlas, cache, &work.saved);
        }
        if let Some(cache) = &self.cache {
            self.pyramids.build(graph, cache, &self.plan.maps)?;
        }
        if !work.fresh.is_empty() {
            lists.run(graph, &Pass { phase: 1, viewpoints: &work.fresh, ..kept })?;
        }
        self.atlas_is_cache = work.fresh.is_empty();
        lists.report(graph, TARGET_SHADOW)
    }
}
