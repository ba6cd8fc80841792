//! Closes the seams between boxes that touch.
//!
//! Each box keeps only the pixels that it covers alone. Two that abut usually overlap on the screen,
//! by the width of their shared face. Where that face is seen nearly edge-on, or is thin, the pixels
//! along it belong to neither, so a third box is drawn across it, inside the union of the two.

use glam::Vec3;

use super::aabb::Aabb;
use super::simd::{F32x8, Floats, lanes};
use super::view::Projection;

/// How many of the nearest boxes are matched with each other.
const CAPACITY: usize = 256;
/// Boxes that all overlap could otherwise ask for a bridge for each pair.
const MOST_BRIDGES: usize = 4 * CAPACITY;
/// A shared face narrower than this, in pixels, leaves a seam.
const SEAM_WIDTH: f32 = 1.5;
/// How far a bridge reaches to each side, in pixels.
const BRIDGE_REACH: f32 = 3.0;

#[derive(Clone, Copy)]
struct Group {
    min: [Floats; 3],
    max: [Floats; 3],
}

#[derive(Default)]
pub(super) struct Bridges {
    groups: Vec<Group>,
    count: usize,
    made: usize,
    /// Pixels for each unit of length, at distance 1 in perspective.
    scale: f32,
    /// Bridges that are yet to be drawn.
    pub pending: Vec<Aabb>,
}

impl Bridges {
    pub fn restart(&mut self, projection: &Projection) {
        self.groups.clear();
        self.groups.reserve(CAPACITY / 8);
        self.pending.reserve(MOST_BRIDGES);
        (self.count, self.made) = (0, 0);
        let [x, y, z] = projection.rows.map(Vec3::from);
        let scale = |row: Vec3| {
            if projection.lens.perspective { row.reject_from(z).length() / z.length() } else { row.length() }
        };
        self.scale = scale(x).min(scale(y));
    }

    /// Notes a box that was drawn, and bridges it to those before it.
    #[inline(always)]
    pub fn add<V: F32x8>(&mut self, aabb: &Aabb, projection: &Projection) {
        if self.count == CAPACITY {
            return;
        }
        let zero = V::splat(0.0);
        for index in 0..self.groups.len() {
            let group = &self.groups[index];
            let (mut low, mut size) = ([zero; 3], [zero; 3]);
            for axis in 0..3 {
                low[axis] = V::load(&group.min[axis]).max(V::splat(aabb.min[axis]));
                size[axis] = V::load(&group.max[axis]).min(V::splat(aabb.max[axis])) - low[axis];
            }
            let thinnest = size[0].min(size[1]).min(size[2]);
            let narrow_side = size[0].min(size[1]).max(size[0].max(size[1]).min(size[2]));
            let touching = (zero.le(thinnest) & zero.lt(narrow_side)).bits();
            if touching == 0 {
                continue;
            }

            // `sight` runs to the shared face, and its length is the size of a pixel there times the scale.
            let mut sight = [zero; 3];
            for axis in 0..3 {
                sight[axis] = match projection.lens.perspective {
                    true => size[axis].mul_add(V::splat(0.5), low[axis]) - V::splat(projection.origin[axis]),
                    false => V::splat(Vec3::from(projection.rays.map(|ray| ray[2])).normalize()[axis]),
                };
            }
            let head_on = size[0].le(thinnest).select(sight[0], size[1].le(thinnest).select(sight[1], sight[2]));
            let length_squared = sight[0] * sight[0] + sight[1] * sight[1] + sight[2] * sight[2];
            let width = head_on.abs() * narrow_side * V::splat(self.scale);
            let seams = touching & width.lt(length_squared * V::splat(SEAM_WIDTH)).bits();
            for lane in lanes(seams) {
                let group = &self.groups[index];
                let other = Aabb::new(group.min.map(|row| row.0[lane]), group.max.map(|row| row.0[lane]));
                self.bridge(aabb, &other, projection);
            }
        }

        if self.count.is_multiple_of(8) {
            self.groups.push(Group { min: [Floats([f32::MAX; 8]); 3], max: [Floats([f32::MIN; 8]); 3] });
        }
        let group = &mut self.groups[self.count / 8];
        for axis in 0..3 {
            group.min[axis].0[self.count % 8] = aabb.min[axis];
            group.max[axis].0[self.count % 8] = aabb.max[axis];
        }
        self.count += 1;
    }

    #[inline(always)]
    fn bridge(&mut self, a: &Aabb, b: &Aabb, projection: &Projection) {
        let (mut min, mut max) = (Vec3::from(a.min).max(b.min.into()), Vec3::from(a.max).min(b.max.into()));
        let (axis, eye) = ((max - min).min_position(), Vec3::from(projection.origin));
        let distance = if projection.lens.perspective { (max - eye).max(eye - min).length() } else { 1.0 };
        let reach = BRIDGE_REACH * distance / self.scale;
        min[axis] = (min[axis] - reach).max(a.min[axis].min(b.min[axis]));
        max[axis] = (max[axis] + reach).min(a.max[axis].max(b.max[axis]));
        if self.made < MOST_BRIDGES && a.touches(b) {
            self.made += 1;
            self.pending.push(Aabb::new(min, max));
        }
    }
}
