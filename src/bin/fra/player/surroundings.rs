//! All that is solid in a small region, for the walkers and for shape casts: the level's triangles, and its colliders.

use fra::glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::parry::query::{DefaultQueryDispatcher, ShapeCastOptions};
use rapier3d::prelude::*;

use super::bodies::{Bodies, Hit};
use super::layers::{Owner, WORLD, groups};
use crate::level::{Level, NodeId};

/// A long cast goes in so many steps at most, as each gathers all in a box around it.
const MOST_STEPS: f32 = 256.0;
const SHORTEST_STEP: f32 = 4.0;

/// Whether a node's own triangles stop things.
pub fn blocks(level: &Level, node: NodeId) -> bool {
    let placed = level.placed(node);
    placed.visible && placed.solid && placed.is_scenery
}

#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    pub level: &'a Level,
    pub bodies: &'a Bodies,
    pub physics: &'a PhysicsWorld,
    /// Of what moves among them.
    pub groups: InteractionGroups,
    /// The objects that do not count.
    pub except: [Option<NodeId>; 2],
    pub has_triggers: bool,
}

/// Its colliders are relative to the region's centre, which keeps them exact far from the origin.
pub struct Surroundings {
    pub colliders: ColliderSet,
    tree: Bvh,
    no_bodies: RigidBodySet,
}

impl Obstacles<'_> {
    pub fn around(&self, region: &Aabb) -> Surroundings {
        let (mut colliders, mut tree) = (ColliderSet::new(), Bvh::new());
        let mut add = |builder: ColliderBuilder, owner: Owner| {
            let collider = builder.user_data(owner.data()).build();
            let bounds = collider.compute_aabb();
            tree.insert(bounds, colliders.insert(collider).into_raw_parts().0);
        };
        let (has_world, counts) =
            (self.groups.test(groups(WORLD, Group::ALL)), |node| !self.except.contains(&Some(node)));
        self.bodies.near(
            region,
            |node| has_world && counts(node) && blocks(self.level, node),
            |node, triangles| {
                let indices =
                    (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| index * 3 + corner)).collect();
                let vertices = triangles.iter().flat_map(|triangle| *triangle.vertices()).collect();
                if let Ok(builder) = ColliderBuilder::trimesh(vertices, indices) {
                    add(builder, Owner { node, serial: self.level.links(node).serial, is_scenery: true });
                }
            },
        );
        for (_, collider) in self.physics.intersect_aabb_conservative(*region, QueryFilter::new().groups(self.groups)) {
            let owner = Owner::of(collider);
            if !owner.is_scenery && counts(owner.node) && (self.has_triggers || !collider.is_sensor()) {
                let pose = Pose::from_translation(-region.center()) * *collider.position();
                add(ColliderBuilder::new(collider.shared_shape().clone()).position(pose), owner);
            }
        }
        Surroundings { colliders, tree, no_bodies: RigidBodySet::new() }
    }

    /// The nearest surface of scenery or of a solid collider, along a direction of length 1.
    pub fn cast_ray(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        let of_scenery = self.bodies.cast_ray(from, direction, reach, |node| blocks(self.level, node));
        let counts = |_, it: &Collider| !Owner::of(it).is_scenery && !self.except.contains(&Some(Owner::of(it).node));
        let filter = QueryFilter::new().exclude_sensors().groups(self.groups).predicate(&counts);
        let nearer = self.physics.cast_ray_and_get_normal(
            &Ray::new(from, direction),
            of_scenery.map_or(reach, |it| it.distance),
            false,
            filter,
        );
        let Some((handle, hit)) = nearer else { return of_scenery };
        let (collider, distance) = (&self.physics.colliders[handle], hit.time_of_impact);
        let is_inside = || collider.shape().contains_point(collider.position(), from);
        let is_front = !collider.shape().as_trimesh().map_or_else(is_inside, |mesh| mesh.is_backface(hit.feature));
        let normal = hit.normal * -hit.normal.dot(direction).signum();
        Some(Hit { node: Owner::of(collider).node, distance, position: from + direction * distance, normal, is_front })
    }

    /// What a shape meets first on its way along a direction of length 1.
    pub fn cast(&self, shape: &dyn Shape, from: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        let steps = (reach / SHORTEST_STEP).ceil().clamp(1.0, MOST_STEPS);
        let (length, bounds) = (reach / steps, shape.compute_local_aabb());
        (0..steps as u32).find_map(|step| {
            let start = from + direction * length * step as f32;
            let region = bounds.translated(start).merged(&bounds.translated(start + direction * length)).loosened(0.01);
            let (around, pose) = (self.around(&region), Pose::from_translation(start - region.center()));
            let (handle, hit) = around.queries().cast_shape(
                &pose,
                direction,
                shape,
                ShapeCastOptions::with_max_time_of_impact(length),
            )?;
            Some(Hit {
                node: Owner::of(&around.colliders[handle]).node,
                distance: length * step as f32 + hit.time_of_impact,
                // A shape that starts deep within something has no one point of contact.
                position: Some(hit.witness1 + region.center()).filter(|it| it.is_finite()).unwrap_or(start),
                normal: hit.normal1.normalize_or(-direction),
                is_front: true,
            })
        })
    }
}

impl Surroundings {
    pub fn queries(&self) -> QueryPipeline<'_> {
        let (bvh, bodies, colliders) = (&self.tree, &self.no_bodies, &self.colliders);
        QueryPipeline { dispatcher: &DefaultQueryDispatcher, bvh, bodies, colliders, filter: QueryFilter::new() }
    }
}
