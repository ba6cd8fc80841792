//! The running level: what the editor changes, the player walks through, and scripts see as `engine`.

mod bodies;
mod canvas;
mod controls;
mod eye;
mod first_person;
mod hud;
mod layers;
mod physics;
mod services;
mod start;
mod surroundings;
mod walker;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result};
use fra::Camera;
use fra::glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::prelude::{Group, Shape};

use crate::level::{Changes, Component, Level, NodeId, Serial, Stage, Transform};
pub use bodies::{Bodies, Hit};
pub use canvas::{Canvas, Item, unit};
pub use controls::{Control, Controls, Pad, actions_of};
pub use eye::Eye;
use first_person::{EYE_HEIGHT, FirstPerson, feet};
use hud::Hud;
use layers::Owner;
pub use layers::PLAYER;
pub use physics::{Event, Physics, plain_shape};
pub use services::Services;
use surroundings::Obstacles;
pub use walker::{TOP_SPEED, Wish};

/// What a script has asked for, to be done once it has returned.
pub enum Request {
    Load(PathBuf),
    Quit,
}

/// What a script may change of how its game is seen and steered.
pub struct Mode {
    /// If not, the view is the script's, and there is no player.
    pub is_first_person: bool,
    pub locks_cursor: bool,
}

impl Default for Mode {
    fn default() -> Self {
        Self { is_first_person: true, locks_cursor: true }
    }
}

pub struct World {
    pub level: Level,
    pub stage: Stage,
    pub services: Rc<RefCell<Services>>,
    pub eye: Eye,
    pub lens: Camera,
    pub mode: Mode,
    pub player: FirstPerson,
    pub controls: Controls,
    pub hud: Hud,
    pub canvas: Canvas,
    /// The particles that emitters are to start with the next picture.
    pub bursts: BTreeMap<Serial, u32>,
    /// Seconds of play.
    pub time: f64,
    pub request: Option<Request>,
    /// Only while a game runs.
    physics: Option<Physics>,
    bodies: Bodies,
    /// What the bodies know of, and the stage does not yet.
    unstaged: Changes,
}

impl World {
    pub fn new(services: &Rc<RefCell<Services>>, mut level: Level) -> Result<Self> {
        let (services, mut stage) = (services.clone(), Stage::new(&services.borrow().assets.engine));
        let changes = level.take_changes();
        stage.sync(&level, &changes)?;
        let (eye, lens, mode, player, controls, hud, canvas, bursts, time, request, bodies, unstaged) =
            Default::default();
        Ok(Self {
            level,
            stage,
            services,
            eye,
            lens,
            mode,
            player,
            controls,
            hud,
            canvas,
            bursts,
            time,
            request,
            physics: None,
            bodies,
            unstaged,
        })
    }

    pub fn camera(&self) -> Camera {
        self.eye.camera(&self.lens)
    }

    /// Forgets all of the last game, and with `plays` is ready for the next.
    pub fn restart(&mut self, plays: bool) {
        (self.mode, self.player, self.canvas, self.bursts, self.time, self.request) = Default::default();
        self.hud.clear();
        self.physics = plays.then(|| Physics::new(&self.level));
    }

    fn take_changes(&mut self) {
        let changes = self.level.take_changes();
        self.bodies.note(&changes);
        self.player.walker.forget_ground(&changes.reused);
        self.physics.iter_mut().for_each(|physics| physics.note(&changes));
        self.unstaged.add(changes);
    }

    /// Brings the scene up to date with the level.
    pub fn sync(&mut self) {
        self.take_changes();
        if let Err(error) = self.stage.sync(&self.level, &std::mem::take(&mut self.unstaged)) {
            crate::terminal::report("warning", &format!("{error:#}"));
        }
    }

    fn refresh_bodies(&mut self) {
        self.take_changes();
        self.bodies.refresh(&self.level);
    }

    /// Moves the clips on.
    pub fn animate(&mut self, dt: f32) -> Result<()> {
        self.sync();
        self.stage.animate(&mut self.level, dt)
    }

    /// The physics, with all that has changed in the level.
    pub fn physics(&mut self) -> Result<(&mut Physics, &Level)> {
        self.refresh_bodies();
        let physics = self.physics.as_mut().context("it is for play mode")?;
        physics.refresh(&self.level, &self.bodies);
        Ok((physics, &self.level))
    }

    /// Moves the bodies, the characters and the player on, and gives what has met.
    pub fn simulate(&mut self, dt: f64) -> Result<Vec<Event>> {
        self.physics()?;
        let mut physics = self.physics.take().context("it is for play mode")?;
        physics.advance(&mut self.level, &self.bodies, self.player.gait.gravity, dt);
        if self.mode.is_first_person {
            self.player.advance(
                &mut self.eye,
                &physics.obstacles(&self.level, &self.bodies),
                &self.controls,
                dt as f32,
            );
        }
        physics.place_player(self.mode.is_first_person.then_some((&self.player.walker, feet(&self.eye))), dt as f32);
        Ok(std::mem::take(&mut self.physics.insert(physics).contacts.events))
    }

    pub fn teleport(&mut self, position: Vec3) {
        self.eye.position = position;
        self.player.teleported();
    }

    /// Puts the view where a node is, looking along its -Z. A camera gives it its lens too.
    pub fn look_through(&mut self, node: NodeId) {
        let pose = Transform::from_matrix(self.level.placed(node).world.into());
        let components = &self.level.node(node).components;
        self.eye = Eye::at(
            pose.translation + Vec3::Y * if components.has(Component::Start) { EYE_HEIGHT } else { 0.0 },
            pose.rotation,
        );
        self.lens.fov_y = components.get(Component::Camera).map_or(self.lens.fov_y, |camera| camera.number("fov"));
        self.player.teleported();
    }

    /// Goes to the level's own start or camera, and gives whether it has one.
    pub fn go_to(&mut self, component: Component) -> bool {
        self.level.own_object_with(component).map(|node| self.look_through(node)).is_some()
    }

    /// Puts the player on the level's floor, unless it `may_stay` and has ground under it.
    pub fn go_to_floor(&mut self, may_stay: bool) -> Result<()> {
        self.physics()?;
        let obstacles = self.physics.as_ref().context("it is for play mode")?.obstacles(&self.level, &self.bodies);
        let stays = may_stay && obstacles.cast_ray(self.eye.position, Vec3::NEG_Y, f32::MAX).is_some();
        if !stays && let Some(floor) = start::floor(&obstacles) {
            self.teleport(floor + Vec3::Y * EYE_HEIGHT);
            self.eye.aim(self.eye.yaw, 0.0);
        }
        Ok(())
    }

    /// Whether the player touches a node or anything under it.
    pub fn player_touches(&mut self, node: NodeId) -> bool {
        self.refresh_bodies();
        let mut nodes = self.level.subtrees(&[node]);
        nodes.sort_unstable();
        let is_met =
            |it: &Physics| nodes.iter().any(|node| it.contacts.are_together([self.level.links(*node).serial, PLAYER]));
        self.physics.as_ref().is_some_and(is_met) || self.player.walker.touches(feet(&self.eye), &self.bodies, &nodes)
    }

    /// What a shape meets first, of the layers that are named or else of all. The player is not among it.
    pub fn cast_shape(
        &mut self,
        shape: &dyn Shape,
        (from, direction, reach): (Vec3, Vec3, f32),
        layers: &[String],
        except: Option<NodeId>,
        has_triggers: bool,
    ) -> Result<Option<Hit>> {
        self.physics()?;
        let physics = self.physics.as_ref().context("it is for play mode")?;
        let groups =
            layers::groups(Group::ALL, if layers.is_empty() { Group::ALL } else { physics.layers.known(layers) });
        let except = [Some(Owner::PLAYER.node), except];
        Ok(Obstacles { groups, except, has_triggers, ..physics.obstacles(&self.level, &self.bodies) }
            .cast(shape, from, direction, reach))
    }

    /// The nearest visible surface along a direction of length 1.
    pub fn cast_ray(&mut self, from: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        self.refresh_bodies();
        self.bodies.cast_ray(from, direction, reach, |node| self.level.placed(node).visible)
    }

    /// A box around the nodes and all under them: around their meshes, or else their origins.
    pub fn bounds(&mut self, nodes: &[NodeId]) -> Option<Aabb> {
        self.refresh_bodies();
        let origins = || Aabb::from_points(nodes.iter().map(|node| self.level.position(*node)));
        self.bodies.bounds(&self.level.subtrees(nodes)).or_else(|| nodes.first().map(|_| origins()))
    }

    /// How far a node must rise to rest on what lies under it: negative to fall. None if nothing does.
    pub fn rise_to_ground(&mut self, node: NodeId, ignored: &HashSet<NodeId>) -> Option<f32> {
        let bounds = self.bounds(&[node])?;
        let bottom = self.bodies.vertices(&self.level.subtrees(&[node])).map(|vertex| vertex.y).reduce(f32::min);
        let counts = |node| !ignored.contains(&node) && self.level.placed(node).visible;
        // Rays start at its top, so that what has sunk into the ground comes up.
        let probes = [(0.0, 0.0), (-0.9, -0.9), (-0.9, 0.9), (0.9, -0.9), (0.9, 0.9)]
            .map(|(x, z)| bounds.center() + bounds.half_extents() * Vec3::new(x, 1.0, z) + Vec3::Y * 1e-3);
        let hits = probes.into_iter().filter_map(|from| self.bodies.cast_ray(from, Vec3::NEG_Y, f32::MAX, counts));
        Some(hits.map(|hit| hit.position.y).reduce(f32::max)? - bottom.unwrap_or(bounds.mins.y))
    }
}
