//! A capsule that rapier's character controller moves: the first-person player, or any object that is a character.

use std::collections::BTreeSet;

use fra::glam::{Affine3A, Vec3};
use rapier3d::control::{CharacterLength, KinematicCharacterController};
use rapier3d::parry::query::{ShapeCastHit, ShapeCastOptions, distance};
use rapier3d::prelude::*;

use super::bodies::Bodies;
use super::layers::Owner;
use super::surroundings::{Obstacles, Surroundings};
use crate::level::NodeId;

/// The gap that the controller keeps from every surface.
pub const SKIN: f32 = 0.02;
/// A gap that still counts as touching.
const TOUCH: f32 = 0.06;
/// For how long after leaving a ledge a jump still works, in seconds.
const LEDGE_GRACE: f32 = 0.1;
pub const TOP_SPEED: f32 = 100.0;

/// In metres and radians.
#[derive(Clone, Copy)]
pub struct Build {
    pub height: f32,
    pub radius: f32,
    /// The highest that it walks up.
    pub step: f32,
    /// The steepest floor.
    pub slope: f32,
}

impl Default for Build {
    fn default() -> Self {
        Self { height: 1.8, radius: 0.3, step: 0.35, slope: 50_f32.to_radians() }
    }
}

impl Build {
    pub fn capsule(&self) -> Capsule {
        Capsule::new_y(self.height / 2.0 - self.radius, self.radius)
    }

    pub fn center(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * (self.height / 2.0)
    }

    fn region(&self, feet: Vec3, margin: f32) -> Aabb {
        Aabb::from_half_extents(self.center(feet), Vec3::new(self.radius, self.height / 2.0, self.radius) + margin)
    }

    fn controller(&self, snaps: bool) -> KinematicCharacterController {
        let [offset, snap] = [SKIN, 0.2].map(CharacterLength::Absolute);
        KinematicCharacterController {
            up: Vec3::Y,
            offset,
            slide: true,
            // Its own stops at a step that it comes to slowly.
            autostep: None,
            max_slope_climb_angle: self.slope,
            min_slope_slide_angle: self.slope,
            snap_to_ground: snaps.then_some(snap),
            normal_nudge_factor: 1e-4,
        }
    }
}

/// In metres a second.
#[derive(Clone, Copy, Default)]
pub struct Wish {
    pub velocity: Vec3,
    /// 0 for none.
    pub jump: f32,
}

/// Something that it has run into or stands on.
#[derive(Clone, Copy)]
pub struct Bump {
    pub owner: Owner,
    pub position: Vec3,
    /// Towards the walker.
    pub normal: Vec3,
    pub speed: f32,
}

#[derive(Default)]
pub struct Walker {
    pub build: Build,
    pub velocity: Vec3,
    /// Of its last step.
    pub bumps: Vec<Bump>,
    /// What it stands on, and where that was at the last step.
    ground: Option<(NodeId, Affine3A)>,
    /// What is left of [`LEDGE_GRACE`].
    grace: f32,
}

/// A cast that stops a skin short of what it hits, and is free to leave what it touches.
fn within(reach: f32) -> ShapeCastOptions {
    ShapeCastOptions {
        max_time_of_impact: reach,
        target_distance: SKIN,
        stop_at_penetration: false,
        compute_impact_geometry_on_penetration: true,
    }
}

impl Walker {
    pub fn new(build: Build) -> Self {
        Self { build, ..Self::default() }
    }

    pub fn ground(&self) -> Option<NodeId> {
        self.ground.map(|(node, _)| node)
    }

    /// To be called with the ids that have gone to other nodes.
    pub fn forget_ground(&mut self, reused: &BTreeSet<NodeId>) {
        self.ground.take_if(|(node, _)| reused.contains(node));
    }

    /// How far the ground has carried it since its last step, and by what angle it has turned it.
    pub fn ride(&mut self, feet: Vec3, obstacles: &Obstacles, dt: f32) -> Option<(Vec3, f32)> {
        let (ground, before) = self.ground?;
        let placed = Some(obstacles.level.placed(ground)).filter(|it| it.world != before && it.visible && it.solid)?;
        let motion = placed.world * before.inverse();
        let (carry, facing) = (motion.transform_point3(feet) - feet, motion.transform_vector3(Vec3::Z));
        carry.is_finite().then(|| {
            let others = self.surroundings(
                &Obstacles { except: [obstacles.except[0], Some(ground)], ..*obstacles },
                feet,
                carry,
            );
            (self.slide(&others, &self.build.controller(false), Vec3::ZERO, carry, dt), f32::atan2(facing.x, facing.z))
        })
    }

    /// Gives how far it has come.
    pub fn step(&mut self, feet: Vec3, wish: Wish, gravity: f32, obstacles: &Obstacles, dt: f32) -> Vec3 {
        let motion = self.steer(wish, gravity, dt);
        let (around, is_grounded) = (self.surroundings(obstacles, feet, motion), self.ground.is_some());
        let controller = self.build.controller(is_grounded);
        // With no motion, the controller pushes the capsule out of whatever has moved into it.
        let pushed = self.slide(&around, &controller, Vec3::ZERO, Vec3::ZERO, dt);
        self.bumps.clear();
        let mut offset = pushed + self.slide(&around, &controller, pushed, motion, dt);
        let (way, length) = motion.with_y(0.0).normalize_and_length();
        if is_grounded && length > 0.0 && (offset - pushed).dot(way) < length * 0.99 {
            offset = self
                .climb(&around, pushed, way, length)
                .filter(|over| (over - offset).dot(way) > 1e-4)
                .unwrap_or(offset);
        }
        self.bumps.iter_mut().for_each(|bump| bump.position += self.build.center(feet));
        if self.bumps.iter().any(|bump| bump.normal.y < -0.5) {
            self.velocity.y = self.velocity.y.min(0.0);
        }
        self.ground = None;
        if self.velocity.y <= 0.0
            && let Some((owner, gap)) = self.floor(&around, offset, is_grounded)
        {
            offset.y -= gap;
            self.bumps.push(Bump { owner, position: feet + offset, normal: Vec3::Y, speed: -self.velocity.y });
            self.velocity.y = 0.0;
            self.ground = (owner != Owner::PLAYER).then(|| (owner.node, obstacles.level.placed(owner.node).world));
        }
        offset
    }

    /// Updates the velocity, and gives how far it wants to go.
    fn steer(&mut self, wish: Wish, gravity: f32, dt: f32) -> Vec3 {
        let grip = if self.ground.is_some() { 60.0 } else { 25.0 };
        self.velocity = self.velocity.move_towards(wish.velocity.with_y(self.velocity.y), grip * dt);
        self.grace = if self.ground.is_some() { LEDGE_GRACE } else { self.grace - dt };
        if self.grace > 0.0 && wish.jump > 0.0 {
            self.velocity.y = self.velocity.y.max(wish.jump);
        }
        if self.velocity.y > 0.0 {
            (self.ground, self.grace) = (None, 0.0);
        }
        let before = self.velocity;
        if self.ground.is_none() {
            self.velocity.y = (self.velocity.y - gravity * dt).clamp(-TOP_SPEED, TOP_SPEED);
        }
        // The mean makes a jump equally high at every frame rate.
        before.midpoint(self.velocity) * dt
    }

    fn surroundings(&self, obstacles: &Obstacles, feet: Vec3, motion: Vec3) -> Surroundings {
        obstacles.around(&self.build.region(feet, motion.length().min(TOP_SPEED) + self.build.step + TOUCH))
    }

    /// How far the capsule gets.
    fn slide(
        &mut self,
        around: &Surroundings,
        controller: &KinematicCharacterController,
        from: Vec3,
        motion: Vec3,
        dt: f32,
    ) -> Vec3 {
        let moved = controller.move_shape(
            dt,
            &around.queries(),
            &self.build.capsule(),
            &Pose::from_translation(from),
            motion,
            |it| {
                let (owner, normal) = (Owner::of(&around.colliders[it.handle]), it.hit.normal1);
                self.bumps.push(Bump {
                    owner,
                    position: it.hit.witness1,
                    normal,
                    speed: (-self.velocity.dot(normal)).max(0.0),
                });
            },
        );
        if moved.translation.is_finite() { moved.translation } else { Vec3::ZERO }
    }

    /// Where the capsule gets by going up, along and down again, if that is onto a step.
    fn climb(&self, around: &Surroundings, from: Vec3, way: Vec3, length: f32) -> Option<Vec3> {
        let cast = |from, way, reach| {
            around.queries().cast_shape(&Pose::from_translation(from), way, &self.build.capsule(), within(reach))
        };
        let free = |from, way, reach| cast(from, way, reach).map_or(reach, |(_, hit)| hit.time_of_impact);
        let rise = free(from, Vec3::Y, self.build.step + SKIN);
        let over = from + Vec3::Y * rise + way * free(from + Vec3::Y * rise, way, length);
        let (_, hit) = cast(over, Vec3::NEG_Y, rise)?;
        let is_low = hit.witness1.y - (from.y - self.build.height / 2.0) <= self.build.step;
        (is_low && self.is_floor(around, &hit)).then(|| over - Vec3::Y * hit.time_of_impact)
    }

    /// Whether a hit is on a floor, or on the edge of one.
    fn is_floor(&self, around: &Surroundings, hit: &ShapeCastHit) -> bool {
        let inside =
            Ray::new(hit.witness1 - hit.normal1.with_y(0.0).normalize_or_zero() * 0.01 + Vec3::Y * 0.05, Vec3::NEG_Y);
        let top = || around.queries().cast_ray_and_get_normal(&inside, 0.07, true).map(|(_, it)| it.normal.y);
        hit.normal1.y >= self.build.slope.cos()
            || hit.normal1.y > 0.0 && top().is_some_and(|up| up >= self.build.slope.cos())
    }

    /// What the capsule can stand on, and how far below. The controller's own answer counts steep walls too.
    fn floor(&self, around: &Surroundings, at: Vec3, had_ground: bool) -> Option<(Owner, f32)> {
        // A slimmer foot does not catch on a wall that the capsule leans against. On the edge of a step, it would miss.
        let mut hits = [self.build.radius - SKIN, self.build.radius]
            .into_iter()
            .take(1 + usize::from(had_ground))
            .filter_map(|radius| {
                let pose = Pose::from_translation(at - Vec3::Y * (self.build.height / 2.0 - radius));
                around.queries().cast_shape(&pose, Vec3::NEG_Y, &Ball::new(radius), within(TOUCH))
            });
        let (handle, hit) =
            hits.find(|(_, hit)| hit.normal1.y >= self.build.slope.cos() || had_ground && self.is_floor(around, hit))?;
        Some((Owner::of(&around.colliders[handle]), if hit.normal1.y > 0.999 { hit.time_of_impact } else { 0.0 }))
    }

    /// Whether it touches the mesh of one of the nodes, which are sorted, or is inside one.
    pub fn touches(&self, feet: Vec3, bodies: &Bodies, nodes: &[NodeId]) -> bool {
        let is_one = |node| nodes.binary_search(&node).is_ok();
        let is_near = |triangle: &Triangle| {
            distance(&Pose::IDENTITY, &self.build.capsule(), &Pose::IDENTITY, triangle)
                .is_ok_and(|gap| gap.distance <= TOUCH)
        };
        let mut touches = self.ground().is_some_and(is_one);
        bodies.near(&self.build.region(feet, TOUCH), is_one, |_, triangles| {
            touches = touches || triangles.iter().any(is_near)
        });
        touches || bodies.encloses(nodes, self.build.center(feet))
    }
}
