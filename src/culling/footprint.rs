//! The rectangle of pixels that a box can touch, and the nearest that it comes.

use super::aabb::Boxes;
use super::frustum::ROUNDING;
use super::simd::{F32x8, Floats};
use super::view::{FLAT_NEAR, Projection};

/// Greater than any real nearness or pixel coordinate, and safe to add to and to multiply by a pixel count.
pub(super) const HUGE: f32 = 1e30;

/// The footprints of eight boxes. One that reaches behind the camera has the whole screen.
pub(super) struct Footprints<V> {
    /// The first and the last column and row, on the screen.
    pub first: [V; 2],
    pub last: [V; 2],
    /// Not negative, and no less than the nearness of any point of the box.
    pub nearest: V,
    /// The least Z of the box.
    pub least_z: V,
    /// Where the box's centre is, and how near.
    pub centre: [V; 2],
    pub centre_nearness: V,
    /// The mask of the rectangles that were on the screen before they were clamped to it.
    pub on_screen: V,
}

impl<V: F32x8> Footprints<V> {
    /// Projects only the centre, and bounds how far from it the rest can land. That takes a third of the
    /// work of projecting the corners, and is as tight for a box that is small for its distance.
    #[inline(always)]
    pub fn new(boxes: &Boxes<V>, projection: &Projection) -> Self {
        let (zero, half, one) = (V::splat(0.0), V::splat(0.5), V::splat(1.0));
        let Boxes { min, max } = boxes.relative_to(projection.origin);
        let (mut middle, mut extent) = ([zero; 3], [zero; 3]);
        for axis in 0..3 {
            middle[axis] = (min[axis] + max[axis]) * half;
            // The box grows by what rounding can take from it.
            let exact = (max[axis] - min[axis]) * V::splat(0.5 + ROUNDING as f32);
            extent[axis] = middle[axis].abs().mul_add(V::splat(ROUNDING as f32), exact);
        }
        let Projection { rows, offsets, .. } = projection;
        let z = V::dot(rows[2], middle, V::splat(offsets[2]));
        let least_z = z - V::dot([rows[2][0].abs(), rows[2][1].abs(), rows[2][2].abs()], extent, zero);

        let perspective = projection.lens.perspective;
        let (bounded, nearest, centre_nearness, centre_scale, spread_scale) = if perspective {
            let (nearest, centre) = (one / least_z, one / z);
            (V::splat(1.0 / HUGE).lt(least_z), nearest, centre, centre, nearest)
        } else {
            (least_z.abs().lt(V::splat(HUGE)), V::splat(FLAT_NEAR) - least_z, V::splat(FLAT_NEAR) - z, one, one)
        };
        let nearest = bounded.select(nearest.max(zero) * V::splat(1.0 + projection.depth_margin), V::splat(HUGE));

        let (mut first, mut last, mut centre, mut on_screen) = ([zero; 2], [zero; 2], [zero; 2], zero.le(zero));
        for side in 0..2 {
            let middle = V::dot(rows[side], middle, V::splat(offsets[side])) * centre_scale;
            let lean = if perspective { middle } else { zero };
            let mut spread = zero;
            for axis in 0..3 {
                let slope = lean.mul_add(V::splat(-rows[2][axis]), V::splat(rows[side][axis]));
                spread = slope.abs().mul_add(extent[axis], spread);
            }
            let spread = spread.mul_add(spread_scale, V::splat(4.0 * projection.margin));
            // Overflow, too, gives the whole screen.
            let known = bounded & (spread + middle.abs()).lt(V::splat(HUGE));
            let (low, high) = ((middle - spread) & known, known.select(middle + spread, V::splat(HUGE)));
            let size = projection.size[side];
            on_screen = on_screen & zero.le(high) & low.lt(V::splat(size));
            first[side] = low.clamp(0.0, size - 1.0).floor();
            last[side] = high.clamp(0.0, size - 1.0).floor();
            centre[side] = middle;
        }
        Self { first, last, nearest, least_z, centre, centre_nearness, on_screen }
    }

    #[inline(always)]
    pub fn rects(&self) -> Rects {
        Rects::new(self.first, self.last, self.nearest)
    }
}

/// Eight rectangles in memory, to be taken one at a time.
pub(super) struct Rects {
    first: [[u32; 8]; 2],
    last: [[u32; 8]; 2],
    nearest: Floats,
}

impl Rects {
    #[inline(always)]
    pub fn new<V: F32x8>(first: [V; 2], last: [V; 2], nearest: V) -> Self {
        Self {
            first: [first[0].to_indices(), first[1].to_indices()],
            last: [last[0].to_indices(), last[1].to_indices()],
            nearest: nearest.stored(),
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Rect {
        let ([left, top], [right, bottom]) = (&self.first, &self.last);
        Rect {
            left: left[lane] as usize,
            top: top[lane] as usize,
            right: right[lane] as usize,
            bottom: bottom[lane] as usize,
            nearest: self.nearest.0[lane],
        }
    }
}

/// Pixels on the screen, the last column and row included, and the nearest that something comes in them.
#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
    pub nearest: f32,
}

impl Rect {
    #[inline(always)]
    pub fn strips(&self) -> std::ops::Range<usize> {
        self.top / 8..self.bottom / 8 + 1
    }
}
