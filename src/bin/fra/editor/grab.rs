//! G, R and T: moving, turning and scaling the selection until Enter or Esc.

use fra::Key;
use fra::glam::{Vec2, Vec3};

use super::form::short;
use super::{Stroke, Viewport};
use crate::level::{Level, NodeId};

/// What an arrow key adds: metres, degrees, and a share of the size.
const STEPS: [f32; 3] = [0.25, 15.0, 0.1];

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Move,
    Rotate,
    Scale,
}

pub struct Grab {
    pub tool: Tool,
    pub nodes: Vec<NodeId>,
    /// The middle of the nodes' origins, before the grab.
    pub pivot: Vec3,
    pub axis: Option<usize>,
    /// What the arrows and the mouse have made of a move, and of a turn or a scaling.
    offset: Vec3,
    amount: f32,
    /// A number overrules them.
    typed: String,
    is_applied: bool,
}

impl Grab {
    pub fn new(tool: Tool, level: &Level, nodes: Vec<NodeId>) -> Self {
        let pivot = (nodes.iter().map(|id| level.position(*id).as_dvec3()).sum::<fra::glam::DVec3>()
            / nodes.len() as f64)
            .as_vec3();
        Self { tool, nodes, pivot, axis: None, offset: Vec3::ZERO, amount: 0.0, typed: String::new(), is_applied: true }
    }

    pub fn verb(&self) -> &'static str {
        ["move", "rotate", "scale"][self.tool as usize]
    }

    /// Gives whether the key means anything here.
    pub fn press(&mut self, stroke: &Stroke, view: &Viewport) -> bool {
        let to_world = view.camera.to_world();
        let right = nearest_axis(to_world.x_axis.truncate().with_y(0.0));
        let (free, sign) = match (stroke.key, stroke.letter()) {
            (Key::Right, _) => (right, 1.0),
            (Key::Left, _) => (right, -1.0),
            (Key::Up, _) => (Vec3::Y.cross(right), 1.0),
            (Key::Down, _) => (Vec3::Y.cross(right), -1.0),
            (Key::PageUp, _) => (Vec3::Y, 1.0),
            (Key::PageDown, _) => (Vec3::Y, -1.0),
            (Key::Backspace, _) => {
                self.typed.pop();
                (Vec3::ZERO, 0.0)
            }
            (_, Some(letter @ 'x'..='z')) if !stroke.repeat && !stroke.control => {
                self.axis = Some(letter as usize - 'x' as usize).filter(|axis| self.axis != Some(*axis));
                (Vec3::ZERO, 0.0)
            }
            _ => return false,
        };
        let step = sign * stroke.pace() * STEPS[self.tool as usize];
        self.offset += self.axis.map_or(free, |axis| Vec3::AXES[axis]) * step;
        self.amount += step;
        self.is_applied = false;
        true
    }

    pub fn type_letter(&mut self, letter: char) {
        if self.typed.len() < 12 && (letter.is_ascii_digit() || "-.,".contains(letter)) {
            self.typed.push(if letter == ',' { '.' } else { letter });
            self.is_applied = false;
        }
    }

    pub fn drag(&mut self, pixels: Vec2, view: &Viewport) {
        let in_view = Vec3::new(pixels.x, -pixels.y, 0.0) * view.pixel_size(self.pivot);
        self.offset += view.camera.to_world().transform_vector3(in_view);
        self.amount += pixels.x * STEPS[self.tool as usize] / 40.0;
        self.is_applied = false;
    }

    fn number(&self) -> Option<f32> {
        self.typed.parse().ok()
    }

    fn moved_by(&self) -> Vec3 {
        let along = Vec3::AXES[self.axis.unwrap_or(0)];
        self.number()
            .map_or(if self.axis.is_some() { self.offset * along } else { self.offset }, |metres| along * metres)
    }

    fn degrees(&self) -> f32 {
        self.number().unwrap_or(self.amount)
    }

    /// Never 0, which could not be scaled back up.
    fn factor(&self) -> f32 {
        self.number().filter(|factor| *factor != 0.0).unwrap_or(if self.amount < 0.0 {
            1.0 / (1.0 - self.amount)
        } else {
            1.0 + self.amount
        })
    }

    /// Brings the level up to date, always from the start, so that no error builds up.
    pub fn apply(&mut self, level: &mut Level) {
        if std::mem::replace(&mut self.is_applied, true) {
            return;
        }
        level.roll_back();
        let factors = Vec3::from_array(
            [0, 1, 2].map(|axis| if self.axis.is_none_or(|only| only == axis) { self.factor() } else { 1.0 }),
        );
        let (offset, axis, angle) = (self.moved_by(), Vec3::AXES[self.axis.unwrap_or(1)], self.degrees().to_radians());
        for id in &self.nodes {
            match self.tool {
                Tool::Move => level.shift(*id, offset),
                Tool::Rotate if angle != 0.0 => level.turn(*id, self.pivot, axis, angle),
                Tool::Rotate => {}
                Tool::Scale => level.stretch(*id, self.pivot, factors),
            }
        }
    }

    /// How far it has come, in words.
    pub fn readout(&self) -> String {
        let axis = self.axis.map(|axis| ["X", "Y", "Z"][axis]);
        let shown = |value: f32| if self.typed.is_empty() { short(value, 4) } else { self.typed.clone() };
        match (self.tool, self.axis.or((!self.typed.is_empty()).then_some(0))) {
            (Tool::Move, Some(along)) => format!("{} m along {}", shown(self.moved_by()[along]), axis.unwrap_or("X")),
            (Tool::Move, None) => format!("{} m", self.offset.to_array().map(shown).join("  ")),
            (Tool::Rotate, _) => format!("{}° about {}", shown(self.degrees()), axis.unwrap_or("Y")),
            (Tool::Scale, _) => format!("×{} along {}", shown(self.factor()), axis.unwrap_or("all axes")),
        }
    }
}

fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}
