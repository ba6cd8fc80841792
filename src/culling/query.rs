//! Visibility tests. Boxes pass through a series of sieves, eight at a time, the cheapest first.

use super::aabb::{Aabb, Boxes};
use super::buffer::DepthBuffer;
use super::footprint::Footprints;
use super::frustum::Planes;
use super::silhouette::{REACH, Silhouettes};
use super::simd::{F32x8, Kernel, Survivors, first_lanes, lanes};
use super::view::Projection;

/// Boxes are sieved in chunks of this many, which stay in the first-level cache.
pub(super) const CHUNK: usize = 1024;

/// A rectangle of fewer pixels is about as tight as the box's silhouette.
const LEAST_SILHOUETTE_AREA: usize = 12;

/// What boxes are tested against.
#[derive(Clone, Copy)]
pub(super) struct Tests<'a> {
    pub planes: &'a Planes,
    pub occlusion: Option<(&'a Projection, &'a DepthBuffer)>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Culled {
    pub by_frustum: usize,
    pub by_occlusion: usize,
}

pub(super) struct QueryMany<'a> {
    pub tests: Tests<'a>,
    pub boxes: &'a [Aabb],
    pub visible: &'a mut [bool],
}

impl Kernel for QueryMany<'_> {
    type Output = Culled;

    #[inline(always)]
    fn run<V: F32x8>(self) -> Culled {
        let Tests { planes, occlusion } = self.tests;
        let mut culled = Culled::default();
        let (mut between, mut doubtful) = (Survivors::<{ CHUNK + 8 }>::new(), Survivors::<{ CHUNK + 8 }>::new());
        for (boxes, visible) in self.boxes.chunks(CHUNK).zip(self.visible.chunks_mut(CHUNK)) {
            visible.fill(false);
            planes.sift_sideways::<V, _>(boxes, &mut between);

            doubtful.clear();
            let mut in_frustum = 0;
            for (indices, used) in between.groups() {
                let group = Boxes::<V>::pick(boxes, indices);
                let valid = group.valid();
                let mut kept = used & !(planes.outside(&group, 2..6) & valid).bits();
                in_frustum += kept.count_ones() as usize;
                if let Some((projection, buffer)) = occlusion {
                    let footprints = Footprints::new(&group, projection);
                    kept &= !(buffer.windows_hide(&footprints) & footprints.on_screen & valid).bits();
                }
                doubtful.push_picked(indices, kept);
            }
            culled.by_frustum += boxes.len() - in_frustum;
            culled.by_occlusion += in_frustum - doubtful.as_slice().len();
            for index in doubtful.as_slice() {
                visible[usize::from(*index)] = true;
            }

            let Some((projection, buffer)) = occlusion else { continue };
            for (indices, used) in doubtful.groups() {
                let group = Boxes::<V>::pick(boxes, indices);
                let hidden = refine(&group, &Footprints::new(&group, projection), used, projection, buffer);
                culled.by_occlusion += hidden.count_ones() as usize;
                for lane in lanes(hidden) {
                    visible[usize::from(indices[lane])] = false;
                }
            }
        }
        culled
    }
}

/// Gives what [`QueryMany`] gives for the same box.
pub(super) struct QueryOne<'a> {
    pub tests: Tests<'a>,
    pub aabb: &'a Aabb,
}

impl Kernel for QueryOne<'_> {
    type Output = Culled;

    #[inline(always)]
    fn run<V: F32x8>(self) -> Culled {
        if self.tests.planes.rejects::<V>(self.aabb) {
            return Culled { by_frustum: 1, by_occlusion: 0 };
        }
        let Some((projection, buffer)) = self.tests.occlusion else { return Culled::default() };
        let group = V::gather_boxes([self.aabb; 8]);
        let footprints = Footprints::new(&group, projection);
        let hidden = (buffer.windows_hide(&footprints) & footprints.on_screen & group.valid()).bits() != 0
            || refine(&group, &footprints, first_lanes(1), projection, buffer) != 0;
        Culled { by_frustum: 0, by_occlusion: usize::from(hidden) }
    }
}

/// The mask of the hidden boxes among `used`, judged by pixels.
#[inline(always)]
fn refine<V: F32x8>(
    boxes: &Boxes<V>,
    footprints: &Footprints<V>,
    used: u8,
    projection: &Projection,
    buffer: &DepthBuffer,
) -> u8 {
    // Most boxes that show at all show at their centre.
    let centre_shows = buffer.sample(footprints.centre).le(footprints.centre_nearness);
    let candidates = used & (footprints.on_screen & boxes.valid()).bits() & !centre_shows.bits();

    let (rects, mut hidden, mut large) = (footprints.rects(), 0, 0);
    for lane in lanes(candidates) {
        let rect = rects.get(lane);
        hidden |= u8::from(buffer.pixels_hide::<V>(&rect)) << lane;
        large |= u8::from((rect.right + 1 - rect.left) * (rect.bottom + 1 - rect.top) >= LEAST_SILHOUETTE_AREA) << lane;
    }
    if large & !hidden == 0 {
        return hidden;
    }

    let Boxes { min, max } = boxes.relative_to(projection.origin);
    let reach = max[0].max(max[1]).max(max[2]).max(min[0].min(min[1]).min(min[2]).neg());
    let silhouettes = Silhouettes::of_queries(boxes, projection);
    for lane in lanes(large & !hidden & reach.lt(V::splat(REACH)).bits()) {
        hidden |= u8::from(silhouettes.is_hidden::<V>(lane, &rects.get(lane), buffer)) << lane;
    }
    hidden
}
