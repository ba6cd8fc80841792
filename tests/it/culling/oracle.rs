//! Brute force: casts single rays in `f64` through everything that a frame was given.

use fra::culling::{Aabb, ClipDepth, CullingSystem, OccluderMesh, Settings};
use fra::glam::{DMat3, DMat4, DVec2, DVec3, Mat4, Vec3};

pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<u32>,
    /// A mesh with a transform is retained, and one without is submitted as triangles.
    pub transform: Option<Mat4>,
}

pub struct Frame {
    pub settings: Settings,
    pub view_projection: Mat4,
    pub eye: Vec3,
    /// Whether the near plane is at depth 1.
    pub reversed: bool,
    pub boxes: Vec<Aabb>,
    pub meshes: Vec<Mesh>,
}

impl Frame {
    pub fn draw(&self, culler: &mut CullingSystem) -> fra::culling::Result<()> {
        culler.set_settings(&self.settings)?;
        culler.begin_frame(self.view_projection, self.eye)?;
        culler.submit_boxes(&self.boxes)?;
        for Mesh { vertices, indices, transform } in &self.meshes {
            match transform {
                Some(transform) => culler.submit_mesh(&OccluderMesh::new(vertices, indices)?, *transform)?,
                None => culler.submit_triangles(vertices, indices)?,
            }
        }
        culler.finalize()
    }
}

/// The points `start + t * step` that land on one spot of the screen, from the near plane at `t = 0`.
pub struct Ray {
    start: DVec3,
    step: DVec3,
    /// Where it passes the far plane.
    pub end: f64,
}

impl Ray {
    pub fn at(&self, t: f64) -> DVec3 {
        self.start + self.step * t
    }
}

pub struct Oracle {
    matrix: DMat4,
    depths: [f64; 2],
    pub boxes: Vec<[DVec3; 2]>,
    /// In world space, and counter-clockwise from outside.
    pub triangles: Vec<[DVec3; 3]>,
}

impl Oracle {
    pub fn new(frame: &Frame) -> Self {
        let lowest = if frame.settings.clip_depth == ClipDepth::ZeroToOne { 0.0 } else { -1.0 };
        let mut triangles = Vec::new();
        for mesh in &frame.meshes {
            let transform = mesh.transform.unwrap_or_default().as_dmat4();
            for corners in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] =
                    corners.map(|index| transform.transform_point3(mesh.vertices[index as usize].as_dvec3()));
                triangles.push(if transform.determinant() < 0.0 { [a, c, b] } else { [a, b, c] });
            }
        }
        Self {
            matrix: frame.view_projection.as_dmat4(),
            depths: if frame.reversed { [1.0, lowest] } else { [lowest, 1.0] },
            boxes: frame.boxes.iter().map(|aabb| [aabb.min, aabb.max].map(|at| Vec3::from(at).as_dvec3())).collect(),
            triangles,
        }
    }

    /// Where a point lands, from -1 to 1.
    pub fn project(&self, point: DVec3) -> DVec2 {
        let clip = self.matrix * point.extend(1.0);
        DVec2::new(clip.x, clip.y) / clip.w
    }

    /// There is none outside the screen.
    pub fn ray(&self, spot: DVec2) -> Option<Ray> {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| self.matrix.row(row));
        let [near, far] = self.depths;
        let planes = [x - w * spot.x, y - w * spot.y, (z - w * near) * (far - near)];
        let rows = DMat3::from_cols_array_2d(&planes.map(|plane| plane.truncate().to_array())).transpose();
        let inverse = rows.try_inverse()?;
        let (start, step) = (inverse * -DVec3::from(planes.map(|plane| plane.w)), inverse.z_axis.try_normalize()?);
        let far_plane = (w * far - z) * (far - near);
        let closing = -far_plane.truncate().dot(step);
        let end = if closing > 0.0 { far_plane.dot(start.extend(1.0)) / closing } else { f64::INFINITY };
        let on_screen = spot.abs().cmplt(DVec2::ONE).all() && w.dot(start.extend(1.0)) > 0.0;
        (on_screen && end > 0.0).then_some(Ray { start, step, end })
    }

    /// Where a ray first meets a front face, which is infinitely far if it never does.
    pub fn first_hit(&self, ray: &Ray) -> f64 {
        let boxes = self.boxes.iter().filter_map(|[min, max]| {
            let (low, high) = ((*min - ray.start) / ray.step, (*max - ray.start) / ray.step);
            // A ray in the plane of a face gives NaN, and counts as inside that slab.
            let [low, high] = [(low, f64::NEG_INFINITY), (high, f64::INFINITY)]
                .map(|(t, or)| t.map(|t| if t.is_nan() { or } else { t }));
            let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
            (enters <= leaves + 1e-9 * leaves.abs()).then_some(enters)
        });
        let triangles = self.triangles.iter().filter_map(|corners| {
            let [a, b, c] = corners.map(|corner| corner - ray.start);
            let normal = (b - a).cross(c - a);
            let sides = DVec3::from([(a, b), (b, c), (c, a)].map(|(from, to)| from.cross(to - from).dot(ray.step)));
            let facing = normal.dot(ray.step);
            (facing < 0.0 && sides.max_element() <= -1e-9 * facing).then(|| normal.dot(a) / facing)
        });
        boxes.chain(triangles).filter(|t| *t >= 0.0).fold(f64::INFINITY, f64::min)
    }
}

/// The smallest box of `f32` that holds a point, stretched by `stretch` from one of its corners.
pub fn box_around(point: DVec3, stretch: Vec3) -> Aabb {
    let (min, max) = (point.as_vec3().map(f32::next_down), point.as_vec3().map(f32::next_up));
    Aabb::new(min + stretch.min(Vec3::ZERO), max + stretch.max(Vec3::ZERO))
}
