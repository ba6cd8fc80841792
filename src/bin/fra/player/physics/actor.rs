//! One object of the physics: a body, a character, or a collider that stands alone.

use fra::glam::{Affine3A, Vec3};
use rapier3d::prelude::*;

use super::shapes::{Piece, Shapes, motion, split};
use crate::level::component::{Component, Components, Fields, Values};
use crate::level::{Level, NodeId, Transform};
use crate::player::layers::{Layers, Owner};
use crate::player::walker::{Build, Walker, Wish};

pub struct Character {
    pub walker: Walker,
    pub wish: Wish,
    pub groups: InteractionGroups,
}

pub struct Actor {
    pub owner: Owner,
    pub body: RigidBodyHandle,
    pub character: Option<Character>,
    /// Whether the physics moves it.
    pub is_free: bool,
    /// How many ancestors it has.
    pub depth: usize,
    /// Before and after the last step. A character's is that of its feet.
    pub poses: [Pose; 2],
    /// Where the level had it when the two last agreed.
    pub agreed: Affine3A,
    /// What it was made of.
    pub components: Components,
    pub pieces: Vec<(Piece, Option<ColliderHandle>)>,
}

/// A walker's body, whose origin is at its feet.
pub fn add_capsule(
    world: &mut PhysicsWorld,
    owner: Owner,
    build: Build,
    groups: InteractionGroups,
    feet: Vec3,
) -> RigidBodyHandle {
    let collider = ColliderBuilder::new(SharedShape::new(build.capsule())).translation(build.center(Vec3::ZERO));
    let body = RigidBodyBuilder::kinematic_position_based().translation(feet);
    world.insert(body, collider.collision_groups(groups).user_data(owner.data())).0
}

impl Actor {
    pub fn new(
        level: &Level,
        node: NodeId,
        pieces: Vec<Piece>,
        world: &mut PhysicsWorld,
        shapes: &mut Shapes,
        layers: &mut Layers,
    ) -> Self {
        let (components, agreed) = (level.node(node).components.clone(), level.placed(node).world);
        let (owner, mut pose) = (Owner { node, serial: level.links(node).serial, is_scenery: false }, split(agreed).0);
        let is_dynamic = motion(level, node) == "dynamic";
        let character = components.get(Component::Character).map(|it| {
            let [height, radius, step, slope] = ["height", "radius", "step", "slope"].map(|name| it.number(name));
            let walker = Walker::new(Build { height, radius: radius.min(height / 2.0), step, slope });
            Character { walker, wish: Wish::default(), groups: layers.of(it) }
        });
        let body = match (&character, components.get(Component::Body)) {
            (Some(it), _) => {
                pose = Pose::from_translation(pose.translation);
                add_capsule(world, owner, it.walker.build, it.groups, pose.translation)
            }
            (None, Some(it)) if is_dynamic => {
                // Files give both in the node's own space.
                let [velocity, spin] = ["velocity", "spin"].map(|name| pose.rotation * Vec3::from(it.numbers(name)));
                let body =
                    RigidBodyBuilder::dynamic().linvel(velocity).angvel(spin).gravity_scale(it.number("gravity"));
                world.insert_body(body.pose(pose).ccd_enabled(true))
            }
            _ if motion(level, node) == "kinematic" => {
                world.insert_body(RigidBodyBuilder::kinematic_position_based().pose(pose))
            }
            _ => world.insert_body(RigidBodyBuilder::fixed().pose(pose)),
        };
        let unset = Fields::new();
        let mut collider = |piece: &Piece| {
            let it = Values { component: Component::Collider, set: piece.collider.as_ref().unwrap_or(&unset) };
            let builder = ColliderBuilder::new(shapes.of(level, piece, it, is_dynamic)?).position(piece.pose);
            let builder = builder.friction(it.number("friction")).restitution(it.number("bounce"));
            let builder = builder.restitution_combine_rule(CoefficientCombineRule::Max).collision_groups(layers.of(it));
            let seen = ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED;
            let builder = if it.is_on("trigger") {
                builder.sensor(true).active_collision_types(seen).density(0.0)
            } else {
                builder
            };
            Some(builder.user_data(owner.data()).build())
        };
        let colliders: Vec<_> = pieces.iter().map(&mut collider).collect();
        let (mass, volume) = (
            components.get(Component::Body).map_or(1.0, |it| it.number("mass")),
            colliders.iter().flatten().map(Collider::mass).sum::<f32>(),
        );
        if volume <= 0.0 {
            world.bodies[body].set_additional_mass(mass, true);
        }
        let handles = colliders.into_iter().map(|collider| {
            let mut collider = collider?;
            collider.set_density(if volume > 0.0 { collider.density() * mass / volume } else { 0.0 });
            Some(world.insert_collider(collider, Some(body)))
        });
        let pieces = pieces.into_iter().zip(handles).collect();
        world.bodies[body].recompute_mass_properties_from_colliders(&world.colliders);
        let (is_free, depth) = (is_dynamic || character.is_some(), level.ancestors(node).count());
        Self { owner, body, character, is_free, depth, poses: [pose; 2], agreed, components, pieces }
    }

    pub fn is_made_of(&self, level: &Level, pieces: &[Piece]) -> bool {
        let (node, now) = (self.owner.node, &level.node(self.owner.node).components);
        let is_same =
            |component| self.components.get(component).map(|it| it.set) == now.get(component).map(|it| it.set);
        level.links(node).serial == self.owner.serial
            && [Component::Body, Component::Character].into_iter().all(is_same)
            && self.pieces.len() == pieces.len()
            && self.pieces.iter().zip(pieces).all(|((old, _), new)| old.has_shape_of(new))
    }

    /// Tells the level where it is, some way `back` through its last step.
    pub fn show(&self, level: &mut Level, back: f32) {
        let (node, pose) = (
            self.owner.node,
            if self.poses[0] == self.poses[1] { self.poses[1] } else { self.poses[1].lerp(&self.poses[0], back) },
        );
        let (to_parent, now) = (level.parent_world(node).inverse(), level.node(node).transform);
        let world = Affine3A::from_scale_rotation_translation(split(self.agreed).1, pose.rotation, pose.translation);
        let Transform { translation, rotation, .. } = Transform::from_matrix((to_parent * world).into());
        // A character faces where its script says.
        let new =
            Transform { translation, rotation: if self.character.is_some() { now.rotation } else { rotation }, ..now };
        if !new.translation.abs_diff_eq(now.translation, 1e-6) || !new.rotation.abs_diff_eq(now.rotation, 1e-6) {
            level.edit(node, |it| it.transform = new);
        }
    }
}
