//! What an object of the physics is made of, and rapier's shapes for that.

use std::collections::HashMap;

use fra::glam::{Affine3A, Vec3};
use rapier3d::prelude::*;

use crate::level::component::{Component, Components, Fields, Values};
use crate::level::physics_format::MESH;
use crate::level::{Level, NodeId, Transform, json};
use crate::player::bodies::triangles_of;

/// The least thickness of a shape, in metres.
const THINNEST: f32 = 1e-3;
/// So many shapes of meshes are remembered.
const MOST_KEPT: usize = 4096;

/// A matrix as a rigid motion, and a scale that comes before it.
pub fn split(matrix: Affine3A) -> (Pose, Vec3) {
    let Transform { translation, rotation, scale } = Transform::from_matrix(matrix.into());
    (Pose::from_parts(translation, rotation), scale)
}

/// Whether a node moves by itself, and not as part of what it hangs from.
pub fn leads(components: &Components) -> bool {
    components.has(Component::Body) || components.has(Component::Character)
}

/// One collider of an object.
pub struct Piece {
    /// None for a mesh that stands in for one.
    pub collider: Option<Fields>,
    /// A part of the level, and one of its meshes.
    mesh: Option<(usize, usize)>,
    scale: Vec3,
    /// Relative to the object.
    pub pose: Pose,
}

impl Piece {
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let is_as_large = (self.scale - other.scale).abs().cmple(self.scale.abs() * 1e-3).all();
        self.collider == other.collider && self.mesh == other.mesh && is_as_large
    }
}

/// The colliders from an object down. A body that has no solid one takes its meshes.
pub fn pieces(level: &Level, object: NodeId) -> Vec<Piece> {
    let is_body = level.node(object).components.has(Component::Body);
    let mut pending = vec![(object, Affine3A::from_scale(split(level.placed(object).world).1))];
    let (mut colliders, mut meshes) = (Vec::new(), Vec::new());
    while let Some((node, matrix)) = pending.pop() {
        let (links, (pose, scale)) = (level.links(node), split(matrix));
        let collider = level.node(node).components.get(Component::Collider).map(|it| it.set.clone());
        let mesh = collider.as_ref().and_then(|it| json::index(it.get(MESH)?)).or(links.mesh);
        let mesh = links.origin.map(|origin| origin.part).zip(mesh);
        if collider.is_some() {
            colliders.push(Piece { collider, mesh, scale, pose });
        }
        meshes.extend(mesh.filter(|_| is_body).map(|_| Piece { collider: None, mesh, scale, pose }));
        let belongs = |child: &NodeId| is_body && is_active(level, *child) && !leads(&level.node(*child).components);
        pending.extend(
            level.children(Some(node)).filter(belongs).map(|child| (child, matrix * level.pose(child).affine())),
        );
    }
    if colliders.iter().flat_map(|it| &it.collider).all(|it| it.get("trigger").is_some_and(|it| *it == true)) {
        let is_zone = !colliders.is_empty() && motion(level, object) != "dynamic";
        colliders.extend(meshes.into_iter().filter(|_| !is_zone));
    }
    colliders
}

pub fn is_active(level: &Level, node: NodeId) -> bool {
    level.contains(node) && level.placed(node).visible && level.placed(node).solid
}

pub fn motion(level: &Level, object: NodeId) -> String {
    level.node(object).components.get(Component::Body).map_or("static".into(), |body| body.text("motion"))
}

/// A part and its mesh, whether the shape is its hull, and the bits of its scale.
type Key = ((usize, usize), bool, [u32; 3]);

#[derive(Default)]
pub struct Shapes(HashMap<Key, Option<SharedShape>>);

impl Shapes {
    /// A mesh has no inside, so one that falls is its hull.
    pub fn of(&mut self, level: &Level, piece: &Piece, values: Values, is_dynamic: bool) -> Option<SharedShape> {
        let kind = if piece.collider.is_some() { values.text("shape") } else { "mesh".into() };
        if kind != "hull" && kind != "mesh" {
            return Some(plain(
                &kind,
                values.numbers("size").into(),
                values.number("radius"),
                values.number("height"),
                piece.scale.abs(),
            ));
        }
        let ((part, mesh), is_hull) = (piece.mesh?, is_dynamic || kind == "hull");
        if self.0.len() >= MOST_KEPT {
            self.0.clear();
        }
        let make = || {
            let model = &level.parts()[part].source.model;
            let (mut points, triangles) = triangles_of(model, Some(mesh).filter(|it| *it < model.meshes().len())?);
            points.iter_mut().for_each(|point| *point *= piece.scale);
            if is_hull { hull(&points) } else { SharedShape::trimesh(points, triangles).ok() }
        };
        self.0.entry(((part, mesh), is_hull, piece.scale.to_array().map(f32::to_bits))).or_insert_with(make).clone()
    }
}

/// What is flat has no hull, and is a thin box.
fn hull(points: &[Vec3]) -> Option<SharedShape> {
    let bounds =
        Some(Aabb::from_points(points.iter().copied())).filter(|it| !points.is_empty() && it.extents().is_finite())?;
    let half = bounds.half_extents().max(Vec3::splat(THINNEST));
    let thin = || {
        SharedShape::compound(vec![(
            Pose::from_translation(bounds.center()),
            SharedShape::cuboid(half.x, half.y, half.z),
        )])
    };
    Some((half.min_element() > THINNEST).then(|| SharedShape::convex_hull(points)).flatten().unwrap_or_else(thin))
}

/// A box, a sphere, a capsule or a cylinder. `height` is the whole.
pub fn plain(kind: &str, size: Vec3, radius: f32, height: f32, scale: Vec3) -> SharedShape {
    let half = (size * scale / 2.0).max(Vec3::splat(THINNEST));
    let (across, half_height) = ((radius * scale.x.max(scale.z)).max(THINNEST), (height * scale.y / 2.0).max(THINNEST));
    match kind {
        "sphere" => SharedShape::ball((radius * scale.max_element()).max(THINNEST)),
        "capsule" => SharedShape::capsule_y((half_height - across).max(0.0), across),
        "cylinder" => SharedShape::cylinder(half_height, across),
        _ => SharedShape::cuboid(half.x, half.y, half.z),
    }
}
