//! The level's triangles, for rays and for the player.
//!
//! Each mesh is indexed once, in its own space, when something first comes near it. A query carries the
//! few triangles that it needs into the world, so scale, shear, mirroring and motion cost nothing.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;

use fra::glam::{Affine3A, Vec3};
use fra::{Model, Primitive, Topology};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::{TriMesh, Triangle};

use crate::level::{Changes, Level, NodeId};

/// The scale below which a body counts as flat. It is kept that thick so that its matrix has an inverse.
const THINNEST: f32 = 1e-5;
/// Fewer moves than this do the tree no harm.
const FEWEST_MOVES: usize = 64;

struct Geometry {
    model: Model,
    mesh: usize,
    bounds: Aabb,
    indexed: OnceCell<Option<TriMesh>>,
}

impl Geometry {
    fn triangles(&self) -> Option<&TriMesh> {
        self.indexed
            .get_or_init(|| {
                let (positions, triangles) = triangles_of(&self.model, self.mesh);
                TriMesh::new(positions, triangles).ok()
            })
            .as_ref()
    }
}

/// A node's mesh, or one of its GPU instances.
struct Body {
    node: NodeId,
    geometry: Rc<Geometry>,
    in_node: Affine3A,
    to_world: Affine3A,
    /// In the world. None while it is deleted, or out of all bounds.
    bounds: Option<Aabb>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub node: NodeId,
    pub distance: f32,
    pub position: Vec3,
    /// On the side of the ray.
    pub normal: Vec3,
    pub is_front: bool,
}

#[derive(Default)]
pub struct Bodies {
    geometries: HashMap<(usize, usize), Option<Rc<Geometry>>>,
    bodies: Vec<Body>,
    /// Each node's bodies, for the nodes that have been seen.
    of_node: Vec<Range<usize>>,
    /// Where runs of unused bodies start, by their length.
    free: HashMap<usize, Vec<usize>>,
    tree: Bvh,
    moves_since_build: usize,
    moved: BTreeSet<NodeId>,
    reused: BTreeSet<NodeId>,
}

impl Bodies {
    pub fn note(&mut self, changes: &Changes) {
        self.moved.extend(changes.nodes.range(..self.of_node.len()));
        self.reused.extend(changes.reused.range(..self.of_node.len()));
    }

    /// Catches up with the level. It is put off until a query, so that a viewer never pays for it.
    pub fn refresh(&mut self, level: &Level) {
        let mut changed = Vec::new();
        while let Some(node) = self.reused.pop_first() {
            let old = self.of_node[node].clone();
            self.bodies[old.clone()].iter_mut().for_each(|body| body.bounds = None);
            changed.extend(old.clone());
            self.free.entry(old.len()).or_default().extend((!old.is_empty()).then_some(old.start));
            self.of_node[node] = self.add(level, node).unwrap_or_default();
        }
        for node in self.of_node.len()..level.id_count() {
            let bodies = self.add(level, node).unwrap_or_default();
            self.of_node.push(bodies);
            changed.extend(self.place(level, node));
        }
        while let Some(node) = self.moved.pop_first() {
            changed.extend(self.place(level, node));
        }
        self.update_tree(&changed);
    }

    /// A move only ever widens the tree's boxes, so it is built anew once there have been as many as it has bodies.
    fn update_tree(&mut self, changed: &[usize]) {
        self.moves_since_build += changed.len();
        if self.moves_since_build >= self.bodies.len().max(FEWEST_MOVES) {
            let mut leaves =
                Vec::from_iter(self.bodies.iter().enumerate().filter_map(|(index, body)| Some((index, body.bounds?))));
            // Parry takes the leaves of a tree of one or two for numbers 0 and 1.
            let few = if leaves.len() <= 2 { std::mem::take(&mut leaves) } else { Vec::new() };
            (self.tree, self.moves_since_build) = (Bvh::from_iter(BvhBuildStrategy::Binned, leaves), 0);
            few.into_iter().for_each(|(index, bounds)| self.tree.insert(bounds, index as u32));
            return;
        }
        for index in changed {
            match self.bodies[*index].bounds {
                Some(bounds) => self.tree.insert(bounds, *index as u32),
                None => self.tree.remove(*index as u32),
            }
        }
    }

    /// Makes a node's bodies, if it has any.
    fn add(&mut self, level: &Level, node: NodeId) -> Option<Range<usize>> {
        let (origin, mesh) = level.links(node).origin.zip(level.links(node).mesh)?;
        let model = &level.parts()[origin.part].source.model;
        let geometry = self.geometries.entry((origin.part, mesh)).or_insert_with(|| {
            let mut positions =
                surfaces(model, mesh).flat_map(Primitive::positions).copied().map(Vec3::from).peekable();
            positions.peek()?;
            let (model, bounds) = (model.clone(), Aabb::from_points(positions));
            Some(Rc::new(Geometry { model, mesh, bounds, indexed: OnceCell::new() }))
        });
        let (geometry, copies) = (geometry.as_ref()?, model.nodes()[origin.index].copies());
        let body = |in_node| Body { node, geometry: geometry.clone(), in_node, to_world: in_node, bounds: None };
        let first = self.free.get_mut(&copies.len()).and_then(Vec::pop).unwrap_or(self.bodies.len());
        let replaced = first..self.bodies.len().min(first + copies.len());
        self.bodies.splice(replaced, copies.iter().copied().map(Affine3A::from_mat4).map(body));
        Some(first..first + copies.len())
    }

    /// Gives the node's bodies.
    fn place(&mut self, level: &Level, node: NodeId) -> Range<usize> {
        for body in &mut self.bodies[self.of_node[node].clone()] {
            body.to_world = thickened(level.placed(node).world * body.in_node);
            let bounds = transformed(&body.geometry.bounds, &body.to_world);
            body.bounds = (level.contains(node) && bounds.extents().is_finite()).then_some(bounds);
        }
        self.of_node[node].clone()
    }

    fn of(&self, nodes: &[NodeId]) -> impl Iterator<Item = &Body> {
        nodes.iter().flat_map(|node| &self.bodies[self.of_node[*node].clone()])
    }

    /// A box around the meshes of the nodes, if they have any.
    pub fn bounds(&self, nodes: &[NodeId]) -> Option<Aabb> {
        self.of(nodes)
            .map(|body| transformed(&body.geometry.bounds, &body.to_world))
            .reduce(|all, one| all.merged(&one))
    }

    /// The vertices of the nodes' meshes, in the world.
    pub fn vertices(&self, nodes: &[NodeId]) -> impl Iterator<Item = Vec3> {
        self.of(nodes).flat_map(|body| {
            let vertices = body.geometry.triangles().map_or(&[][..], TriMesh::vertices);
            vertices.iter().map(|vertex| body.to_world.transform_point3(*vertex))
        })
    }

    /// The nearest surface of a node that `counts`, along a direction of length 1.
    pub fn cast_ray(&self, from: Vec3, direction: Vec3, reach: f32, counts: impl Fn(NodeId) -> bool) -> Option<Hit> {
        let cast = |body: &Body, reach| {
            let to_mesh = body.to_world.inverse();
            let ray = Ray::new(to_mesh.transform_point3(from), to_mesh.transform_vector3(direction));
            let mesh = body.geometry.triangles()?;
            let hit = mesh.cast_local_ray_and_get_normal(&ray, reach, false)?;
            Some((hit.time_of_impact, to_mesh.matrix3.transpose() * hit.normal, !mesh.is_backface(hit.feature)))
        };
        let (index, distance) = self.tree.cast_ray(&Ray::new(from, direction), reach, |index, reach| {
            let body = &self.bodies[index as usize];
            counts(body.node).then(|| cast(body, reach))?.map(|(distance, ..)| distance)
        })?;
        let body = &self.bodies[index as usize];
        let (_, normal, is_front) = cast(body, reach)?;
        let normal = normal.normalize_or(-direction);
        let normal = if normal.dot(direction) > 0.0 { -normal } else { normal };
        Some(Hit { node: body.node, distance, position: from + direction * distance, normal, is_front })
    }

    /// The nodes that reach into a box, each with which of its GPU instances does.
    pub fn within<'a>(&'a self, region: &'a Aabb) -> impl Iterator<Item = (NodeId, usize)> {
        let nodes = self.tree.intersect_aabb(region).map(|index| (self.bodies[index as usize].node, index as usize));
        nodes.map(|(node, index)| (node, index - self.of_node[node].start))
    }

    /// The triangles of one of those, and the way from them into the world.
    pub fn mesh(&self, node: NodeId, copy: usize) -> Option<(&TriMesh, Affine3A)> {
        let body = self.bodies[self.of_node[node].clone()].get(copy).filter(|body| body.bounds.is_some())?;
        Some((body.geometry.triangles()?, body.to_world))
    }

    /// Calls `visit` with the triangles in a box of each body that `counts`, relative to the box's centre.
    pub fn near(&self, region: &Aabb, counts: impl Fn(NodeId) -> bool, mut visit: impl FnMut(NodeId, Vec<Triangle>)) {
        for body in self.tree.intersect_aabb(region).map(|index| &self.bodies[index as usize]) {
            let Some(mesh) = counts(body.node).then(|| body.geometry.triangles()).flatten() else { continue };
            let to_region = Affine3A::from_translation(-region.center()) * body.to_world;
            let in_mesh = transformed(region, &body.to_world.inverse());
            let triangles = mesh.bvh().intersect_aabb(&in_mesh).map(|index| {
                let [a, b, c] = mesh.triangle(index).vertices().map(|vertex| to_region.transform_point3(vertex));
                Triangle::new(a, b, c)
            });
            visit(body.node, triangles.filter(|triangle| triangle.scaled_normal().is_finite()).collect());
        }
    }

    /// Whether a point lies within a closed mesh of the nodes: then a ray finds it in every direction.
    pub fn encloses(&self, nodes: &[NodeId], point: Vec3) -> bool {
        self.of(nodes).any(|body| {
            let point = body.to_world.inverse().transform_point3(point);
            let is_inside = |mesh: &TriMesh| {
                let hits = |direction| mesh.intersects_local_ray(&Ray::new(point, direction), f32::MAX);
                Vec3::AXES.into_iter().all(|axis| hits(axis) && hits(-axis))
            };
            body.geometry.bounds.contains_local_point(point) && body.geometry.triangles().is_some_and(is_inside)
        })
    }
}

pub fn triangles_of(model: &Model, mesh: usize) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for primitive in surfaces(model, mesh) {
        let first = positions.len() as u32;
        triangles
            .extend(primitive.indices().as_chunks::<3>().0.iter().map(|corners| corners.map(|index| first + index)));
        positions.extend(primitive.positions().iter().copied().map(Vec3::from));
    }
    (positions, triangles)
}

/// Points and lines stop nothing.
fn surfaces(model: &Model, mesh: usize) -> impl Iterator<Item = &Primitive> {
    model.meshes()[mesh].primitives().iter().filter(|primitive| primitive.topology() == Topology::Triangles)
}

fn transformed(bounds: &Aabb, transform: &Affine3A) -> Aabb {
    Aabb::from_half_extents(
        transform.transform_point3(bounds.center()),
        transform.matrix3.abs() * bounds.half_extents(),
    )
}

fn thickened(mut transform: Affine3A) -> Affine3A {
    for axis in 0..3 {
        if transform.matrix3.col(axis).length() < THINNEST {
            let across = transform.matrix3.col((axis + 1) % 3).cross(transform.matrix3.col((axis + 2) % 3));
            *transform.matrix3.col_mut(axis) = across.normalize_or(Vec3::AXES[axis].into()) * THINNEST;
        }
    }
    transform
}
