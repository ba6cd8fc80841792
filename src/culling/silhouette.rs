//! A box on the screen: one convex outline of at most six edges, and up to three front planes.
//!
//! Both come straight from the box's slabs as linear functions of the pixel, so nothing is clipped
//! and a box may reach behind the camera. An occluder keeps the pixels that are wholly inside, at
//! their farthest. A queried box takes every pixel that it touches, at its nearest.

use super::footprint::HUGE;
use super::simd::{Boxes, F32x8, Floats};
use super::view::{FLAT_NEAR, Projection};

/// Boxes are cut off this far from the camera, so that products stay finite.
pub(super) const REACH: f32 = 1e15;

/// `a * x + b * y + c`.
pub(super) type Linear<V> = [V; 3];

/// An edge as limits on x in row y: `slope * y + offset`. Only one of the two limits anything.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    slope: Floats,
    left_offset: Floats,
    right_offset: Floats,
}

/// The silhouettes of eight boxes, as functions of a pixel's column and row.
pub(super) struct Silhouettes {
    pub edges: [Edge; 6],
    /// The nearness of the box is the least of these.
    pub planes: [Linear<Floats>; 3],
    /// The lanes that have a front face, which a box around the camera lacks.
    pub facing: u8,
}

/// An axis along which the camera is within the box has no front face, and its plane is out of the way.
#[inline(always)]
pub(super) fn is_in_use(plane: &Linear<Floats>, lane: usize) -> bool {
    plane[2].0[lane] < 0.5 * HUGE
}

#[inline(always)]
pub(super) fn scaled<V: F32x8>(function: [f32; 3], factor: V) -> Linear<V> {
    [V::splat(function[0]) * factor, V::splat(function[1]) * factor, V::splat(function[2]) * factor]
}

/// `a * a_factor - b * b_factor`, or a function that is positive everywhere outside `mask`.
#[inline(always)]
fn difference<V: F32x8>(a: [f32; 3], a_factor: V, b: [f32; 3], b_factor: V, mask: V) -> Linear<V> {
    let (a, b) = (scaled(a, a_factor), scaled(b, b_factor));
    [(a[0] - b[0]) & mask, (a[1] - b[1]) & mask, mask.select(a[2] - b[2], V::splat(1.0))]
}

/// Takes a function of a point to its highest value within `grow` of a pixel's centre, or its lowest if that is negative.
#[inline(always)]
pub(super) fn over_pixel<V: F32x8>([a, b, c]: Linear<V>, grow: f32) -> Linear<V> {
    [a, b, (a.abs() + b.abs()).mul_add(V::splat(grow), (a + b).mul_add(V::splat(0.5), c))]
}

impl Edge {
    /// The pixels where `function >= 0`.
    #[inline(always)]
    pub fn new<V: F32x8>([a, b, c]: Linear<V>) -> Self {
        // A level edge is tilted by far less than the margin, so that it also limits x.
        let least = (b.abs() * V::splat(1e-7)).max(c.abs() * V::splat(1e-15)).max(V::splat(1e-36));
        let limits_left = V::splat(0.0).le(a);
        let scale = limits_left.select(V::splat(-1.0), V::splat(1.0)) / a.abs().max(least);
        Self {
            slope: (b * scale).stored(),
            left_offset: limits_left.select(c * scale, V::splat(-HUGE)).stored(),
            right_offset: limits_left.select(V::splat(HUGE), c * scale).stored(),
        }
    }

    /// The least and the greatest x in each of eight rows.
    #[inline(always)]
    pub fn limits<V: F32x8>(&self, lane: usize, rows: V) -> [V; 2] {
        let slope = V::splat(self.slope.0[lane]);
        [
            rows.mul_add(slope, V::splat(self.left_offset.0[lane])),
            rows.mul_add(slope, V::splat(self.right_offset.0[lane])),
        ]
    }
}

/// The edges and front planes of boxes around a camera at the origin, and the mask of those with a front.
#[inline(always)]
fn in_perspective<V: F32x8>(boxes: &Boxes<V>, rays: &[[f32; 3]; 3]) -> ([Linear<V>; 6], [Linear<V>; 3], V) {
    let (Boxes { min, max }, zero) = (boxes, V::splat(0.0));
    let (mut edges, mut planes) = ([[zero; 3]; 6], [[zero; 3]; 3]);
    let (mut ahead, mut behind, mut entry) = ([zero; 3], [zero; 3], [zero; 3]);
    for a in 0..3 {
        (ahead[a], behind[a]) = (zero.lt(min[a]), max[a].lt(zero));
        entry[a] = ahead[a].select(min[a].max(V::splat(1e-12)), max[a].min(V::splat(-1e-12)));
        let (enters, plane) = (ahead[a] | behind[a], scaled(rays[a], V::splat(1.0) / entry[a]));
        planes[a] = [plane[0] & enters, plane[1] & enters, enters.select(plane[2], V::splat(HUGE))];
    }
    // Seen along an axis the box is a rectangle, and the two tangents to it are that axis's edges.
    for (a, b) in [(0, 1), (1, 0), (1, 2), (2, 1), (2, 0), (0, 2)] {
        let corner_a = ahead[b].select(max[a], behind[b].select(min[a], entry[a]));
        let corner_b = ahead[a].select(min[b], behind[a].select(max[b], entry[b]));
        let outside = ahead[a] | behind[a] | ahead[b] | behind[b];
        edges[2 * a + usize::from(b == (a + 1) % 3)] = difference(rays[b], corner_a, rays[a], corner_b, outside);
    }
    (edges, planes, ahead[0] | behind[0] | ahead[1] | behind[1] | ahead[2] | behind[2])
}

/// As [`in_perspective`], where the ray of a pixel starts at `rays · (x, y, 0)` and runs along the last column.
#[inline(always)]
fn in_parallel<V: F32x8>(boxes: &Boxes<V>, rays: &[[f32; 3]; 3]) -> ([Linear<V>; 6], [Linear<V>; 3], V) {
    let (Boxes { min, max }, zero) = (boxes, V::splat(0.0));
    let (mut edges, mut planes) = ([[zero; 3]; 6], [[zero; 3]; 3]);
    // A view along an axis is turned by far less than the margin, so that every slab has an entry.
    let length = rays.iter().map(|ray| ray[2].abs()).sum::<f32>();
    let along = rays.map(|ray| (ray[2].abs() / length).max(1e-9).copysign(ray[2]));
    for a in 0..3 {
        let (entry, rate) = (if along[a] > 0.0 { min[a] } else { max[a] }, 1.0 / (along[a] * length));
        let offset = entry.mul_add(V::splat(-rate), V::splat(FLAT_NEAR)).clamp(-HUGE, HUGE);
        planes[a] = [V::splat(rays[a][0] * rate), V::splat(rays[a][1] * rate), offset];
    }
    for (a, b) in [(0, 1), (1, 0), (1, 2), (2, 1), (2, 0), (0, 2)] {
        let corner_a = if along[b] > 0.0 { max[a] } else { min[a] };
        let corner_b = if along[a] > 0.0 { min[b] } else { max[b] };
        edges[2 * a + usize::from(b == (a + 1) % 3)] = [
            V::splat(along[a] * rays[b][0] - along[b] * rays[a][0]),
            V::splat(along[a] * rays[b][1] - along[b] * rays[a][1]),
            corner_a * V::splat(along[b]) - corner_b * V::splat(along[a]),
        ];
    }
    (edges, planes, zero.le(zero))
}

impl Silhouettes {
    #[inline(always)]
    pub fn of_occluders<V: F32x8>(boxes: &Boxes<V>, projection: &Projection) -> Self {
        Self::new(boxes, projection, -1.0)
    }

    /// The boxes must be within [`REACH`].
    #[inline(always)]
    pub fn of_queries<V: F32x8>(boxes: &Boxes<V>, projection: &Projection) -> Self {
        Self::new(boxes, projection, 1.0)
    }

    #[inline(always)]
    fn new<V: F32x8>(boxes: &Boxes<V>, projection: &Projection, outwards: f32) -> Self {
        let mut boxes = boxes.relative_to(projection.origin).relative_to(projection.origin_rest);
        for axis in 0..3 {
            boxes.min[axis] = boxes.min[axis].clamp(-REACH, REACH);
            boxes.max[axis] = boxes.max[axis].clamp(-REACH, REACH);
        }
        let (edges, planes, facing) = match projection.lens.perspective {
            true => in_perspective(&boxes, &projection.rays),
            false => in_parallel(&boxes, &projection.rays),
        };
        let (grow, bias) = (outwards * (0.5 + projection.margin), V::splat(1.0 + outwards * projection.depth_margin));
        let mut this = Self { edges: Default::default(), planes: Default::default(), facing: facing.bits() };
        for (stored, edge) in this.edges.iter_mut().zip(edges) {
            *stored = Edge::new(over_pixel(edge, grow));
        }
        for (stored, plane) in this.planes.iter_mut().zip(planes) {
            let [a, b, c] = over_pixel(plane, grow);
            *stored = [(a * bias).stored(), (b * bias).stored(), (c * bias).stored()];
        }
        this
    }
}
