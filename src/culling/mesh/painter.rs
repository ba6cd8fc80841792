//! Draws the front faces of a mesh.

use super::prepare::Faces;
use super::project::FrontFaces;
use crate::culling::buffer::DepthBuffer;
use crate::culling::footprint::{HUGE, Rect, Rects};
use crate::culling::simd::{F32x8, Floats, first_lanes, lanes, outlined};
use crate::culling::view::Projection;

/// What the mesh has put in a column of eight pixels so far.
#[derive(Clone, Copy)]
struct Layer {
    farthest: Floats,
    inside: Floats,
}

const EMPTY: Layer = Layer { farthest: Floats([HUGE; 8]), inside: Floats([-1.0; 8]) };

#[derive(Default)]
pub(in crate::culling) struct MeshPainter {
    front: FrontFaces,
    layers: Vec<Layer>,
    /// The columns of each strip that the mesh has reached.
    reached: Vec<(usize, usize)>,
}

/// Eight faces as functions of a pixel's column and row.
struct Setup {
    /// How far inside each edge the pixel's centre is, in the norm that makes a pixel's radius 1/2.
    edges: [[Floats; 3]; 4],
    across: [[u32; 8]; 4],
    /// The lowest nearness of the face's plane in the pixel.
    plane: [Floats; 3],
    /// How much higher it can be.
    thickness: Floats,
    farthest: Floats,
    rects: Rects,
}

impl Setup {
    #[inline(always)]
    fn new<V: F32x8>(corners: [[V; 4]; 4], projection: &Projection) -> Self {
        let (zero, half) = (V::splat(0.0), V::splat(0.5));
        let (mut edges, mut across) = ([[Floats::default(); 3]; 4], [[0; 8]; 4]);
        for (index, edge) in edges.iter_mut().enumerate() {
            let (from, to) = (&corners[index], &corners[(index + 1) % 4]);
            let (a, b) = (from[1] - to[1], to[0] - from[0]);
            let length = a.abs() + b.abs();
            let (real, scale) = (zero.lt(length), V::splat(1.0) / length);
            let (a, b) = ((a * scale) & real, (b * scale) & real);
            let c = real.select(a.mul_add(half - from[0], b * (half - from[1])), V::splat(HUGE));
            (*edge, across[index]) = ([a.stored(), b.stored(), c.stored()], from[3].to_indices());
        }

        // Any slope would do, since the plane is then moved to lie under, and over, all four corners.
        let [p, q, r, s] = corners;
        let (one, other) = ([r[0] - p[0], r[1] - p[1], r[2] - p[2]], [s[0] - q[0], s[1] - q[1], s[2] - q[2]]);
        let scale = V::splat(1.0) / (one[0] * other[1] - one[1] * other[0]);
        let a = ((one[2] * other[1] - one[1] * other[2]) * scale).clamp(-1e20, 1e20);
        let b = ((one[0] * other[2] - one[2] * other[0]) * scale).clamp(-1e20, 1e20);
        let (mut low, mut high) = ([V::splat(HUGE); 4], [V::splat(-HUGE); 4]);
        for [x, y, nearness, _] in corners {
            let values = [x, y, nearness, a.mul_add(half - x, b.mul_add(half - y, nearness))];
            for (index, value) in values.into_iter().enumerate() {
                (low[index], high[index]) = (low[index].min(value), high[index].max(value));
            }
        }
        let slack = (a.abs() + b.abs()).mul_add(V::splat(0.5 + 3.0 * projection.margin), high[2] * V::splat(1e-6));

        let (mut first, mut last, margin) = ([zero; 2], [zero; 2], V::splat(projection.margin));
        for side in 0..2 {
            first[side] = (low[side] - margin).clamp(0.0, projection.size[side]).floor();
            last[side] = (high[side] + margin + V::splat(1.0)).clamp(0.0, projection.size[side]).floor();
        }
        Self {
            edges,
            across,
            plane: [a.stored(), b.stored(), (low[3] - slack).stored()],
            thickness: (high[3] - low[3] + slack + slack).stored(),
            farthest: low[2].stored(),
            rects: Rects::new(first, last, high[2]),
        }
    }
}

impl MeshPainter {
    #[inline(always)]
    pub fn draw<V: F32x8>(&mut self, faces: &Faces, projection: &Projection, buffer: &mut DepthBuffer) {
        outlined!(V, self.front.collect::<V>(faces, projection, buffer));
        self.layers.resize(buffer.tiles.len() * 8, EMPTY);
        self.reached.resize(buffer.strip_count, (usize::MAX, 0));
        outlined!(V, {
            for first in (0..self.front.len).step_by(8) {
                let setup = Setup::new(self.front.load::<V>(first), projection);
                for lane in lanes(first_lanes(self.front.len - first)) {
                    let rect = setup.rects.get(lane);
                    if rect.left < rect.right && rect.top < rect.bottom {
                        let rect = Rect { right: rect.right - 1, bottom: rect.bottom - 1, ..rect };
                        self.face::<V>(&setup, lane, &rect, projection, buffer);
                    }
                }
            }
        });
        outlined!(V, self.resolve::<V>(projection, buffer));
    }

    #[inline(always)]
    fn face<V: F32x8>(
        &mut self,
        setup: &Setup,
        lane: usize,
        rect: &Rect,
        projection: &Projection,
        buffer: &mut DepthBuffer,
    ) {
        let (zero, one) = (V::splat(0.0), V::splat(1.0));
        let radius = V::splat(0.5 + 2.0 * projection.margin);
        let keep = V::splat(1.0 - projection.depth_margin);
        let mut shelter = [zero; 4];
        for (shelter, across) in shelter.iter_mut().zip(&setup.across) {
            let number = across[lane] as usize;
            *shelter = V::splat(self.front.shelter[number / 8].0[number % 8]);
        }
        for strip in rect.strips() {
            if buffer.strip_hides::<V>(strip, rect) {
                continue;
            }
            let rows = V::count_from(strip * 8);
            let in_rect = V::splat(rect.top as i32 as f32).le(rows) & rows.le(V::splat(rect.bottom as i32 as f32));
            let mut edges = [[zero; 2]; 4];
            for (edge, [a, b, c]) in edges.iter_mut().zip(&setup.edges) {
                *edge = [V::splat(a.0[lane]), rows.mul_add(V::splat(b.0[lane]), V::splat(c.0[lane]))];
            }
            edges[0][1] = in_rect.select(edges[0][1], V::splat(-HUGE));
            let (mut left, mut right) = (rect.left, rect.right);
            if right - left > 12 {
                let (mut low, mut high) = (V::splat(left as i32 as f32), V::splat(right as i32 as f32));
                for [slope, value] in edges {
                    let limit = (value + radius).neg() / (slope.abs().max(V::splat(1e-7)));
                    let rising = zero.le(slope);
                    low = low.max(rising.select(limit, zero));
                    high = high.min(rising.select(V::splat(HUGE), limit.neg()));
                }
                let used = low.le(high);
                if used.bits() == 0 {
                    continue;
                }
                left = used.select(low, V::splat(HUGE)).min_lane() as u32 as usize;
                right = -(high & used).neg().min_lane() as u32 as usize;
            }
            let reached = &mut self.reached[strip];
            *reached = (reached.0.min(left), reached.1.max(right + 1));

            let [a, b, c] = &setup.plane;
            let plane = [V::splat(a.0[lane]), rows.mul_add(V::splat(b.0[lane]), V::splat(c.0[lane]))];
            let (thickness, farthest) = (V::splat(setup.thickness.0[lane]), V::splat(setup.farthest.0[lane]));
            let nearest = V::splat(rect.nearest);
            let start = strip * buffer.tiles_across * 8;
            let columns = &mut buffer.tiles.as_flattened_mut()[start + left..start + right + 1];
            let mut x = V::splat(left as i32 as f32);
            for (column, layer) in columns.iter_mut().zip(&mut self.layers[start + left..start + right + 1]) {
                let [e0, e1, e2, e3] = [
                    x.mul_add(edges[0][0], edges[0][1]),
                    x.mul_add(edges[1][0], edges[1][1]),
                    x.mul_add(edges[2][0], edges[2][1]),
                    x.mul_add(edges[3][0], edges[3][1]),
                ];
                let inside = e0.min(e1).min(e2.min(e3));
                let outline = (e0 + shelter[0]).min(e1 + shelter[1]).min((e2 + shelter[2]).min(e3 + shelter[3]));
                let low = x.mul_add(plane[0], plane[1]);
                let (low, high) = (low.max(farthest), (low + thickness).min(nearest));
                let depth = V::load(column);
                let counts = radius.neg().le(inside) & depth.le(high);
                *column = depth.max((low * keep) & radius.le(inside)).stored();
                let far = V::load(&layer.farthest);
                layer.farthest = counts.select(far.min(low & radius.le(outline)), far).stored();
                let ins = V::load(&layer.inside);
                layer.inside = counts.select(ins.max(inside), ins).stored();
                x = x + one;
            }
        }
    }

    #[inline(always)]
    fn resolve<V: F32x8>(&mut self, projection: &Projection, buffer: &mut DepthBuffer) {
        let (keep, least) = (V::splat(1.0 - projection.depth_margin), V::splat(-projection.margin));
        for (strip, reached) in self.reached.iter_mut().enumerate() {
            let (left, end) = std::mem::replace(reached, (usize::MAX, 0));
            for tile in left / 8..end.div_ceil(8) {
                let (index, mut farthest) = (strip * buffer.tiles_across + tile, V::splat(HUGE));
                for (column, layer) in buffer.tiles[index].iter_mut().zip(&mut self.layers[index * 8..index * 8 + 8]) {
                    let covered = least.le(V::load(&layer.inside));
                    let nearness = ((V::load(&layer.farthest) * keep) & covered).max(V::load(column));
                    (*column, *layer) = (nearness.stored(), EMPTY);
                    farthest = farthest.min(nearness);
                }
                buffer.farthest[index] = farthest.min_lane();
            }
        }
    }
}
