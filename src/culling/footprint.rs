//! The rectangle of pixels that a box can touch, and the nearest that it comes.

use super::frustum::ROUNDING;
use super::simd::{Boxes, F32x8, Floats};
use super::view::{FLAT_NEAR, Projection};

/// Greater than any real nearness or pixel coordinate, and safe to add to and to multiply by a pixel count.
pub(super) const HUGE: f32 = 1e30;

/// The footprints of eight boxes. One that reaches behind the camera has the whole screen.
pub(super) struct Footprints<V> {
    /// Points in the first and the last column and row, on the screen.
    pub first: [V; 2],
    pub last: [V; 2],
    /// Not negative, and no less than the nearness of any point of the box.
    pub nearest: V,
    /// The least Z of the box.
    pub least_z: V,
    /// The nearness of the box's centre.
    pub centre_nearness: V,
    /// The mask of the rectangles that were on the screen before they were clamped to it.
    pub on_screen: V,
}

/// Eight boxes as centres, from the projection's origin, and half sizes that allow for rounding.
#[derive(Clone, Copy, Default)]
pub(super) struct Centred {
    middle: [Floats; 3],
    extent: [Floats; 3],
}

impl Centred {
    #[inline(always)]
    pub fn new<V: F32x8>(boxes: &Boxes<V>, projection: &Projection) -> Self {
        let (Boxes { min, max }, mut this) = (boxes.relative_to(projection.origin), Self::default());
        for axis in 0..3 {
            let middle = (min[axis] + max[axis]) * V::splat(0.5);
            let extent = (max[axis] - min[axis]) * V::splat(0.5 + ROUNDING as f32);
            this.middle[axis] = middle.stored();
            this.extent[axis] = middle.abs().mul_add(V::splat(ROUNDING as f32), extent).stored();
        }
        this
    }
}

impl<V: F32x8> Footprints<V> {
    #[inline(always)]
    pub fn new(boxes: &Boxes<V>, projection: &Projection) -> Self {
        Self::of_centred(&Centred::new(boxes, projection), projection)
    }

    /// Projects only the centre, and bounds how far from it the rest can land. That takes a third of the
    /// work of projecting the corners, and is as tight for a box that is small for its distance.
    #[inline(always)]
    pub fn of_centred(Centred { middle, extent }: &Centred, projection: &Projection) -> Self {
        let (zero, one) = (V::splat(0.0), V::splat(1.0));
        let middle = [V::load(&middle[0]), V::load(&middle[1]), V::load(&middle[2])];
        let extent = [V::load(&extent[0]), V::load(&extent[1]), V::load(&extent[2])];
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

        let (mut first, mut last, mut on_screen) = ([zero; 2], [zero; 2], zero.le(zero));
        for side in 0..2 {
            let middle = V::dot(rows[side], middle, V::splat(offsets[side])) * centre_scale;
            let lean = if perspective { middle } else { zero };
            let mut spread = zero;
            for axis in 0..3 {
                let slope = lean.mul_add(V::splat(-rows[2][axis]), V::splat(rows[side][axis]));
                spread = slope.abs().mul_add(extent[axis], spread);
            }
            // A mask is a NaN. Like any NaN from an overflow, it is clamped to the screen's edges.
            let spread =
                spread.mul_add(spread_scale, V::splat(4.0 * projection.margin)) | zero.le(zero).without(bounded);
            let (low, high, size) = (middle - spread, middle + spread, projection.size[side]);
            on_screen = on_screen.without(high.lt(zero) | V::splat(size).le(low));
            first[side] = low.clamp(0.0, size - 1.0);
            last[side] = high.min(V::splat(size - 1.0)).max(zero);
        }
        Self { first, last, nearest, least_z, centre_nearness, on_screen }
    }

    #[inline(always)]
    pub fn rects(&self) -> Rects {
        Rects::new(self.first, self.last, self.nearest)
    }
}

/// Eight rectangles in memory, to be taken one at a time.
#[derive(Clone, Copy, Default)]
pub(super) struct Rects {
    first: [[u32; 8]; 2],
    last: [[u32; 8]; 2],
    pub nearest: Floats,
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

    /// The middle column and row of each.
    #[inline(always)]
    pub fn centres(&self) -> [[u32; 8]; 2] {
        let mut centres = self.first;
        for (centre, last) in centres.as_flattened_mut().iter_mut().zip(self.last.as_flattened()) {
            *centre = (*centre + last) / 2;
        }
        centres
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
