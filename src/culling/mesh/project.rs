//! Puts a mesh's faces on the screen, and finds those that look at the camera.

use super::clip::clip_face;
use super::front::{CERTAIN_TURN, FLAT_FAR_Z, FrontFaces};
use super::prepare::{CLUSTER_GROUPS, FIRST_FACE, FaceGroup, Faces, NO_FACE};
use crate::culling::buffer::DepthBuffer;
use crate::culling::footprint::{Footprints, HUGE};
use crate::culling::simd::{Boxes, F32x8, Floats, first_lanes, lanes};
use crate::culling::view::{FLAT_NEAR, Projection};

impl FrontFaces {
    #[inline(always)]
    pub fn collect<V: F32x8>(&mut self, faces: &Faces, projection: &Projection, buffer: &DepthBuffer) {
        self.len = 0;
        // An edge beside a face that is hidden or off the screen is so too, and need not count as outline.
        self.shelter.clear();
        self.shelter.resize(FIRST_FACE / 8 + faces.groups.len(), Floats([HUGE; 8]));
        self.shelter[0].0[NO_FACE as usize] = 0.0;

        let (sides, mirrored) = (projection.side_planes(), projection.lens.matrix.determinant() > 0.0);
        for (batch, clusters) in faces.clusters.chunks(8).enumerate() {
            let bounds = Boxes::<V>::load(clusters);
            let in_view = first_lanes(clusters.len()) & !sides.outside(&bounds, 0..4).bits();
            if in_view == 0 {
                continue;
            }
            let rects = Footprints::new(&bounds, projection).rects();
            for lane in lanes(in_view) {
                if buffer.tiles_hide::<V>(&rects.get(lane)) {
                    continue;
                }
                let first = (batch * 8 + lane) * CLUSTER_GROUPS;
                for index in first..faces.groups.len().min(first + CLUSTER_GROUPS) {
                    self.add_group::<V>(&faces.groups[index], FIRST_FACE / 8 + index, projection, mirrored);
                }
            }
        }
    }

    /// `mirrored` says that front faces run the other way round on the screen.
    #[inline(always)]
    fn add_group<V: F32x8>(&mut self, group: &FaceGroup, number: usize, projection: &Projection, mirrored: bool) {
        let Projection { rows, offsets, origin, size, guard, .. } = projection;
        let (zero, one) = (V::splat(0.0), V::splat(1.0));
        let (corner_order, edge_order) =
            if mirrored { ([0, 3, 2, 1], [3, 2, 1, 0]) } else { ([0, 1, 2, 3], [0, 1, 2, 3]) };
        let (mut corners, mut least_z, mut most_z) = ([[zero; 4]; 4], V::splat(HUGE), V::splat(-HUGE));
        for (index, corner) in corners.iter_mut().enumerate() {
            let [x, y, z] = &group.corners[corner_order[index]];
            let point =
                [V::load(x) - V::splat(origin[0]), V::load(y) - V::splat(origin[1]), V::load(z) - V::splat(origin[2])];
            let (x, y) = (V::dot(rows[0], point, V::splat(offsets[0])), V::dot(rows[1], point, V::splat(offsets[1])));
            let (z, across) = (V::dot(rows[2], point, V::splat(offsets[2])), V::load(&group.across[edge_order[index]]));
            *corner = if projection.lens.perspective {
                let nearness = one / z;
                [x * nearness, y * nearness, nearness, across]
            } else {
                [x, y, V::splat(FLAT_NEAR) - z, across]
            };
            (least_z, most_z) = (least_z.min(z), most_z.max(z));
        }

        let ahead = V::splat(projection.clear_z).lt(least_z);
        let mut in_guard = ahead & most_z.lt(V::splat(if projection.lens.perspective { 1e20 } else { FLAT_FAR_Z }));
        let mut off_screen = zero;
        for side in 0..2 {
            let [a, b, c, d] = [corners[0][side], corners[1][side], corners[2][side], corners[3][side]];
            let (low, high) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
            in_guard = in_guard & V::splat(-guard).lt(low) & high.lt(V::splat(size[side] + guard));
            off_screen = off_screen | high.lt(V::splat(-1.0)) | V::splat(size[side] + 1.0).lt(low);
        }
        let off_screen = (off_screen & ahead) | most_z.lt(zero);

        let front = turns_clockwise(&corners, mirrored) & in_guard;
        self.shelter[number] = (front & V::splat(HUGE)).stored();
        let kept = front.bits() & !off_screen.bits();
        if kept != 0 {
            self.make_room();
            for (row, value) in corners.as_flattened().iter().enumerate() {
                value.compress(kept).store_at(&mut self.rows, row * self.stride + self.len);
            }
            self.len += kept.count_ones() as usize;
        }

        for lane in lanes(!(in_guard | off_screen).bits()) {
            let points = corner_order.map(|corner| group.corners[corner].map(|row| row.0[lane]));
            if clip_face(points, edge_order.map(|edge| group.across[edge].0[lane]), projection, self) {
                self.shelter[number].0[lane] = HUGE;
            }
        }
    }
}

/// The mask of the faces whose corners all turn clockwise, with y down, beyond doubt.
#[inline(always)]
fn turns_clockwise<V: F32x8>(corners: &[[V; 4]; 4], mirrored: bool) -> V {
    let zero = V::splat(0.0);
    let mut sides = [[zero; 2]; 4];
    for (index, side) in sides.iter_mut().enumerate() {
        let (from, to) = (&corners[index], &corners[(index + 1) % 4]);
        *side = [to[0] - from[0], to[1] - from[1]];
    }
    let mut turns = [zero; 4];
    for (index, turn) in turns.iter_mut().enumerate() {
        let (from, to) = (&sides[index], &sides[(index + 1) % 4]);
        let (a, b) = (from[0] * to[1], from[1] * to[0]);
        *turn = (a.abs() + b.abs()).mul_add(V::splat(CERTAIN_TURN), V::splat(1e-12)).lt(a - b);
    }
    // A triangle's empty side is its last, or its first when mirrored. Either way turn 1 is a real one.
    let empty = sides[if mirrored { 0 } else { 3 }];
    let triangle = (empty[0].abs() + empty[1].abs()).le(zero);
    turns[1] & (triangle | (turns[0] & turns[2] & turns[3]))
}
