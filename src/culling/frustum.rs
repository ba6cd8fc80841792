//! The six planes of a view, and the test of boxes against them.

use glam::{DMat4, DVec3, DVec4, Mat4, Vec4};

use super::aabb::Aabb;
use super::simd::{Boxes, CHUNK, F32x8, Floats, Survivors, first_lanes};

/// A bound on the relative error of a short sum of `f32` products.
pub(super) const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// The range of depth after the division by w.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClipDepth {
    /// As in Vulkan, Direct3D and Metal.
    #[default]
    ZeroToOne,
    /// As in OpenGL.
    MinusOneToOne,
}

/// Six planes around what a camera sees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frustum {
    /// Left, right, bottom, top, lowest depth and highest depth. A point `p` is inside a plane when
    /// `plane.dot(p.extend(1.0)) >= 0`, so the default's planes of zeros hold everything.
    pub planes: [Vec4; 6],
}

impl Frustum {
    /// The planes of a view-projection matrix, with unit normals. A plane at infinity is all zeros.
    pub fn from_view_projection(view_projection: Mat4, clip_depth: ClipDepth) -> Self {
        let matrix = view_projection.as_dmat4();
        // The far plane is the small difference of two rows, so it gets the benefit of their rounding.
        let doubt = (matrix.row(3) + DVec4::W * matrix.w_axis.w.abs() * 2.0) * f64::from(f32::EPSILON);
        let unit = |plane: DVec4| match plane.truncate().length() {
            0.0 => Vec4::ZERO,
            _ => ((plane + doubt) / (plane + doubt).truncate().length()).as_vec4(),
        };
        let planes = clip_planes(&matrix, clip_depth).map(unit);
        Self { planes: planes.map(|plane| if plane.is_finite() { plane } else { Vec4::ZERO }) }
    }

    /// Whether no plane has the whole box outside it. That is so for any box that is not valid.
    pub fn intersects(&self, aabb: &Aabb) -> bool {
        let [min, max] = [aabb.min, aabb.max].map(|corner| DVec3::from(corner.map(f64::from)));
        let outside = |plane: &Vec4| {
            let normal = plane.truncate().as_dvec3();
            let (terms, offset) = ((normal * min).max(normal * max), f64::from(plane.w));
            terms.element_sum() + offset < -ROUNDING * (terms.abs().element_sum() + offset.abs())
        };
        !(aabb.is_valid() && self.planes.iter().any(outside))
    }
}

pub(super) fn clip_planes(matrix: &DMat4, clip_depth: ClipDepth) -> [DVec4; 6] {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
    [w + x, w - x, w + y, w - y, if clip_depth == ClipDepth::ZeroToOne { z } else { w + z }, w - z]
}

/// Planes laid out for the box test, with one plane in each of the first six lanes.
#[derive(Clone, Copy, Default)]
pub(super) struct Planes {
    normal: [Floats; 3],
    /// The mask of the normals' positive parts, which meet a box's `max`. The others meet its `min`.
    positive: [Floats; 3],
    offset: Floats,
}

impl Planes {
    /// The planes must already allow for the rounding of this test.
    pub fn new(planes: impl IntoIterator<Item = DVec4>) -> Self {
        let mut this = Self::default();
        for (lane, plane) in planes.into_iter().map(|plane| plane.as_vec4()).enumerate() {
            for axis in 0..3 {
                this.normal[axis].0[lane] = plane[axis];
                this.positive[axis].0[lane] = f32::from_bits(if plane[axis] > 0.0 { u32::MAX } else { 0 });
            }
            this.offset.0[lane] = plane.w;
        }
        this
    }

    /// The mask of the boxes that are wholly outside one of `planes`.
    #[inline(always)]
    pub fn outside<V: F32x8>(&self, boxes: &Boxes<V>, planes: std::ops::Range<usize>) -> V {
        let mut outside = V::splat(0.0);
        for plane in planes {
            let mut distance = V::splat(self.offset.0[plane]);
            for axis in 0..3 {
                let corner = V::splat(self.positive[axis].0[plane]).select(boxes.max[axis], boxes.min[axis]);
                distance = corner.mul_add(V::splat(self.normal[axis].0[plane]), distance);
            }
            outside = outside | distance.lt(V::splat(0.0));
        }
        outside
    }

    /// Whether one box is valid and outside. It rounds exactly as [`Self::outside`] does.
    #[inline(always)]
    pub fn rejects<V: F32x8>(&self, aabb: &Aabb) -> bool {
        let mut distance = V::load(&self.offset);
        for axis in 0..3 {
            let corner = V::load(&self.positive[axis]).select(V::splat(aabb.max[axis]), V::splat(aabb.min[axis]));
            distance = corner.mul_add(V::load(&self.normal[axis]), distance);
        }
        distance.lt(V::splat(0.0)).bits() != 0 && aabb.is_valid()
    }

    /// Lists the boxes that are invalid or reach between the left and right planes. In a wide world
    /// these two reject most of what the six do, so the other four see far fewer boxes.
    #[inline(always)]
    pub fn sift_sideways<V: F32x8>(self, boxes: &[Aabb], survivors: &mut Survivors) {
        let (mut kept, (groups, rest)) = ([0; CHUNK / 8], boxes.as_chunks());
        for (kept, eight) in kept.iter_mut().zip(groups) {
            V::prefetch_after(eight);
            *kept = self.keeps(&V::load_boxes(eight));
        }
        if !rest.is_empty() {
            kept[groups.len()] = self.keeps(&Boxes::<V>::load(rest)) & first_lanes(rest.len());
        }
        let mut survivors = survivors.refill();
        for (group, kept) in kept[..boxes.len().div_ceil(8)].iter().enumerate() {
            survivors.push_lanes(group * 8, *kept);
        }
    }

    #[inline(always)]
    fn keeps<V: F32x8>(&self, boxes: &Boxes<V>) -> u8 {
        !(self.outside(boxes, 0..2) & boxes.valid()).bits()
    }
}
