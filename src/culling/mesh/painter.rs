//! Draws the front faces of a mesh.

use super::front::FrontFaces;
use super::prepare::Faces;
use super::setup::{Setup, nearer};
use crate::culling::buffer::DepthBuffer;
use crate::culling::footprint::{HUGE, Rect};
use crate::culling::simd::{F32x8, Floats, first_lanes, lanes, outlined};
use crate::culling::view::Projection;

/// The nearest sheet of the mesh in each of eight pixels, so far.
///
/// Faces that share an edge in a pixel overlap in depth there. So the faces whose depths overlap, in
/// a chain, are whole sheets, and whatever is cleanly behind them does not matter.
#[derive(Clone, Copy, Default)]
struct Sheet {
    /// Zero once an outline has crossed the pixel.
    farthest: Floats,
    nearest: Floats,
    /// The nearest of the faces that were left out. The sheet counts only if it is wholly in front.
    behind: Floats,
}

/// The sheets of the whole screen, laid out as the buffer's columns are. They are empty between meshes.
#[derive(Default)]
struct Sheets {
    columns: Vec<Sheet>,
    /// For each column, the mask of the pixels whose centre is on the sheet.
    centres: Vec<u8>,
    /// For each strip, the first column that the mesh has reached and one past the last.
    reached: Vec<(usize, usize)>,
}

const NOT_REACHED: (usize, usize) = (usize::MAX, 0);
/// In a face that is wider than this, it pays to find each strip's own columns.
const WIDE: usize = 12;

#[derive(Default)]
pub(in crate::culling) struct MeshPainter {
    front: FrontFaces,
    sheets: Sheets,
}

impl MeshPainter {
    #[inline(always)]
    pub fn draw<V: F32x8>(&mut self, faces: &Faces, projection: &Projection, buffer: &mut DepthBuffer) {
        let Self { front, sheets } = self;
        outlined!(V, front.collect::<V>(faces, projection, buffer));
        sheets.columns.resize(buffer.tiles.len() * 8, Sheet::default());
        sheets.centres.resize(buffer.tiles.len() * 8, 0);
        sheets.reached.resize(buffer.strip_count, NOT_REACHED);
        outlined!(V, {
            for first in (0..front.len).step_by(8) {
                let setup = Setup::new(front.load::<V>(first), projection);
                for lane in lanes(first_lanes(front.len - first)) {
                    let Some(rect) = setup.rect(lane) else { continue };
                    for strip in rect.strips() {
                        if !buffer.strip_hides::<V>(strip, &rect) {
                            sheets.add(&Slice::<V>::new(&setup, lane, &rect, strip, front, projection), buffer);
                        }
                    }
                }
            }
        });
        outlined!(V, sheets.resolve::<V>(projection, buffer));
    }
}

/// The part of a face in one strip, with a row in each lane. Functions are a slope in x and a value in column 0.
struct Slice<'a, V> {
    strip: usize,
    rect: &'a Rect,
    projection: &'a Projection,
    edges: [[V; 2]; 4],
    /// Zero for the edges that are outline, and otherwise huge.
    shelter: [V; 4],
    plane: [V; 2],
    thickness: V,
    farthest: V,
    /// A pixel's radius, with the margin.
    radius: V,
}

impl<'a, V: F32x8> Slice<'a, V> {
    #[inline(always)]
    fn new(
        setup: &Setup,
        lane: usize,
        rect: &'a Rect,
        strip: usize,
        front: &FrontFaces,
        projection: &'a Projection,
    ) -> Self {
        let rows = V::count_from(strip * 8);
        let (mut edges, mut shelter) = ([[rows; 2]; 4], [rows; 4]);
        for (index, [a, b, c]) in setup.edges.iter().enumerate() {
            edges[index] = [V::splat(a.0[lane]), rows.mul_add(V::splat(b.0[lane]), V::splat(c.0[lane]))];
            let across = setup.across[index][lane] as usize;
            shelter[index] = V::splat(front.shelter[across / 8].0[across % 8]);
        }
        let in_rect = V::whole(rect.top).le(rows) & rows.le(V::whole(rect.bottom));
        edges[0][1] = in_rect.select(edges[0][1], V::splat(-HUGE));
        let [a, b, c] = &setup.plane;
        Self {
            strip,
            rect,
            projection,
            edges,
            shelter,
            plane: [V::splat(a.0[lane]), rows.mul_add(V::splat(b.0[lane]), V::splat(c.0[lane]))],
            thickness: V::splat(setup.thickness.0[lane]),
            farthest: V::splat(setup.farthest.0[lane]),
            radius: V::splat(0.5 + 2.0 * projection.margin),
        }
    }

    /// The first column that the face may touch, and one past the last.
    #[inline(always)]
    fn columns(&self) -> Option<(usize, usize)> {
        let (Rect { left, right, .. }, zero) = (*self.rect, V::splat(0.0));
        if right - left <= WIDE {
            return Some((left, right + 1));
        }
        let (mut low, mut high) = (V::whole(left), V::whole(right));
        for [slope, start] in self.edges {
            let (limit, rising) = ((start + self.radius) / slope.abs().max(V::splat(1e-7)), zero.le(slope));
            low = low.max(limit.neg() & rising);
            high = high.min(rising.select(V::splat(HUGE), limit));
        }
        let used = low.le(high);
        if used.bits() == 0 {
            return None;
        }
        let (left, right) = (used.select(low, V::splat(HUGE)).min_lane(), -(high & used).neg().min_lane());
        Some((left as u32 as usize, right as u32 as usize + 1))
    }

    /// How far the centres of a column's pixels are inside all edges, and inside the outline edges.
    #[inline(always)]
    fn inside(&self, x: V) -> (V, V) {
        let ([a, b, c, d], shelter) = (&self.edges, &self.shelter);
        let [a, b, c, d] = [x.mul_add(a[0], a[1]), x.mul_add(b[0], b[1]), x.mul_add(c[0], c[1]), x.mul_add(d[0], d[1])];
        (a.min(b).min(c.min(d)), (a + shelter[0]).min(b + shelter[1]).min((c + shelter[2]).min(d + shelter[3])))
    }

    /// The lowest and the highest nearness of the face in a column's pixels.
    #[inline(always)]
    fn depths(&self, x: V) -> (V, V) {
        let low = x.mul_add(self.plane[0], self.plane[1]);
        let high = (low + self.thickness) * V::splat(nearer(self.projection));
        (low.max(self.farthest), high.min(V::splat(self.rect.nearest)))
    }
}

impl Sheets {
    #[inline(always)]
    fn add<V: F32x8>(&mut self, slice: &Slice<V>, buffer: &mut DepthBuffer) {
        let Some((left, end)) = slice.columns() else { return };
        let reached = &mut self.reached[slice.strip];
        *reached = (reached.0.min(left), reached.1.max(end));

        let Slice { radius, projection, .. } = *slice;
        let (keep, on_edge) = (V::splat(1.0 - projection.depth_margin), V::splat(-projection.margin));
        let start = slice.strip * buffer.tiles_across * 8;
        let range = start + left..start + end;
        let sheets = self.columns[range.clone()].iter_mut().zip(&mut self.centres[range.clone()]);
        let mut x = V::whole(left);
        for (column, (sheet, centres)) in buffer.tiles.as_flattened_mut()[range].iter_mut().zip(sheets) {
            let ((inside, inside_outline), (low, high)) = (slice.inside(x), slice.depths(x));
            // A pixel that this face covers alone needs no sheet.
            let whole = radius.le(inside);
            *column = V::load(column).max((low * keep) & whole).stored();

            let touches = radius.neg().le(inside).without(whole);
            let (farthest, nearest, high) = (V::load(&sheet.farthest), V::load(&sheet.nearest), high & touches);
            let (in_front, behind) = (nearest.lt(low & touches), high.lt(farthest));
            sheet.behind = V::load(&sheet.behind).max((nearest & in_front) | (high & behind)).stored();
            sheet.nearest = nearest.max(high).stored();
            // A mask is a NaN, so a face in front starts the sheet again.
            let (joins, low) = (touches.without(behind), low & radius.le(inside_outline));
            sheet.farthest = (farthest | in_front).min(joins.select(low, V::splat(HUGE))).stored();
            *centres = *centres & !in_front.bits() | (joins & on_edge.le(inside)).bits();
            x = x + V::splat(1.0);
        }
    }

    /// Moves the sheets into the buffer, and leaves none.
    #[inline(always)]
    fn resolve<V: F32x8>(&mut self, projection: &Projection, buffer: &mut DepthBuffer) {
        let keep = V::splat(1.0 - projection.depth_margin);
        for (strip, reached) in self.reached.iter_mut().enumerate() {
            let (left, end) = std::mem::replace(reached, NOT_REACHED);
            for tile in left / 8..end.div_ceil(8) {
                let (index, mut farthest) = (strip * buffer.tiles_across + tile, V::splat(HUGE));
                let sheets = self.columns[index * 8..][..8].iter_mut().zip(&mut self.centres[index * 8..][..8]);
                for (column, (sheet, centres)) in buffer.tiles[index].iter_mut().zip(sheets) {
                    let (sheet, centres) = (std::mem::take(sheet), V::mask_of(std::mem::take(centres)));
                    let covers = V::load(&sheet.behind).lt(V::load(&sheet.farthest)) & centres;
                    let nearness = ((V::load(&sheet.farthest) * keep) & covers).max(V::load(column));
                    *column = nearness.stored();
                    farthest = farthest.min(nearness);
                }
                buffer.farthest[index] = farthest.min_lane();
            }
        }
    }
}
