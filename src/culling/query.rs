//! Visibility tests. Boxes pass through a series of sieves, eight at a time, the cheapest first.

use super::aabb::Aabb;
use super::buffer::DepthBuffer;
use super::footprint::{Centred, Footprints, Rect, Rects};
use super::frustum::Planes;
use super::silhouette::{REACH, Silhouettes};
use super::simd::{Boxes, CHUNK, F32x8, Floats, Kernel, Survivors, first_lanes, lanes, outlined};
use super::view::Projection;

/// A rectangle of fewer pixels is about as tight as the box's silhouette.
const LEAST_SILHOUETTE_AREA: usize = 24;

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

/// Eight boxes on the screen, to be looked up one at a time.
#[derive(Clone, Copy, Default)]
struct Probes {
    rects: Rects,
    window: [u32; 8],
    /// Infinite for a box that is visible whatever the buffer holds.
    centre_nearness: Floats,
}

impl Probes {
    #[inline(always)]
    fn new<V: F32x8>(boxes: &Centred, valid: V, projection: &Projection, buffer: &DepthBuffer) -> Self {
        let footprints = Footprints::of_centred(boxes, projection);
        let usable = valid & footprints.on_screen;
        Self {
            rects: footprints.rects(),
            window: buffer.windows_of(&footprints, usable),
            centre_nearness: usable.select(footprints.centre_nearness, V::splat(f32::INFINITY)).stored(),
        }
    }

    /// The mask of the boxes that whole tiles hide, which takes one look-up for each.
    #[inline(always)]
    fn tiles_hide<V: F32x8>(&self, windows: &[f32]) -> u8 {
        V::load(&self.rects.nearest).lt(V::gather(windows, self.window)).bits()
    }

    /// The mask of the boxes that show at their centre, as most do that show at all.
    #[inline(always)]
    fn centres_show<V: F32x8>(&self, buffer: &DepthBuffer) -> u8 {
        buffer.pixels::<V>(self.rects.centres()).le(V::load(&self.centre_nearness)).bits()
    }
}

#[inline(always)]
fn is_worth_a_silhouette(rect: &Rect) -> bool {
    (rect.right + 1 - rect.left) * (rect.bottom + 1 - rect.top) >= LEAST_SILHOUETTE_AREA
}

/// The mask of the boxes among `used` that are hidden wherever their silhouette is.
#[inline(always)]
fn silhouettes_hide<V: F32x8>(
    boxes: [&Aabb; 8],
    rects: &[Rect; 8],
    used: u8,
    projection: &Projection,
    buffer: &DepthBuffer,
) -> u8 {
    outlined!(V, {
        let boxes = V::gather_boxes(boxes);
        let Boxes { min, max } = boxes.relative_to(projection.origin);
        let reach = max[0].max(max[1]).max(max[2]).max(min[0].min(min[1]).min(min[2]).neg());
        let (silhouettes, mut hidden) = (Silhouettes::of_queries(&boxes, projection), 0);
        for lane in lanes(used & reach.lt(V::splat(REACH)).bits()) {
            hidden |= u8::from(silhouettes.is_hidden::<V>(lane, &rects[lane], buffer)) << lane;
        }
        hidden
    })
}

/// The boxes of a chunk that are left after each sieve. All lists but the first hold positions in the first.
struct Sieves {
    between_sides: Survivors,
    /// For each group of the first list, the mask of the boxes that are not yet culled.
    left: [u8; CHUNK / 8],
    lists: [Survivors; 2],
    /// With the mask of the valid ones.
    centred: [(Centred, Floats); CHUNK / 8],
    probes: [Probes; CHUNK / 8],
}

impl Kernel for QueryMany<'_> {
    type Output = Culled;

    #[inline(always)]
    fn run<V: F32x8>(self) -> Culled {
        let mut culled = Culled::default();
        let mut sieves = Sieves {
            between_sides: Survivors::new(),
            left: [0; CHUNK / 8],
            lists: [Survivors::new(), Survivors::new()],
            centred: [Default::default(); CHUNK / 8],
            probes: [Probes::default(); CHUNK / 8],
        };
        for (boxes, visible) in self.boxes.chunks(CHUNK).zip(self.visible.chunks_mut(CHUNK)) {
            visible.fill(false);
            let in_frustum = sieves.project::<V>(boxes, self.tests);
            culled.by_frustum += boxes.len() - in_frustum;
            if let Some((projection, buffer)) = self.tests.occlusion {
                culled.by_occlusion += in_frustum - sieves.occlude::<V>(boxes, projection, buffer, visible);
                continue;
            }
            for (at, index) in sieves.between_sides.as_slice().iter().enumerate() {
                visible[usize::from(*index)] = sieves.left[at / 8] >> (at % 8) & 1 == 1;
            }
        }
        culled
    }
}

impl Sieves {
    /// Finds the boxes in the frustum, and counts them.
    #[inline(always)]
    fn project<V: F32x8>(&mut self, boxes: &[Aabb], tests: Tests) -> usize {
        let planes = *tests.planes;
        planes.sift_sideways::<V>(boxes, &mut self.between_sides);
        let mut in_frustum = 0;
        for (((indices, used), centred), kept) in self.between_sides.groups().zip(&mut self.centred).zip(&mut self.left)
        {
            let group = Boxes::<V>::pick(boxes, indices);
            let valid = group.valid();
            *kept = used & !(planes.outside(&group, 2..6) & valid).bits();
            in_frustum += kept.count_ones() as usize;
            if let Some((projection, _)) = tests.occlusion {
                *centred = (Centred::new(&group, projection), valid.stored());
            }
        }
        // As one loop, the two would be too long for the processor to overlap one group with the next.
        if let Some((&projection, buffer)) = tests.occlusion {
            let count = self.between_sides.as_slice().len().div_ceil(8);
            for ((centred, valid), probes) in self.centred[..count].iter().zip(&mut self.probes) {
                *probes = Probes::new(centred, V::load(valid), &projection, buffer);
            }
        }
        in_frustum
    }

    /// Marks the boxes in the frustum that show, and counts them.
    #[inline(always)]
    fn occlude<V: F32x8>(
        &mut self,
        boxes: &[Aabb],
        projection: &Projection,
        buffer: &DepthBuffer,
        visible: &mut [bool],
    ) -> usize {
        let Self { between_sides, left, lists: [first, second], probes, .. } = self;
        let index_of = |at: u16| usize::from(between_sides.as_slice()[usize::from(at)]);
        let probes_of = |at: u16| (&probes[usize::from(at) % CHUNK / 8], usize::from(at) % 8);
        let windows = buffer.windows();

        let mut open_groups = 0u64;
        for (number, (left, probes)) in
            left.iter_mut().zip(&*probes).enumerate().take(between_sides.as_slice().len().div_ceil(8))
        {
            *left &= !probes.tiles_hide::<V>(windows);
            open_groups |= u64::from(*left != 0) << number;
        }

        let (mut past_tiles, mut doubtful) = (first.refill(), second.refill());
        while open_groups != 0 {
            let number = open_groups.trailing_zeros() as usize;
            open_groups &= open_groups - 1;
            past_tiles.push_lanes(number * 8, left[number]);
            doubtful.push_lanes(number * 8, left[number] & !probes[number].centres_show::<V>(buffer));
        }
        drop((past_tiles, doubtful));
        let mut showing = first.as_slice().len();
        for &at in first.as_slice() {
            visible[index_of(at)] = true;
        }

        let mut large = first.refill();
        for &at in second.as_slice() {
            let (probes, lane) = probes_of(at);
            let rect = probes.rects.get(lane);
            let shows = !buffer.pixels_hide::<V>(&rect);
            visible[index_of(at)] = shows;
            showing -= usize::from(!shows);
            large.push_if(at, shows & is_worth_a_silhouette(&rect));
        }
        drop(large);

        for (group, used) in first.groups() {
            let rects = group.map(probes_of).map(|(probes, lane)| probes.rects.get(lane));
            for lane in
                lanes(silhouettes_hide::<V>(group.map(|at| &boxes[index_of(at)]), &rects, used, projection, buffer))
            {
                visible[index_of(group[lane])] = false;
                showing -= 1;
            }
        }
        showing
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
        let probes = Probes::new(&Centred::new(&group, projection), group.valid(), projection, buffer);
        let rect = probes.rects.get(0);
        let hidden = probes.tiles_hide::<V>(buffer.windows()) != 0
            || probes.centres_show::<V>(buffer) == 0
                && (buffer.pixels_hide::<V>(&rect)
                    || is_worth_a_silhouette(&rect)
                        && silhouettes_hide::<V>([self.aabb; 8], &[rect; 8], first_lanes(1), projection, buffer) != 0);
        Culled { by_frustum: 0, by_occlusion: usize::from(hidden) }
    }
}
