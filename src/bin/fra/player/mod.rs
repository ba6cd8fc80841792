//! The running level: what the editor changes, the player walks through, and scripts see as `engine`.

mod bodies;
mod controls;
mod eye;
mod walker;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use fra::Engine;
use fra::glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;

use crate::level::{Changes, Level, NodeId, Stage};
pub use bodies::{Bodies, Hit};
pub use controls::{Control, Controls};
pub use eye::Eye;
pub use walker::{TOP_SPEED, Walker};

const STATUS_SECONDS: f64 = 4.0;

/// What a game shows over the picture.
#[derive(Default)]
pub struct Hud {
    /// From `set_hud_data`: the score, the height, and anything more.
    pub data: Vec<String>,
    /// From `print_status`, with the time at which it was given.
    status: Option<(String, f64)>,
    /// From `get_status_line`.
    pub line: String,
    /// Whether a status that is still showing is printed again.
    pub prints_repeats: bool,
}

impl Hud {
    pub fn status(&self, now: f64) -> Option<&String> {
        self.status.as_ref().filter(|(_, since)| now - since < STATUS_SECONDS).map(|(text, _)| text)
    }

    pub fn set_status(&mut self, text: String, now: f64) {
        self.status = Some((text, now));
    }

    pub fn clear(&mut self) {
        *self = Self { prints_repeats: self.prints_repeats, ..Self::default() };
    }
}

/// What a script has asked for, to be done once it has returned.
pub enum Request {
    Load(PathBuf),
    Quit,
}

pub struct World {
    pub level: Level,
    pub stage: Stage,
    pub eye: Eye,
    pub walker: Walker,
    pub controls: Controls,
    pub hud: Hud,
    /// Seconds of play.
    pub time: f64,
    pub request: Option<Request>,
    bodies: Bodies,
    /// What the bodies know of, and the stage does not yet.
    unstaged: Changes,
}

impl World {
    pub fn new(engine: &Engine, mut level: Level) -> Result<Self> {
        let mut stage = Stage::new(engine);
        let changes = level.take_changes();
        stage.sync(&level, &changes)?;
        let (eye, walker, controls, hud, bodies, unstaged) = Default::default();
        Ok(Self { level, stage, eye, walker, controls, hud, time: 0.0, request: None, bodies, unstaged })
    }

    fn take_changes(&mut self) {
        let changes = self.level.take_changes();
        self.bodies.note(&changes);
        self.walker.forget_ground(&changes.reused);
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

    /// Moves the player on.
    pub fn walk(&mut self, dt: f32) {
        self.refresh_bodies();
        self.walker.advance(&mut self.eye, &self.level, &self.bodies, &self.controls, dt);
    }

    pub fn teleport(&mut self, position: Vec3) {
        self.eye.position = position;
        self.walker.teleported();
    }

    /// Whether the player touches a node or anything under it.
    pub fn player_touches(&mut self, node: NodeId) -> bool {
        self.refresh_bodies();
        let mut nodes = self.level.subtrees(&[node]);
        nodes.sort_unstable();
        self.walker.touches(&self.eye, &self.bodies, &nodes)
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
