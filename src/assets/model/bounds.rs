//! The exact box around a model's vertices.

use glam::{Mat3A, Mat4, Vec3, Vec3A};

use super::Model;
use super::parts::{Geometry, Skin};

#[derive(Clone, Copy)]
struct Extent {
    min: Vec3A,
    max: Vec3A,
}

impl Extent {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    /// Around the geometry's transformed box, which holds its vertices and often more.
    fn loose(geometry: &Geometry, matrix: &Mat4) -> Self {
        let center = matrix.transform_point3a(geometry.min.midpoint(geometry.max).into());
        let half = Mat3A::from_mat4(*matrix).abs() * Vec3A::from((geometry.max - geometry.min) / 2.0);
        Self { min: center - half, max: center + half }
    }

    /// Allows for the rounding in `loose`, or a crowd on one floor would be measured vertex by vertex.
    fn holds(&self, other: &Self) -> bool {
        let slack = other.min.abs().max(other.max.abs()) * 1e-6;
        (other.min + slack).cmpge(self.min).all() && (other.max - slack).cmple(self.max).all()
    }

    fn add(&mut self, point: Vec3A) {
        (self.min, self.max) = (self.min.min(point), self.max.max(point));
    }

    fn add_rigid(&mut self, geometry: &Geometry, matrix: &Mat4) {
        geometry.positions.iter().for_each(|position| self.add(matrix.transform_point3a((*position).into())));
    }

    fn add_skinned(&mut self, geometry: &Geometry, skin: &Skin, rest: &[Mat4], copy: &Mat4) {
        let sets = geometry.joints.len() / geometry.positions.len();
        let joints = skin.joints.iter().zip(&skin.inverse_binds).take(geometry.joint_count);
        let matrices: Vec<_> = joints.map(|(node, inverse_bind)| *copy * rest[*node] * *inverse_bind).collect();
        let influences = geometry.joints.chunks(sets).zip(geometry.weights.chunks(sets));
        for (position, (joints, weights)) in geometry.positions.iter().zip(influences) {
            let pull = |(joint, weight): (&u16, &f32)| {
                matrices[usize::from(*joint)].transform_point3a((*position).into()) * *weight
            };
            self.add(joints.as_flattened().iter().zip(weights.as_flattened()).map(pull).sum());
        }
    }
}

impl Model {
    /// The least and greatest coordinates of the scene's vertices at rest: skinned, but not morphed.
    /// None if it draws nothing.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        *self.0.bounds.get_or_init(|| self.measure())
    }

    fn measure(&self) -> Option<(Vec3, Vec3)> {
        let rest = self.0.tree.rest_matrices();
        let mut extent = Extent::EMPTY;

        // The instances whose boxes reach furthest each way go first. Few others then stick out of
        // the result, and only those need their vertices transformed.
        let mut furthest = [(f32::NEG_INFINITY, None); 6];
        self.each_instance(|node, geometry, skin, copy| match skin {
            Some(skin) => extent.add_skinned(geometry, skin, &rest, copy),
            None => {
                let matrix = rest[node] * *copy;
                let Extent { min, max } = Extent::loose(geometry, &matrix);
                for (best, reach) in furthest.iter_mut().zip([-min.x, -min.y, -min.z, max.x, max.y, max.z]) {
                    if reach > best.0 {
                        *best = (reach, Some((geometry, matrix)));
                    }
                }
            }
        });
        for (geometry, matrix) in furthest.into_iter().filter_map(|(_, instance)| instance) {
            extent.add_rigid(geometry, &matrix);
        }
        self.each_instance(|node, geometry, skin, copy| {
            let matrix = rest[node] * *copy;
            if skin.is_none() && !extent.holds(&Extent::loose(geometry, &matrix)) {
                extent.add_rigid(geometry, &matrix);
            }
        });
        (extent.min.is_finite() && extent.max.is_finite()).then(|| (extent.min.into(), extent.max.into()))
    }

    fn each_instance<'a>(&'a self, mut visit: impl FnMut(usize, &'a Geometry, Option<&'a Skin>, &'a Mat4)) {
        for (index, node) in self.nodes().iter().enumerate().filter(|(_, node)| node.in_scene()) {
            for (_, primitive) in node.mesh().into_iter().flat_map(|mesh| self.meshes()[mesh].drawn()) {
                let skin = node.skin().filter(|_| primitive.is_skinned()).map(|skin| &self.skins()[skin]);
                node.copies().iter().for_each(|copy| visit(index, &primitive.geometry, skin, copy));
            }
        }
    }
}
