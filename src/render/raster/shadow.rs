//! The Shadow stage: draws every light's maps into one atlas.
//!
//! A second atlas keeps the static casters. A frame copies it, shifted where a cascade has moved, draws
//! static casters into whatever that leaves empty, and draws on top the moving casters that those do not hide.

use glam::{IVec2, UVec2, Vec3};

use super::geometry::rasterizer;
use super::rasterize::{Lists, Occlusion, Pass, Target, plain_view};
use super::shadow_plan::Plan;
use super::shadow_pyramids::Pyramids;
use super::shadow_views::ShadowView;
use crate::error::Result;
use crate::gpu::shaders::{RASTER_SHADOW_CLEAR_COMP, ShadowClearPush, ShadowConstants, View};
use crate::gpu::{Attachments, Format, Image, ImageDesc, ImageUsage, Load, Region};
use crate::render::frame::{Frame, Overflow, Stage};
use crate::render::gpu_scene::{CASTER, STATIC_CASTER};
use crate::render::settings::Rasterizer;
use crate::render::stats::FrameStats;

/// `shadow_bias` is in units of this many texels.
const BIAS_TEXELS: f32 = 500.0;

/// What a map's place in the cache holds.
#[derive(Clone, Copy)]
struct Cached {
    map: ShadowView,
    /// What its view's origin is relative to.
    origin: Vec3,
    /// Whether moving casters are in it too, as for a point light between its updates.
    has_moving: bool,
    /// Of the static casters.
    revision: [u64; 3],
    frame_number: u32,
}

#[derive(Default)]
pub(in crate::render) struct Shadow {
    plan: Plan,
    lists: Lists,
    cache: Option<Image>,
    /// By map. None for one that is drawn whole in every frame.
    cached: Vec<Option<Cached>>,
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
    kept_views: Vec<View>,
    saved: Vec<Region>,
    fresh_views: Vec<View>,
}

/// Hybrid maps give up the early depth test, which only a software device is sure not to miss.
fn shadow_rasterizer(frame: &Frame) -> Rasterizer {
    let device = frame.gpu.capabilities();
    let wants_hybrid = device.software || frame.settings.rasterizer == Rasterizer::Hybrid;
    match rasterizer(frame) {
        Rasterizer::Hybrid if !(wants_hybrid && device.float_blend) => Rasterizer::Hardware,
        chosen => chosen,
    }
}

impl Cached {
    /// How far the contents must shift, in texels, to serve as `new`, if they can.
    fn shift_to(&self, new: &Self, period: u32) -> Option<IVec2> {
        let (old_view, view, moved) = (&self.map.view, &new.map.view, new.map.grid - self.map.grid);
        let key = |view: &View| (view.to_clip, view.corner, view.size, view.lod_error);
        let is_same_eye = (old_view.origin, self.origin) == (view.origin, new.origin);
        let is_same_place = if view.orthographic != 0 { moved.z == 0.0 } else { is_same_eye };
        let is_current = match new.has_moving {
            true => new.frame_number.wrapping_sub(self.frame_number) < period,
            false => self.revision == new.revision,
        };
        let overlaps = moved.abs().max_element() < f64::from(view.size.x);
        let serves =
            key(old_view) == key(view) && is_same_place && self.has_moving == new.has_moving && is_current && overlaps;
        // The light's Y points up, and the map's down.
        serves.then(|| IVec2::new(-moved.x as i32, moved.y as i32))
    }
}

impl Shadow {
    fn sort_out_work(&mut self, frame: &Frame) {
        let (settings, scene, work) = (frame.settings, frame.scene, &mut self.work);
        let revision = [scene.static_revision, scene.parts.static_shape_revision, settings.physical.into()];
        work.emptied.clear();
        work.emptied.reserve(2 * self.plan.maps.len());
        work.restored.clear();
        work.kept_views.clear();
        work.saved.clear();
        work.fresh_views.clear();
        self.cached.resize(self.plan.maps.len(), None);
        for (index, (map, cached)) in self.plan.maps.iter().zip(&mut self.cached).enumerate() {
            let taking = |instance_mask, instance_flags| View { instance_mask, instance_flags, ..map.view };
            let (corner, size) = (map.view.corner.as_uvec2(), map.view.size.as_uvec2());
            let has_moving = map.is_point && settings.shadow_point_update_period > 1;
            if !has_moving && (!settings.cache_shadows || scene.static_casters == 0) {
                *cached = None;
                work.emptied.push((corner, size));
                work.fresh_views.push(taking(CASTER, CASTER));
                continue;
            }

            let (origin, frame_number) = (frame.constants.origin, frame.constants.number);
            let new = Cached { map: *map, origin, has_moving, revision, frame_number };
            let shift = cached.and_then(|old| old.shift_to(&new, settings.shadow_point_update_period));
            let mut on_top = taking(STATIC_CASTER, CASTER);
            self.pyramids.follow(index, shift.filter(|_| !has_moving), &mut on_top);
            if !has_moving && scene.dynamic_casters > 0 {
                work.fresh_views.push(on_top);
            }

            let flags = if has_moving { CASTER } else { STATIC_CASTER };
            // The camera may turn to any part of a map that is kept.
            let mut view = View { wanted: plain_view(size).wanted, ..taking(flags, flags) };
            if let Some(shift) = shift {
                let (from, to) = ((-shift).max(IVec2::ZERO).as_uvec2(), shift.max(IVec2::ZERO).as_uvec2());
                let (uncovered, kept) = (from + to, size - from - to);
                work.restored.push(Region { from: corner + from, to: corner + to, size: kept });
                view.finished = [to.x, to.y, to.x + kept.x - 1, to.y + kept.y - 1].map(|texel| texel as f32);
                // A column and a row, each on the side that the contents moved away from.
                let start = UVec2::select(to.cmpeq(UVec2::ZERO), kept, UVec2::ZERO);
                let strips = [(start.with_y(0), size.with_x(uncovered.x)), (start.with_x(0), size.with_y(uncovered.y))];
                let strips = strips.into_iter().filter(|(_, size)| size.min_element() > 0);
                work.emptied.extend(strips.map(|(start, size)| (corner + start, size)));
            } else {
                work.emptied.push((corner, size));
            }
            if shift != Some(IVec2::ZERO) {
                work.kept_views.push(view);
                work.saved.push(Region { from: corner, to: corner, size });
                *cached = Some(new);
            }
        }
    }

    fn draw(&mut self, frame: &mut Frame, desc: ImageDesc, rasterizer: Rasterizer) -> Result<()> {
        let (gpu, commands, work, summary) = (frame.gpu, &mut *frame.commands, &self.work, frame.scene.parts.summary);
        let atlas = frame.targets.shadow_atlas.as_ref().expect("just made");
        let view_count = work.kept_views.len().max(work.fresh_views.len()) as u64;
        let is_all_restored = work.kept_views.is_empty() && work.restored.len() == self.plan.maps.len();
        if is_all_restored && view_count == 0 && self.atlas_is_cache {
            return Ok(());
        }
        if rasterizer == Rasterizer::Compute {
            // Where the graphics pipeline is small, its clear takes longer than drawing all the casters.
            for &(corner, size) in &work.emptied {
                let push = ShadowClearPush { corner, size, atlas: commands.storage(atlas) };
                commands.dispatch_pixels(RASTER_SHADOW_CLEAR_COMP, &push, size)?;
            }
        } else if !is_all_restored {
            commands.clear(atlas, [0.0; 4]);
        }
        if work.restored.is_empty() && work.saved.is_empty() {
            self.cache = None;
        } else {
            commands.copy_regions(
                Image::matching(&mut self.cache, gpu, "static shadows", desc)?.0,
                atlas,
                &work.restored,
            );
        }

        self.lists.begin(gpu, commands, (summary.opaque_clusters + summary.translucent_clusters) * view_count, 1)?;
        let target = match rasterizer {
            Rasterizer::Compute => Target::ComputedShadow(atlas),
            Rasterizer::Hybrid => Target::HybridShadow(atlas),
            _ => Target::DrawnShadow(Attachments { size: desc.size, color: None, depth: Some((atlas, Load::Keep)) }),
        };
        let kept = Pass {
            phase: 0,
            views: &work.kept_views,
            occlusion: Occlusion::None,
            target,
            frustum_culling: frame.settings.frustum_culling,
            instance_slots: frame.constants.instance_slots,
            part_flags: summary.flags,
        };
        if let Some(cache) = self.cache.as_ref().filter(|_| !work.kept_views.is_empty()) {
            self.lists.run(gpu, commands, &kept)?;
            commands.copy_regions(atlas, cache, &work.saved);
        }
        if let Some(cache) = &self.cache {
            self.pyramids.build(commands, cache, &self.plan.maps)?;
        }
        if !work.fresh_views.is_empty() {
            self.lists.run(gpu, commands, &Pass { phase: 1, views: &work.fresh_views, ..kept })?;
        }
        self.atlas_is_cache = work.fresh_views.is_empty();
        self.lists.end(gpu, commands, frame.slot)
    }

    fn publish(&self, frame: &mut Frame, desc: ImageDesc) -> Result<()> {
        let (views, slots) = frame.commands.scratch(self.plan.maps.len())?;
        slots.iter_mut().zip(&self.plan.maps).for_each(|(slot, map)| *slot = map.view);
        let (first_view_of_light, slots) = frame.commands.scratch::<u32>(frame.lights.encoded.len())?;
        slots.fill(0);
        self.plan.lights.iter().for_each(|(light, first_map)| slots[*light as usize] = first_map + 1);
        let taps = frame.settings.shadow_sample_count;
        frame.constants.shadows = ShadowConstants {
            views,
            first_view_of_light,
            atlas: frame.targets.shadow_atlas.as_ref().expect("just made").id(),
            cascade_count: frame.settings.shadow_cascade_count,
            texel: desc.size.as_vec2().recip(),
            tap_count: taps,
            // Taps lie about a texel apart, so that their footprints overlap.
            filter_radius: 0.45 * ((taps - 1) as f32).sqrt(),
            depth_bias: frame.settings.shadow_bias * BIAS_TEXELS,
            lod_error: frame.settings.lod_error,
            can_compare: (desc.format == Format::D32_SFLOAT || frame.gpu.capabilities().float_depth_compare).into(),
            padding: 0,
        };
        Ok(())
    }
}

impl Stage for Shadow {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        self.plan.update(frame);
        if self.plan.atlas_size == UVec2::ZERO {
            (frame.targets.shadow_atlas, self.cache, self.pyramids) = Default::default();
            return Ok(());
        }
        let rasterizer = shadow_rasterizer(frame);
        let desc = match rasterizer {
            Rasterizer::Hardware => ImageDesc::new(self.plan.atlas_size, Format::D32_SFLOAT, ImageUsage::Attachment),
            _ => ImageDesc::new(self.plan.atlas_size, Format::R32_SFLOAT, ImageUsage::AtomicFloat),
        };
        if Image::matching(&mut frame.targets.shadow_atlas, frame.gpu, "shadow atlas", desc)?.1 {
            self.cached.clear();
        }
        let (settings, scene) = (frame.settings, frame.scene);
        if settings.occlusion_culling && settings.cache_shadows && scene.static_casters.min(scene.dynamic_casters) > 0 {
            self.pyramids.begin(frame.gpu, &self.plan.maps)?;
        } else {
            self.pyramids = Pyramids::default();
        }
        self.sort_out_work(frame);
        self.draw(frame, desc, rasterizer).inspect_err(|_| self.cached.clear())?;
        self.publish(frame, desc)
    }

    fn collect(&mut self, slot: usize, stats: &mut FrameStats) -> Option<Overflow> {
        let overflow;
        (stats.shadow_clusters, overflow) = self.lists.take_report(slot);
        overflow.inspect(|_| self.cached.clear())
    }
}
