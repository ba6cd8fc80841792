//! The exact box around a model's vertices.

use std::borrow::Cow;

use glam::{Mat3A, Mat4, Vec3, Vec3A};

use super::Model;
use crate::import::model::parts::{Geometry, Skin};

/// A primitive on a node.
struct Shape<'a> {
    node: usize,
    geometry: &'a Geometry,
    skin: Option<&'a Skin>,
    /// The node's morph weights, or none if they change nothing.
    weights: &'a [f32],
}

impl<'a> Shape<'a> {
    fn is_rigid(&self) -> bool {
        self.skin.is_none() && self.weights.is_empty()
    }

    fn positions(&self) -> Cow<'a, [[f32; 3]]> {
        let mut positions = Cow::from(&self.geometry.positions);
        for (target, weight) in self.geometry.targets.iter().zip(self.weights).filter(|(_, weight)| **weight != 0.0) {
            let values = positions.to_mut().as_flattened_mut().iter_mut();
            values.zip(target.positions.as_flattened()).for_each(|(value, offset)| *value += offset * weight);
        }
        positions
    }
}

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

    fn add_rigid(&mut self, positions: &[[f32; 3]], matrix: &Mat4) {
        positions.iter().for_each(|position| self.add(matrix.transform_point3a((*position).into())));
    }

    fn add_skinned(&mut self, geometry: &Geometry, positions: &[[f32; 3]], skin: &Skin, rest: &[Mat4], copy: &Mat4) {
        let sets = geometry.joints.len() / geometry.positions.len();
        let joints = skin.joints.iter().zip(&skin.inverse_binds).take(geometry.joint_count);
        let matrices: Vec<_> = joints.map(|(node, inverse_bind)| *copy * rest[*node] * *inverse_bind).collect();
        let influences = geometry.joints.chunks(sets).zip(geometry.weights.chunks(sets));
        for (position, (joints, weights)) in positions.iter().zip(influences) {
            let pull = |(joint, weight): (&u16, &f32)| {
                matrices[usize::from(*joint)].transform_point3a((*position).into()) * *weight
            };
            self.add(joints.as_flattened().iter().zip(weights.as_flattened()).map(pull).sum());
        }
    }
}

impl Model {
    /// The least and greatest coordinates of the scene's vertices at rest: skinned, and morphed by the weights that
    /// the file gives. None if it draws nothing.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        *self.0.bounds.get_or_init(|| self.measure(true))
    }

    pub(super) fn unmorphed_bounds(&self) -> Option<(Vec3, Vec3)> {
        if self.shapes(true).all(|shape| shape.weights.is_empty()) { self.bounds() } else { self.measure(false) }
    }

    fn measure(&self, morphed: bool) -> Option<(Vec3, Vec3)> {
        let rest = self.0.tree.rest_matrices();
        let copies = |shape: &Shape| self.nodes()[shape.node].copies();
        let mut extent = Extent::EMPTY;

        // The rigid instances whose boxes reach furthest each way go first. Few others then stick out of
        // the result, and only those need their vertices transformed.
        let mut furthest = [(f32::NEG_INFINITY, None); 6];
        for shape in self.shapes(morphed) {
            let positions = shape.positions();
            for copy in copies(&shape) {
                let matrix = rest[shape.node] * *copy;
                if let Some(skin) = shape.skin {
                    extent.add_skinned(shape.geometry, &positions, skin, &rest, copy);
                } else if !shape.is_rigid() {
                    extent.add_rigid(&positions, &matrix);
                } else {
                    let Extent { min, max } = Extent::loose(shape.geometry, &matrix);
                    for (best, reach) in furthest.iter_mut().zip([-min.x, -min.y, -min.z, max.x, max.y, max.z]) {
                        if reach > best.0 {
                            *best = (reach, Some((shape.geometry, matrix)));
                        }
                    }
                }
            }
        }
        for (geometry, matrix) in furthest.into_iter().filter_map(|(_, instance)| instance) {
            extent.add_rigid(&geometry.positions, &matrix);
        }
        for shape in self.shapes(morphed).filter(Shape::is_rigid) {
            for matrix in copies(&shape).iter().map(|copy| rest[shape.node] * *copy) {
                if !extent.holds(&Extent::loose(shape.geometry, &matrix)) {
                    extent.add_rigid(&shape.geometry.positions, &matrix);
                }
            }
        }
        (extent.min.is_finite() && extent.max.is_finite()).then(|| (extent.min.into(), extent.max.into()))
    }

    fn shapes(&self, morphed: bool) -> impl Iterator<Item = Shape<'_>> {
        self.nodes().iter().enumerate().filter(|(_, node)| node.in_scene()).flat_map(move |(index, node)| {
            let counts = morphed && node.weights().iter().any(|weight| *weight != 0.0);
            node.mesh().into_iter().flat_map(|mesh| self.meshes()[mesh].drawn()).map(move |(_, primitive)| Shape {
                node: index,
                geometry: &primitive.geometry,
                skin: node.skin().filter(|_| primitive.is_skinned()).map(|skin| &self.skins()[skin]),
                weights: if counts { node.weights() } else { &[] },
            })
        })
    }
}
