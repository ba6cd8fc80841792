//! Keeps rapier's world and the level in step: each follows what the other has moved.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result};
use fra::glam::Vec3;
use rapier3d::prelude::*;

use super::actor::{Actor, Character, add_capsule};
use super::contacts::Contacts;
use super::driven::{drive, publish};
use super::scenery::Scenery;
use super::shapes::{Shapes, is_active, leads, pieces, split};
use crate::level::{Changes, Component, Level, NodeId};
use crate::player::bodies::Bodies;
use crate::player::layers::{CHARACTERS, Layers, Owner, PLAYER, groups};
use crate::player::surroundings::Obstacles;
use crate::player::walker::{Bump, Walker};

const STEP: f64 = 1.0 / 60.0;
/// How hard a walker pushes, in newtons.
const PUSH: f32 = 600.0;

#[derive(Default)]
pub struct Physics {
    pub world: PhysicsWorld,
    pub layers: Layers,
    pub contacts: Contacts,
    actors: BTreeMap<NodeId, Actor>,
    /// The object that each node was part of when it last changed.
    leaders: HashMap<NodeId, NodeId>,
    scenery: Scenery,
    shapes: Shapes,
    player: Option<RigidBodyHandle>,
    changed: BTreeSet<NodeId>,
    /// Where the level has put bodies, which get there with the next steps.
    targets: HashMap<RigidBodyHandle, Pose>,
    /// How far its clock is ahead of the game's, by less than a step.
    ahead: f64,
}

impl Physics {
    pub fn new(level: &Level) -> Self {
        let changed = level.with_components().filter(|(_, it)| it.is_physical()).map(|(node, _)| node).collect();
        Self { changed, ..Self::default() }
    }

    pub fn note(&mut self, changes: &Changes) {
        self.changed.extend(&changes.nodes);
        if !changes.reused.is_empty() {
            self.actors
                .values_mut()
                .flat_map(|it| &mut it.character)
                .for_each(|it| it.walker.forget_ground(&changes.reused));
        }
    }

    /// Catches up with the level.
    pub fn refresh(&mut self, level: &Level, bodies: &Bodies) {
        let (mut leader_of, mut stale) = (level.nearest(|node| leads(&level.node(node).components)), BTreeSet::new());
        for node in std::mem::take(&mut self.changed) {
            stale.extend(self.leaders.remove(&node));
            if !self.world.bodies.is_empty() {
                self.targets.extend(self.scenery.update(level, bodies, &mut self.world, node));
            }
            if !level.contains(node) {
                stale.extend(leader_of(node).filter(|leader| self.actors.contains_key(leader)));
            }
            if !level.contains(node) || level.placed(node).is_scenery {
                continue;
            }
            let is_compound =
                |leader: &NodeId| *leader == node || !level.node(*leader).components.has(Component::Character);
            let alone = level.node(node).components.has(Component::Collider).then_some(node);
            if let Some(leader) = leader_of(node).filter(is_compound).or(alone) {
                self.leaders.insert(node, leader);
                stale.insert(leader);
            }
        }
        for node in stale {
            self.refresh_actor(level, node, is_active(level, node) && self.leaders.get(&node) == Some(&node));
        }
    }

    fn refresh_actor(&mut self, level: &Level, node: NodeId, is_wanted: bool) {
        let (world, is_character) = (level.placed(node).world, level.node(node).components.has(Component::Character));
        let is_wanted = is_wanted && world.is_finite();
        let pieces = if is_wanted && !is_character { pieces(level, node) } else { Vec::new() };
        let Some(actor) = self.actors.get_mut(&node).filter(|it| is_wanted && it.is_made_of(level, &pieces)) else {
            let old = self.actors.remove(&node).and_then(|old| Some((self.world.remove_body(old.body)?, old)));
            if is_wanted {
                let mut actor = Actor::new(level, node, pieces, &mut self.world, &mut self.shapes, &mut self.layers);
                old.into_iter().for_each(|(body, old)| self.keep_motion(&body, old, &mut actor));
                publish(&mut self.world, actor.body);
                self.actors.insert(node, actor);
            }
            return;
        };
        for ((old, collider), new) in actor.pieces.iter_mut().zip(pieces) {
            if !old.pose.translation.abs_diff_eq(new.pose.translation, 1e-4)
                || !old.pose.rotation.abs_diff_eq(new.pose.rotation, 1e-4)
            {
                collider.iter().for_each(|it| self.world.colliders[*it].set_position_wrt_parent(new.pose));
                *old = new;
            }
        }
        let before = std::mem::replace(&mut actor.agreed, world);
        let pose = if is_character { Pose::from_translation(world.translation.into()) } else { split(world).0 };
        if if is_character { before.translation.abs_diff_eq(world.translation, 1e-5) } else { before == world } {
            return;
        }
        if actor.is_free {
            self.world.bodies[actor.body].set_position(pose, true);
            actor.poses = [pose; 2];
            actor.character.iter_mut().for_each(|it| it.walker = Walker::new(it.walker.build));
            publish(&mut self.world, actor.body);
        } else {
            self.targets.insert(actor.body, pose);
        }
    }

    /// An object that is made anew goes on as it went, unless it was given another velocity.
    fn keep_motion(&mut self, body: &RigidBody, old: Actor, new: &mut Actor) {
        let given =
            |actor: &Actor| actor.components.get(Component::Body).map(|it| (it.get("velocity"), it.get("spin")));
        if old.owner != new.owner || given(&old) != given(new) {
            return;
        }
        if let Some((old, new)) = old.character.zip(new.character.as_mut()) {
            new.walker.velocity = old.walker.velocity;
        } else if body.is_dynamic() && new.is_free {
            self.world.bodies[new.body].set_linvel(body.linvel(), true);
            self.world.bodies[new.body].set_angvel(body.angvel(), true);
        }
    }

    pub fn obstacles<'a>(&'a self, level: &'a Level, bodies: &'a Bodies) -> Obstacles<'a> {
        let (groups, except) = (groups(CHARACTERS, Group::ALL), [Some(Owner::PLAYER.node), None]);
        Obstacles { level, bodies, physics: &self.world, groups, except, has_triggers: false }
    }

    pub fn character(&mut self, level: &Level, node: NodeId) -> Result<&mut Character> {
        let character = self.actors.get_mut(&node).and_then(|actor| actor.character.as_mut());
        character.with_context(|| format!("{} is no character, or is hidden", level.label(node)))
    }

    pub fn body(&mut self, level: &Level, node: NodeId) -> Result<&mut RigidBody> {
        let actor = self.actors.get(&node).filter(|actor| actor.character.is_none());
        Ok(&mut self.world.bodies
            [actor.with_context(|| format!("{} has no body, or is hidden", level.label(node)))?.body])
    }

    /// Gives the first-person player a body at its feet, or with none takes that away.
    pub fn place_player(&mut self, player: Option<(&Walker, Vec3)>, dt: f32) {
        let Some((walker, feet)) = player.filter(|_| !self.actors.is_empty()) else {
            return self.player.take().into_iter().for_each(|body| drop(self.world.remove_body(body)));
        };
        let add = || add_capsule(&mut self.world, Owner::PLAYER, walker.build, groups(CHARACTERS, Group::ALL), feet);
        self.targets.insert(*self.player.get_or_insert_with(add), Pose::from_translation(feet));
        self.bump(PLAYER, &walker.bumps, dt);
    }

    /// Has a walker push the bodies that are in its way.
    fn bump(&mut self, walker: usize, bumps: &[Bump], dt: f32) {
        self.contacts.note_bumps(walker, bumps);
        for bump in bumps.iter().filter(|bump| bump.normal.y.abs() < 0.7) {
            let Some(body) = self.actors.get(&bump.owner.node).map(|actor| &mut self.world.bodies[actor.body]) else {
                continue;
            };
            let way = -bump.normal.with_y(0.0).normalize();
            let lag = bump.speed - body.velocity_at_point(bump.position).dot(way);
            if body.is_dynamic() && lag > 0.0 {
                // A push at one point turns it too, so a part of its mass is enough.
                body.apply_impulse_at_point(way * (lag * body.mass() * 0.3).min(PUSH * dt), bump.position, true);
            }
        }
    }

    /// `gravity` is that of characters.
    pub fn advance(&mut self, level: &mut Level, bodies: &Bodies, gravity: f32, dt: f64) {
        if self.actors.is_empty() && self.world.bodies.is_empty() {
            return self.contacts.update(&self.world);
        }
        let steps = ((dt - self.ahead) / STEP - 1e-6).ceil().max(0.0);
        self.ahead += steps * STEP - dt;
        for left in (1..=steps as u32).rev() {
            self.step(level, bodies, gravity, left);
        }
        if steps > 0.0 {
            self.targets.clear();
            self.actors.values_mut().flat_map(|it| &mut it.character).for_each(|it| it.wish = Default::default());
        }
        let mut free: Vec<_> = self.actors.values_mut().filter(|actor| actor.is_free).collect();
        free.sort_by_key(|actor| actor.depth);
        free.iter().for_each(|actor| actor.show(level, (self.ahead / STEP).max(0.0) as f32));
        free.into_iter().for_each(|actor| actor.agreed = level.placed(actor.owner.node).world);
    }

    /// `left` counts this one.
    fn step(&mut self, level: &Level, bodies: &Bodies, gravity: f32, left: u32) {
        let dt = STEP as f32;
        for (body, target) in &self.targets {
            self.world.bodies.get_mut(*body).into_iter().for_each(|body| drive(body, *target, left));
        }
        self.scenery.gather(level, bodies, &mut self.world, dt);
        self.world.step();
        self.contacts.update(&self.world);
        let mut bumps = Vec::new();
        for Actor { owner, body, character, poses, .. } in self.actors.values_mut().filter(|actor| actor.is_free) {
            let Some(Character { walker, wish, groups }) = character else {
                *poses = [poses[1], *self.world.bodies[*body].position()];
                continue;
            };
            let (groups, except) = (*groups, [Some(owner.node), None]);
            let obstacles = Obstacles { level, bodies, physics: &self.world, groups, except, has_triggers: false };
            let mut feet = poses[1].translation;
            feet += walker.ride(feet, &obstacles, dt).unwrap_or_default().0;
            feet += walker.step(feet, *wish, gravity, &obstacles, dt);
            *poses = [poses[1], Pose::from_translation(feet)];
            drive(&mut self.world.bodies[*body], poses[1], 1);
            bumps.push((owner.serial, walker.bumps.clone()));
        }
        bumps.into_iter().for_each(|(walker, bumps)| self.bump(walker, &bumps, dt));
    }
}
