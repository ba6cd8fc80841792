//! What the culler makes of a view-projection matrix.
//!
//! Depth is kept as *nearness*, which grows towards the camera, is positive throughout the view, and
//! is linear in screen space on any plane: `1 / w` in perspective, and from 2 at the near plane to 1
//! at the far one in an orthographic view. An empty pixel holds 0.
//!
//! Everything here is worked out in `f64` and relative to the camera, so that the `f32` kernels stay
//! exact to a small fraction of a pixel however far the camera is from the world's origin.

use glam::{DMat3, DMat4, DVec3, DVec4, Mat4, Vec3};

use super::frustum::{Planes, ROUNDING, clip_planes};
use super::{Aabb, ClipDepth, Error, Frustum, Result, Settings};

/// The nearness of an orthographic view's near plane.
pub(super) const FLAT_NEAR: f32 = 2.0;

/// A frame's camera, whatever the buffer's size.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub position: Vec3,
    pub planes: Planes,
    matrix: DMat4,
    /// The projection onto a buffer of one pixel.
    unit: Lens,
    near_plane: DVec4,
    /// The clip depths of the near and the far plane.
    depth_range: [f64; 2],
}

/// Takes `point - origin` to (X, Y, Z). In perspective the pixel is (X, Y) / Z, and otherwise (X, Y).
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub matrix: DMat3,
    pub origin: DVec3,
    pub perspective: bool,
}

impl View {
    pub fn new(view_projection: Mat4, position: Vec3, frustum: &Frustum, settings: &Settings) -> Result<Self> {
        let finite = |holds: bool, name| if holds { Ok(()) } else { Err(Error::NotFinite(name)) };
        finite(view_projection.is_finite(), "view_projection")?;
        finite(position.is_finite(), "camera_position")?;
        finite(frustum.planes.iter().all(|plane| plane.is_finite()), "the frustum's planes")?;

        let matrix = view_projection.as_dmat4();
        let [left, _, _, top, low, high] = clip_planes(&matrix, settings.clip_depth);
        let perspective = matrix.row(3).truncate() != DVec3::ZERO;
        let (unit, reversed) = if perspective {
            let unit = Lens::from_rows([left / 2.0, top / 2.0, matrix.row(3)], true);
            (unit, high.dot(unit.origin.extend(1.0)) < 0.0)
        } else {
            let (w, range) = (matrix.w_axis.w, low.w + high.w);
            let reversed = settings.reversed_depth || high.dot(position.as_dvec3().extend(1.0)) < 0.01 * range;
            let depth = if reversed { high } else { low } / range;
            (Lens::from_rows([left / (2.0 * w), top / (2.0 * w), depth], false), reversed)
        };
        if !unit.origin.is_finite() || matrix.determinant() == 0.0 || !(perspective || matrix.w_axis.w > 0.0) {
            return Err(Error::SingularView);
        }

        let lowest = if settings.clip_depth == ClipDepth::ZeroToOne { 0.0 } else { -1.0 };
        let (near_plane, depth_range) = if reversed { (high, [1.0, lowest]) } else { (low, [lowest, 1.0]) };
        let planes = unit.widen(frustum.planes.map(|plane| plane.as_dvec4()));
        Ok(Self { position, planes, matrix, unit, near_plane, depth_range })
    }

    /// The projection onto a buffer, unless `f32` cannot place a point there to a fraction of a pixel.
    pub fn project(&self, width: usize, height: usize) -> Option<Projection> {
        let size = DVec3::new(width as f64, height as f64, 1.0);
        let lens = Lens { matrix: DMat3::from_diagonal(size) * self.unit.matrix, ..self.unit };
        let near = match lens.perspective {
            true => lens.on_screen(self.near_plane) / -self.near_plane.dot(lens.origin.extend(1.0)),
            false => DVec3::Z * f64::from(FLAT_NEAR),
        };
        Projection::new(lens, [size.x, size.y], near)
    }

    pub fn far_depth(&self) -> f32 {
        self.depth_range[1] as f32
    }

    /// The function from a pixel's column, row and nearness to its clip depth.
    pub fn to_clip_depth(self, projection: &Projection) -> impl Fn(usize, usize, f32) -> f32 + use<> {
        let ([near, far], lens, row) = (self.depth_range, projection.lens, self.matrix.row(2));
        let (plane, slope) = match lens.perspective {
            true => (lens.on_screen(row), row.dot(lens.origin.extend(1.0))),
            false => (DVec3::Z * (near + (far - near) * f64::from(FLAT_NEAR)), near - far),
        };
        move |x, y, nearness| {
            let depth = plane.dot(DVec3::new(x as f64 + 0.5, y as f64 + 0.5, 1.0)) + slope * f64::from(nearness);
            (if nearness > 0.0 { depth.clamp(near.min(far), near.max(far)) } else { far }) as f32
        }
    }
}

impl Lens {
    fn from_rows(rows: [DVec4; 3], perspective: bool) -> Self {
        let matrix = DMat3::from_cols_array_2d(&rows.map(|row| row.truncate().to_array())).transpose();
        Self { matrix, origin: -(inverse(matrix) * DVec3::from(rows.map(|row| row.w))), perspective }
    }

    /// A plane's normal as a function of (X, Y, Z).
    fn on_screen(&self, plane: DVec4) -> DVec3 {
        inverse(self.matrix).transpose() * plane.truncate()
    }

    /// The plane `function · (X, Y, Z) + offset`.
    fn plane(&self, function: DVec3, offset: f64) -> DVec4 {
        let normal = self.matrix.transpose() * function;
        normal.extend(offset - normal.dot(self.origin))
    }

    /// For each axis, how far from the origin a point over `corners` can be, as a multiple of its Z in perspective.
    fn reach(&self, corners: [DVec3; 4]) -> DVec3 {
        let rays = inverse(self.matrix);
        let depth = if self.perspective { DVec3::ZERO } else { rays.z_axis.abs() * 2.0 };
        corners.into_iter().fold(DVec3::ZERO, |reach, corner| reach.max((rays * corner).abs())) + depth
    }

    /// Moves planes outwards by more than the `f32` box test can be wrong for a point in this lens's view.
    fn widen<const N: usize>(&self, planes: [DVec4; N]) -> Planes {
        let reach = self.reach(corners([0.0; 2], [1.0; 2]));
        let depth = if self.perspective { self.plane(DVec3::Z, 0.0) } else { DVec4::W };
        Planes::new(planes.map(|plane| {
            let normal = plane.truncate().abs();
            let fixed = normal.dot(self.origin.abs()) + plane.w.abs();
            plane + (depth * normal.dot(reach) + DVec4::W * fixed) * ROUNDING
        }))
    }
}

/// Not finite for a singular matrix.
fn inverse(matrix: DMat3) -> DMat3 {
    matrix.try_inverse().unwrap_or(DMat3::NAN)
}

fn corners([x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) -> [DVec3; 4] {
    [(x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(|(x, y)| DVec3::new(x, y, 1.0))
}

/// A lens onto the buffer in the form that the kernels use, with bounds on their rounding.
/// Pixel (0, 0) is at the top left, and covers the square from there to (1, 1).
#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub lens: Lens,
    pub size: [f32; 2],
    /// The lens's origin, rounded, and what the rounding left over.
    pub origin: [f32; 3],
    pub origin_rest: [f32; 3],
    /// X, Y and Z are `rows[i] · (point - origin) + offsets[i]`.
    pub rows: [[f32; 3]; 3],
    pub offsets: [f32; 3],
    /// The inverse: axis `i` of a point, from the lens's origin, is `rays[i] · (X, Y, Z)`.
    pub rays: [[f32; 3]; 3],
    /// The near plane's nearness at a pixel is `near · (x, y, 1)`.
    pub near: DVec3,
    /// A point on the screen with a greater Z is past the near plane.
    pub clear_z: f32,
    /// How many pixels outside the screen a point may be for the two margins to hold.
    pub guard: f32,
    /// More than a projected point can be off, in pixels.
    pub margin: f32,
    /// More than its nearness can be off, relatively.
    pub depth_margin: f32,
}

impl Projection {
    fn new(lens: Lens, size: [f64; 2], near: DVec3) -> Option<Self> {
        let guard = size[0].max(size[1]).max(4.0);
        let reach = lens.reach(corners([-guard; 2], size.map(|side| side + guard)));
        let error = lens.matrix.abs() * reach * ROUNDING;
        let from_depth = if lens.perspective { error.z } else { ROUNDING };
        let margin = 1.0 / 1024.0 + error.x.max(error.y) + 2.0 * guard * from_depth;
        let depth_margin = 1e-5 + 2.0 * error.z;

        let lowest_near = corners([-1.0; 2], size.map(|side| side + 1.0)).map(|corner| near.dot(corner));
        let lowest_near = lowest_near.into_iter().fold(f64::INFINITY, f64::min).max(0.0);
        let clear_z = if lens.perspective { (1.0 + depth_margin) / lowest_near } else { depth_margin };

        let origin = lens.origin.as_vec3();
        let rest = lens.origin - origin.as_dvec3();
        let rows_of = |matrix: DMat3| matrix.transpose().as_mat3().to_cols_array_2d();
        let (rows, rays) = (rows_of(lens.matrix), rows_of(inverse(lens.matrix)));
        // Within this range no product in the kernels overflows or loses digits to underflow.
        let moderate = |row: &[f32; 3]| (1e-10..1e10).contains(&Vec3::from(*row).abs().element_sum());
        let usable = margin < 0.2 && depth_margin < 0.01 && near.is_finite() && origin.is_finite();
        (usable && rows.iter().chain(&rays).all(moderate)).then(|| Self {
            lens,
            size: size.map(|side| side as f32),
            origin: origin.into(),
            origin_rest: rest.as_vec3().into(),
            rows,
            offsets: (lens.matrix * -rest).as_vec3().into(),
            rays,
            near,
            clear_z: clear_z as f32,
            guard: guard as f32,
            margin: margin as f32,
            depth_margin: depth_margin as f32,
        })
    }

    /// The same view of an object's own space. There is none of an object that is flattened.
    pub fn of_object(&self, to_world: &DMat4) -> Option<Self> {
        let linear = DMat3::from_mat4(*to_world);
        let origin = inverse(linear) * (self.lens.origin - to_world.w_axis.truncate());
        let lens = Lens { matrix: self.lens.matrix * linear, origin, ..self.lens };
        Self::new(lens, self.size.map(f64::from), self.near)
    }

    /// Four planes a pixel outside the screen's edges.
    pub fn side_planes(&self) -> Planes {
        let [width, height] = self.size.map(f64::from);
        let sides = [(1.0, 0.0, 1.0), (-1.0, 0.0, width + 1.0), (0.0, 1.0, 1.0), (0.0, -1.0, height + 1.0)];
        Planes::new(sides.map(|(x, y, limit)| {
            let plane = match self.lens.perspective {
                true => self.lens.plane(DVec3::new(x, y, limit), 0.0),
                false => self.lens.plane(DVec3::new(x, y, 0.0), limit),
            };
            plane + DVec4::W * ROUNDING * (plane.truncate().abs().dot(self.lens.origin.abs()) + plane.w.abs())
        }))
    }

    /// Bounds on the part of the view that the near plane cuts away.
    pub fn cut_region(&self) -> Aabb {
        if !self.lens.perspective || !self.clear_z.is_finite() {
            return Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY);
        }
        let rays = inverse(self.lens.matrix) * f64::from(self.clear_z);
        let tips = corners([-1.0; 2], self.size.map(|side| f64::from(side) + 1.0)).map(|corner| rays * corner);
        let local = Aabb::around(tips.into_iter().map(|tip| tip.as_vec3()).chain([Vec3::ZERO]));
        local.transformed(&DMat4::from_translation(self.lens.origin))
    }
}
