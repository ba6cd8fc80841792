//! The slow way onto the screen, in `f64`, for a face that crosses the near plane or reaches far outside.

use glam::{DVec3, DVec4, Vec3};

use super::front::{CERTAIN_TURN, FLAT_FAR_Z, FrontFaces};
use super::prepare::{INSIDE, NO_FACE};
use crate::culling::view::{FLAT_NEAR, Projection};

/// Each of six planes adds at most one corner to a triangle; the rest is room for rounding.
const MOST_CORNERS: usize = 12;

#[derive(Clone, Copy, Default)]
struct Corner {
    at: DVec3,
    /// The number across the edge to the next corner.
    across: f32,
}

#[derive(Clone, Copy, Default)]
struct Polygon {
    corners: [Corner; MOST_CORNERS],
    len: usize,
}

impl Polygon {
    fn push(&mut self, at: DVec3, across: f32) {
        if let Some(corner) = self.corners.get_mut(self.len) {
            *corner = Corner { at, across };
            self.len += 1;
        }
    }

    /// Keeps the side where the plane is positive. The cut is outline.
    fn clip(&mut self, plane: DVec4) {
        let distance = |corner: &Corner| plane.truncate().dot(corner.at) + plane.w;
        if self.corners[..self.len].iter().all(|corner| distance(corner) >= 0.0) {
            return;
        }
        let whole = *self;
        self.len = 0;
        for (index, from) in whole.corners[..whole.len].iter().enumerate() {
            let to = &whole.corners[if index + 1 == whole.len { 0 } else { index + 1 }];
            let (start, end) = (distance(from), distance(to));
            if start >= 0.0 {
                self.push(from.at, if start == 0.0 && end < 0.0 { NO_FACE as f32 } else { from.across });
            }
            if start * end < 0.0 {
                self.push(
                    from.at.lerp(to.at, start / (start - end)),
                    if start > 0.0 { NO_FACE as f32 } else { from.across },
                );
            }
        }
    }
}

/// The near plane, a far one, and four a little outside the screen, as functions of (X, Y, Z, 1).
fn planes(projection: &Projection) -> [DVec4; 6] {
    let [right, bottom] = projection.size.map(|side| f64::from(side) + 2.0);
    let margin = f64::from(projection.depth_margin);
    let (w, near, far) = match projection.lens.perspective {
        true => (DVec4::Z, projection.near.extend(-1.0 - margin), DVec4::ZERO),
        false => (DVec4::W, DVec4::Z - DVec4::W * margin, DVec4::W * f64::from(FLAT_FAR_Z) - DVec4::Z),
    };
    [w * 2.0 + DVec4::X, w * right - DVec4::X, w * 2.0 + DVec4::Y, w * bottom - DVec4::Y, near, far]
}

/// Adds the visible pieces of a face, and says whether it looks at the camera. If not, it adds none.
pub(super) fn clip_face(
    points: [[f32; 3]; 4],
    across: [f32; 4],
    projection: &Projection,
    faces: &mut FrontFaces,
) -> bool {
    let lens = &projection.lens;
    let at = points.map(|point| lens.matrix * (Vec3::from(point).as_dvec3() - lens.origin));
    let planes = planes(projection);
    if planes.iter().any(|plane| at.iter().all(|at| plane.dot(at.extend(1.0)) < 0.0)) {
        return false;
    }

    // The quad was made of these two triangles, so they are flat where it may not be.
    let (first_empty, last_empty) = (points[0] == points[1], points[0] == points[3]);
    let halves = [
        (first_empty, [0, 1, 2], [across[0], across[1], if last_empty { across[2] } else { INSIDE as f32 }]),
        (last_empty, [0, 2, 3], [if first_empty { across[1] } else { INSIDE as f32 }, across[2], across[3]]),
    ];
    let before = faces.len;
    for (_, corners, across) in halves.into_iter().filter(|(empty, ..)| !empty) {
        let mut polygon = Polygon::default();
        (0..3).for_each(|index| polygon.push(at[corners[index]], across[index]));
        planes.iter().for_each(|plane| polygon.clip(*plane));
        if !add_fan(&polygon, lens.perspective, faces) {
            faces.len = before;
            return false;
        }
    }
    true
}

fn add_fan(polygon: &Polygon, perspective: bool, faces: &mut FrontFaces) -> bool {
    let on_screen = |index: usize, inside: bool| {
        let Corner { at, across } = polygon.corners[index];
        let at = if perspective { at.with_z(1.0) / at.z } else { at.with_z(f64::from(FLAT_NEAR) - at.z) };
        at.as_vec3().extend(if inside { INSIDE as f32 } else { across }).to_array()
    };
    let turns = |a: [f32; 4], b: [f32; 4], c: [f32; 4]| {
        let (one, other) = ((b[0] - a[0]) * (c[1] - b[1]), (b[1] - a[1]) * (c[0] - b[0]));
        one - other > (one.abs() + other.abs()) * CERTAIN_TURN + 1e-12 && b[2] > 0.0
    };
    for second in (1..polygon.len.saturating_sub(1)).step_by(2) {
        let [a, b, c] = [on_screen(0, second > 1), on_screen(second, false), on_screen(second + 1, false)];
        let quad = second + 2 < polygon.len;
        let d = if quad { on_screen(second + 2, second + 3 < polygon.len) } else { on_screen(0, true) };
        if !(turns(a, b, c) && (!quad || turns(b, c, d) && turns(c, d, a) && turns(d, a, b))) {
            return false;
        }
        faces.push([a, b, c, d]);
    }
    true
}
