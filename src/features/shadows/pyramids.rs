//! Depth pyramids of the cached shadow maps, behind which moving casters are culled.
//!
//! A static caster stays where it is while its map scrolls, so a pyramid is only shifted until too little of it is left.

use glam::IVec2;

use super::maps::ShadowMap;
use crate::error::Result;
use crate::gpu::shaders::{
    SHADOW_LEVEL_SHIFT, SHADOW_PYRAMID_LEVELS, SHADOW_TILE_SHIFT, SHADOWS_PYRAMID_COMP, ShadowPyramidPush, Viewpoint,
};
use crate::gpu::{Buffer, Commands, Gpu, Image, Memory};

/// A pyramid is built again once its map has scrolled by this part of its width.
const DRIFT_DIVISOR: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Pyramid {
    /// Where it lies in the buffer, in bytes.
    start: usize,
    /// How far the map's contents have moved since it was built, if it has been.
    drift: Option<IVec2>,
}

#[derive(Default)]
pub(super) struct Pyramids {
    buffer: Option<Buffer>,
    /// By map.
    pyramids: Vec<Pyramid>,
    /// The maps whose pyramids this frame builds.
    due: Vec<usize>,
}

/// The number of tiles in each level.
fn level_sizes(viewpoint: &Viewpoint) -> impl Iterator<Item = u32> + use<> {
    let width = viewpoint.size.x as u32;
    (0..SHADOW_PYRAMID_LEVELS)
        .map(move |level| width.div_ceil(1 << (SHADOW_TILE_SHIFT + level * SHADOW_LEVEL_SHIFT)).pow(2))
}

impl Pyramids {
    /// Makes room for this frame's maps.
    pub fn begin(&mut self, gpu: &Gpu, maps: &[ShadowMap]) -> Result<()> {
        let mut end = 0;
        self.pyramids.resize(maps.len(), Pyramid::default());
        for (pyramid, map) in self.pyramids.iter_mut().zip(maps) {
            *pyramid = Pyramid { start: end, drift: pyramid.drift.filter(|_| pyramid.start == end) };
            end += level_sizes(&map.viewpoint).sum::<u32>() as usize * 4;
        }
        if self.buffer.as_ref().is_none_or(|buffer| buffer.size() < end) {
            self.pyramids.iter_mut().for_each(|pyramid| pyramid.drift = None);
            self.buffer = Some(Buffer::new(gpu, "shadow pyramids", end, Memory::Device)?);
        }
        self.due.clear();
        self.due.reserve(maps.len());
        Ok(())
    }

    /// Takes note of how far a map's static casters have moved since the last frame, and points its viewpoint at its
    /// pyramid. A map that is drawn anew has none, since it may be in every frame.
    pub fn follow(&mut self, map: usize, shift: Option<IVec2>, viewpoint: &mut Viewpoint) {
        let (Some(buffer), Some(pyramid)) = (&self.buffer, self.pyramids.get_mut(map)) else { return };
        let is_near = |drift: &IVec2| drift.abs().max_element() as u32 <= viewpoint.size.x as u32 / DRIFT_DIVISOR;
        pyramid.drift = pyramid.drift.zip(shift).map(|(drift, shift)| drift + shift).filter(is_near);
        if pyramid.drift.is_none() && shift.is_some() {
            self.due.push(map);
            pyramid.drift = Some(IVec2::ZERO);
        }
        if let Some(drift) = pyramid.drift {
            (viewpoint.static_depths, viewpoint.static_drift) =
                (buffer.address().offset(pyramid.start), drift.as_vec2());
        }
    }

    /// Builds the pyramids that are due, from the static casters, and declares them all as read.
    pub fn build(&self, commands: &mut Commands, cache: &Image, maps: &[ShadowMap]) -> Result<()> {
        let Some(buffer) = &self.buffer else { return Ok(()) };
        for &map in &self.due {
            let (viewpoint, mut target) = (&maps[map].viewpoint, buffer.address().offset(self.pyramids[map].start));
            let (corner, map_size) = (viewpoint.corner.as_uvec2(), viewpoint.size.x as u32);
            let mut finer = target;
            for (level, tiles) in (0..).zip(level_sizes(viewpoint)) {
                commands.write(buffer);
                let push = ShadowPyramidPush { finer, target, corner, atlas: commands.sampled(cache), map_size, level };
                commands.dispatch_items(SHADOWS_PYRAMID_COMP, &push, tiles)?;
                (finer, target) = (target, target.offset(tiles as usize * 4));
            }
        }
        commands.read(buffer);
        Ok(())
    }
}
