//! Turns the corners of faces on the screen into edge and depth functions.

use crate::culling::footprint::{HUGE, Rect, Rects};
use crate::culling::simd::{F32x8, Floats};
use crate::culling::view::Projection;

/// Eight faces as functions of a pixel's column and row.
pub(super) struct Setup {
    /// How far inside each edge the pixel's centre is, in the norm that makes a pixel's radius 1/2.
    pub edges: [[Floats; 3]; 4],
    /// The number of the face across each edge.
    pub across: [[u32; 8]; 4],
    /// The lowest nearness of the face's plane in the pixel.
    pub plane: [Floats; 3],
    /// How much higher it can be.
    pub thickness: Floats,
    /// The nearness of the farthest corner.
    pub farthest: Floats,
    /// Each ends one past its last column and row, so that it can be empty.
    rects: Rects,
}

impl Setup {
    #[inline(always)]
    pub fn new<V: F32x8>(corners: [[V; 4]; 4], projection: &Projection) -> Self {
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
            rects: Rects::new(first, last, high[2] * V::splat(nearer(projection))),
        }
    }

    /// The pixels that a face may touch, if any are on the screen.
    #[inline(always)]
    pub fn rect(&self, lane: usize) -> Option<Rect> {
        let rect = self.rects.get(lane);
        (rect.left < rect.right && rect.top < rect.bottom).then(|| Rect {
            right: rect.right - 1,
            bottom: rect.bottom - 1,
            ..rect
        })
    }
}

/// The factor that makes a face's depths overlap its neighbour's, though the two were rounded differently.
#[inline(always)]
pub(super) fn nearer(projection: &Projection) -> f32 {
    1.0 + 2.0 * projection.depth_margin
}
