//! The level's plain meshes as colliders. Each joins the physics when a body first comes near it.

use std::collections::BTreeMap;

use fra::glam::Affine3A;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::shapes::split;
use crate::level::{Level, NodeId};
use crate::player::bodies::Bodies;
use crate::player::layers::{Owner, WORLD, groups};
use crate::player::surroundings::blocks;

/// By a node and one of its GPU instances: the body, and what its vertices have had done to them.
#[derive(Default)]
pub struct Scenery(BTreeMap<(NodeId, usize), (RigidBodyHandle, Owner, Affine3A)>);

/// The rigid part of a matrix, and the rest.
fn parts(to_world: Affine3A) -> (Pose, Affine3A) {
    let pose = split(to_world).0;
    (
        pose,
        Affine3A::from_mat3(
            fra::glam::Mat3::from_quat(pose.rotation.inverse()) * fra::glam::Mat3::from(to_world.matrix3),
        ),
    )
}

impl Scenery {
    /// Adds what an awake body may reach within `dt`.
    pub fn gather(&mut self, level: &Level, bodies: &Bodies, world: &mut PhysicsWorld, dt: f32) {
        let awake = world.bodies.iter().map(|(_, body)| body).filter(|body| body.is_dynamic() && !body.is_sleeping());
        let reach = |body: &RigidBody, collider: &ColliderHandle| {
            world.colliders[*collider].compute_aabb().loosened(body.linvel().length() * dt * 2.0 + 0.25)
        };
        let regions: Vec<_> = awake.flat_map(|body| body.colliders().iter().map(move |it| reach(body, it))).collect();
        for (node, copy) in regions.iter().flat_map(|region| bodies.within(region)) {
            self.add(level, bodies, world, node, copy);
        }
    }

    fn add(
        &mut self,
        level: &Level,
        bodies: &Bodies,
        world: &mut PhysicsWorld,
        node: NodeId,
        copy: usize,
    ) -> Option<()> {
        (!self.0.contains_key(&(node, copy)) && blocks(level, node)).then_some(())?;
        let (mesh, to_world) = bodies.mesh(node, copy)?;
        let ((pose, rest), owner) =
            (parts(to_world), Owner { node, serial: level.links(node).serial, is_scenery: true });
        let vertices = mesh.vertices().iter().map(|vertex| rest.transform_point3(*vertex)).collect();
        let collider = ColliderBuilder::trimesh(vertices, mesh.indices().to_vec()).ok()?;
        let collider = collider.friction(0.6).collision_groups(groups(WORLD, Group::ALL)).user_data(owner.data());
        self.0.insert((node, copy), (world.insert(RigidBodyBuilder::fixed().pose(pose), collider).0, owner, rest));
        Some(())
    }

    /// Follows a node that has changed, and gives where its bodies have to go.
    pub fn update(
        &mut self,
        level: &Level,
        bodies: &Bodies,
        world: &mut PhysicsWorld,
        node: NodeId,
    ) -> Vec<(RigidBodyHandle, Pose)> {
        let mut targets = Vec::new();
        let gone = self.0.extract_if((node, 0)..=(node, usize::MAX), |(_, copy), (body, owner, rest)| {
            let now =
                bodies.mesh(node, *copy).filter(|_| blocks(level, node) && level.links(node).serial == owner.serial);
            let tolerance = rest.matrix3.abs().to_cols_array().into_iter().fold(0.0, f32::max) * 1e-4;
            let now = now.map(|(_, to_world)| parts(to_world)).filter(|(_, now)| now.abs_diff_eq(*rest, tolerance));
            targets.extend(now.map(|(pose, _)| (*body, pose)));
            now.is_none()
        });
        gone.for_each(|(_, (body, ..))| drop(world.remove_body(body)));
        // It may be on its way into one that sleeps, and so gathers nothing.
        if let Some(bounds) = bodies.bounds(&[node]).filter(|_| blocks(level, node)) {
            let near = world.intersect_aabb_conservative(bounds.loosened(0.25), QueryFilter::only_dynamic());
            let near: Vec<_> = near.filter_map(|(_, collider)| collider.parent()).collect();
            near.into_iter().for_each(|body| world.wake_up(body, true));
        }
        targets
    }
}
