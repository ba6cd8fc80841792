//! The first-person player: a capsule that rapier's character controller moves.

use std::collections::BTreeSet;

use fra::Key;
use fra::glam::{Affine3A, Vec3};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::partitioning::Bvh;
use rapier3d::parry::query::{DefaultQueryDispatcher, ShapeCastOptions, distance};
use rapier3d::prelude::*;

use super::{Bodies, Controls, Eye};
use crate::level::{Level, NodeId};

const HEIGHT: f32 = 1.8;
const RADIUS: f32 = 0.3;
/// Above the feet.
const EYE_HEIGHT: f32 = 1.65;
const STEP_HEIGHT: f32 = 0.35;
/// The gap that the controller keeps from every surface.
const SKIN: f32 = 0.02;
/// A gap that still counts as touching.
const TOUCH: f32 = 0.06;
const STEEPEST_FLOOR: f32 = 50_f32.to_radians();
/// For how long after leaving a ledge a jump still works, in seconds.
const LEDGE_GRACE: f32 = 0.1;
const LONGEST_STEP: f32 = 1.0 / 60.0;
pub const TOP_SPEED: f32 = 100.0;

const CONTROLLER: KinematicCharacterController = KinematicCharacterController {
    up: Vec3::Y,
    offset: CharacterLength::Absolute(SKIN),
    slide: true,
    autostep: Some(CharacterAutostep {
        max_height: CharacterLength::Absolute(STEP_HEIGHT),
        min_width: CharacterLength::Absolute(0.1),
        include_dynamic_bodies: false,
    }),
    max_slope_climb_angle: STEEPEST_FLOOR,
    min_slope_slide_angle: STEEPEST_FLOOR,
    snap_to_ground: Some(CharacterLength::Absolute(0.2)),
    normal_nudge_factor: 1e-4,
};

/// In metres and seconds.
#[derive(Clone, Copy)]
pub struct Gait {
    pub walk_speed: f32,
    pub run_speed: f32,
    pub jump_speed: f32,
    pub gravity: f32,
}

impl Default for Gait {
    fn default() -> Self {
        Self { walk_speed: 5.0, run_speed: 8.0, jump_speed: 7.5, gravity: 20.0 }
    }
}

#[derive(Default)]
pub struct Walker {
    pub gait: Gait,
    pub velocity: Vec3,
    /// What it stands on, and where that was at the last step.
    ground: Option<(NodeId, Affine3A)>,
    /// What is left of [`LEDGE_GRACE`].
    grace: f32,
    /// False until the step after it was put somewhere.
    settled: bool,
}

impl Walker {
    pub fn ground(&self) -> Option<NodeId> {
        self.ground.map(|(node, _)| node)
    }

    /// To be called with the ids that have gone to other nodes.
    pub fn forget_ground(&mut self, reused: &BTreeSet<NodeId>) {
        self.ground.take_if(|(node, _)| reused.contains(node));
    }

    /// To be called when the eye has been put somewhere else.
    pub fn teleported(&mut self) {
        *self = Self { gait: self.gait, ..Self::default() };
    }

    pub fn advance(&mut self, eye: &mut Eye, level: &Level, bodies: &Bodies, controls: &Controls, dt: f32) {
        let blocks = |node| level.placed(node).visible && level.placed(node).solid;
        if !std::mem::replace(&mut self.settled, true) {
            // A camera may hang lower than a person's eyes, which would bury the legs.
            if let Some(floor) = bodies.cast_ray(eye.position, Vec3::NEG_Y, EYE_HEIGHT + SKIN, blocks) {
                eye.position.y = floor.position.y + EYE_HEIGHT + SKIN;
            }
        }
        if let Some((ground, before)) = self.ground.filter(|(node, before)| level.placed(*node).world != *before) {
            let (feet, motion) = (eye.position - Vec3::Y * EYE_HEIGHT, level.placed(ground).world * before.inverse());
            let (carry, facing) = (motion.transform_point3(feet) - feet, motion.transform_vector3(Vec3::Z));
            if carry.is_finite() && blocks(ground) {
                let others = Surroundings::new(bodies, eye, carry, |node| node != ground && blocks(node));
                let slide = KinematicCharacterController { snap_to_ground: None, ..CONTROLLER };
                eye.position += others.slide(&slide, Vec3::ZERO, carry, dt).0;
                eye.aim(eye.yaw + f32::atan2(facing.x, facing.z), eye.pitch);
            }
        }
        let steps = (dt / LONGEST_STEP - 0.01).ceil().max(1.0);
        for _ in 0..steps as u32 {
            let motion = self.steer(eye, controls, dt / steps);
            self.travel(eye, &Surroundings::new(bodies, eye, motion, blocks), level, motion, dt / steps);
        }
    }

    /// Updates the velocity, and gives how far it wants to go.
    fn steer(&mut self, eye: &Eye, controls: &Controls, dt: f32) -> Vec3 {
        let right = controls.axis(&[Key::A, Key::Left], &[Key::D, Key::Right]);
        let back = controls.axis(&[Key::W, Key::Up], &[Key::S, Key::Down]);
        let speed =
            if controls.any(&[Key::ShiftLeft, Key::ShiftRight]) { self.gait.run_speed } else { self.gait.walk_speed };
        let wish = eye.heading() * Vec3::new(right, 0.0, back).normalize_or_zero() * speed;
        let grip = if self.ground.is_some() { 60.0 } else { 25.0 };
        self.velocity = self.velocity.move_towards(wish.with_y(self.velocity.y), grip * dt);

        self.grace = if self.ground.is_some() { LEDGE_GRACE } else { self.grace - dt };
        if self.grace > 0.0 && controls.any(&[Key::Space]) {
            self.velocity.y = self.velocity.y.max(self.gait.jump_speed);
        }
        if self.velocity.y > 0.0 {
            (self.ground, self.grace) = (None, 0.0);
        }
        let before = self.velocity;
        if self.ground.is_none() {
            self.velocity.y = (self.velocity.y - self.gait.gravity * dt).clamp(-TOP_SPEED, TOP_SPEED);
        }
        // The mean makes a jump equally high at every frame rate.
        before.midpoint(self.velocity) * dt
    }

    fn travel(&mut self, eye: &mut Eye, around: &Surroundings, level: &Level, motion: Vec3, dt: f32) {
        let controller = match self.ground {
            Some(_) => CONTROLLER,
            None => KinematicCharacterController { snap_to_ground: None, autostep: None, ..CONTROLLER },
        };
        // With no motion, the controller pushes the capsule out of whatever has moved into it.
        let (pushed, _) = around.slide(&controller, Vec3::ZERO, Vec3::ZERO, dt);
        let (moved, hit_ceiling) = around.slide(&controller, pushed, motion, dt);
        let mut offset = pushed + moved;
        if hit_ceiling {
            self.velocity.y = self.velocity.y.min(0.0);
        }
        self.ground = None;
        if self.velocity.y <= 0.0
            && let Some((node, gap)) = around.floor(offset)
        {
            offset.y -= gap;
            self.velocity.y = 0.0;
            self.ground = Some((node, level.placed(node).world));
        }
        eye.position += offset;
    }

    /// Whether it touches one of the nodes, which are sorted, or is inside one.
    pub fn touches(&self, eye: &Eye, bodies: &Bodies, nodes: &[NodeId]) -> bool {
        let is_one = |node| nodes.binary_search(&node).is_ok();
        let is_near = |triangle: &Triangle| {
            distance(&Pose::IDENTITY, &capsule(), &Pose::IDENTITY, triangle).is_ok_and(|gap| gap.distance <= TOUCH)
        };
        let mut touches = self.ground().is_some_and(is_one);
        bodies.near(&region(eye, TOUCH), is_one, |_, triangles| touches = touches || triangles.iter().any(is_near));
        touches || bodies.encloses(nodes, center(eye))
    }
}

fn capsule() -> Capsule {
    Capsule::new_y(HEIGHT / 2.0 - RADIUS, RADIUS)
}

fn center(eye: &Eye) -> Vec3 {
    eye.position - Vec3::Y * (EYE_HEIGHT - HEIGHT / 2.0)
}

fn region(eye: &Eye, margin: f32) -> Aabb {
    Aabb::from_half_extents(center(eye), Vec3::new(RADIUS, HEIGHT / 2.0, RADIUS) + margin)
}

/// The triangles within reach of one step, as colliders around the capsule's centre.
struct Surroundings {
    colliders: ColliderSet,
    tree: Bvh,
    no_bodies: RigidBodySet,
}

impl Surroundings {
    fn new(bodies: &Bodies, eye: &Eye, motion: Vec3, blocks: impl Fn(NodeId) -> bool) -> Self {
        let (mut colliders, mut tree) = (ColliderSet::new(), Bvh::new());
        bodies.near(&region(eye, motion.length().min(TOP_SPEED) + STEP_HEIGHT + TOUCH), blocks, |node, triangles| {
            let indices = (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| index * 3 + corner)).collect();
            let vertices = triangles.iter().flat_map(|triangle| *triangle.vertices()).collect();
            if let Ok(builder) = ColliderBuilder::trimesh(vertices, indices) {
                let collider = builder.user_data(node as u128).build();
                let bounds = collider.compute_aabb();
                tree.insert(bounds, colliders.insert(collider).into_raw_parts().0);
            }
        });
        Self { colliders, tree, no_bodies: RigidBodySet::new() }
    }

    fn queries(&self) -> QueryPipeline<'_> {
        let (bvh, bodies, colliders) = (&self.tree, &self.no_bodies, &self.colliders);
        QueryPipeline { dispatcher: &DefaultQueryDispatcher, bvh, bodies, colliders, filter: QueryFilter::new() }
    }

    /// How far the capsule gets, and whether it hit its head.
    fn slide(&self, controller: &KinematicCharacterController, from: Vec3, motion: Vec3, dt: f32) -> (Vec3, bool) {
        let mut hit_ceiling = false;
        let moved =
            controller.move_shape(dt, &self.queries(), &capsule(), &Pose::from_translation(from), motion, |contact| {
                hit_ceiling |= contact.hit.normal1.y < -0.5;
            });
        (if moved.translation.is_finite() { moved.translation } else { Vec3::ZERO }, hit_ceiling)
    }

    /// What the capsule can stand on, and how far below. The controller's own answer counts steep walls too.
    fn floor(&self, at: Vec3) -> Option<(NodeId, f32)> {
        let options = ShapeCastOptions {
            max_time_of_impact: TOUCH,
            target_distance: SKIN,
            stop_at_penetration: false,
            compute_impact_geometry_on_penetration: true,
        };
        // A slimmer foot does not catch on a wall that the capsule leans against.
        let foot = Ball::new(RADIUS - SKIN);
        let pose = Pose::from_translation(at - Vec3::Y * (HEIGHT / 2.0 - foot.radius));
        let (handle, hit) = self.queries().cast_shape(&pose, Vec3::NEG_Y, &foot, options)?;
        let is_flat = hit.normal1.y >= STEEPEST_FLOOR.cos();
        let gap = if hit.normal1.y > 0.999 { hit.time_of_impact } else { 0.0 };
        is_flat.then(|| (self.colliders[handle].user_data as NodeId, gap))
    }
}
