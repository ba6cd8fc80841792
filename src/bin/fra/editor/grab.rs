//! Moving, turning and scaling the selection: after G, R or T until Enter or Esc, or while a handle is held.

use fra::Key;
use fra::glam::{Vec2, Vec3};

use super::form::short;
use super::handles::{self, Handle, Tool};
use super::{Stroke, Viewport};
use crate::level::{Level, NodeId};

/// What an arrow key adds: metres, degrees, and a share of the size.
const STEPS: [f32; 3] = [0.25, 15.0, 0.1];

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
    /// The step of a move, while the mouse snaps. Turns and scalings snap to [`STEPS`].
    pub snap: Option<f32>,
    /// For a handle: its direction, and where the mouse took it.
    held: Option<(Vec3, Vec2)>,
}

impl Grab {
    pub fn new(tool: Tool, level: &Level, nodes: Vec<NodeId>, snap: Option<f32>) -> Self {
        let (pivot, (axis, offset, amount, typed, held)) = (handles::pivot(level, &nodes), Default::default());
        Self { tool, nodes, pivot, axis, offset, amount, typed, is_applied: true, snap, held }
    }

    pub fn by_handle(self, handle: &Handle, pixel: Vec2) -> Self {
        Self { axis: handle.axis, held: Some((handle.direction, pixel)), ..self }
    }

    pub fn is_held(&self) -> bool {
        self.held.is_some()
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
        let step =
            sign * stroke.pace() * self.snap.filter(|_| self.tool == Tool::Move).unwrap_or(STEPS[self.tool as usize]);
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

    pub fn drag(&mut self, position: Vec2, pixels: Vec2, view: &Viewport) {
        if let Some((direction, from)) = self.held {
            self.is_applied = false;
            return self.follow(direction, [from, position], view).unwrap_or_default();
        }
        let in_view = Vec3::new(pixels.x, -pixels.y, 0.0) * view.pixel_size(self.pivot);
        self.offset += view.camera.to_world().transform_vector3(in_view);
        self.amount += pixels.x * STEPS[self.tool as usize] / 40.0;
        self.is_applied = false;
    }

    /// Keeps a handle under the mouse. Where it points at the eye, nothing changes.
    fn follow(&mut self, direction: Vec3, pixels: [Vec2; 2], view: &Viewport) -> Option<()> {
        let (to_eye, [from, to]) = (-view.ray(view.project(self.pivot)?).1, pixels);
        let on_plane = |pixel: Vec2, normal: Vec3| {
            let (start, way) = view.ray(pixel);
            let distance = (self.pivot - start).dot(normal) / way.dot(normal);
            (distance > 0.0 && way.dot(normal).abs() > 0.01).then(|| start + way * distance - self.pivot)
        };
        let along =
            |pixel| Some(on_plane(pixel, to_eye.reject_from_normalized(direction).try_normalize()?)?.dot(direction));
        let factor = match (self.tool, self.axis) {
            (Tool::Move, None) => {
                return on_plane(to, direction)
                    .zip(on_plane(from, direction))
                    .map(|(to, from)| self.offset = (to - from).with_y(0.0));
            }
            (Tool::Move, _) => {
                return along(to).zip(along(from)).map(|(to, from)| self.offset = direction * (to - from));
            }
            (Tool::Rotate, _) => {
                let middle = view.project(self.pivot)?;
                let degrees = (to - middle).try_normalize()?.angle_to(from - middle).to_degrees()
                    * to_eye.dot(direction).signum();
                // By the nearest way, so that it can go round and round.
                self.amount += (degrees - self.amount + 180.0).rem_euclid(360.0) - 180.0;
                return Some(());
            }
            (Tool::Scale, None) => ((to.x - from.x + from.y - to.y) / (view.cell.y * 8.0)).exp2(),
            (Tool::Scale, _) => (along(to)? / along(from)?).max(0.01),
        };
        self.amount = if factor < 1.0 { 1.0 - 1.0 / factor } else { factor - 1.0 };
        Some(())
    }

    fn snapped(&self, value: f32) -> f32 {
        let step = STEPS[self.tool as usize];
        if self.snap.is_some() { (value / step).round() * step } else { value }
    }

    fn number(&self) -> Option<f32> {
        self.typed.parse().ok()
    }

    fn moved_by(&self) -> Vec3 {
        let along = Vec3::AXES[self.axis.unwrap_or(0)];
        let offset = if self.axis.is_some() { self.offset * along } else { self.offset };
        // Onto the grid, along the axes that it has moved on.
        let snapped = self.snap.map(|step| ((self.pivot + offset) / step).round() * step - self.pivot);
        self.number()
            .map_or(Vec3::select(offset.cmpeq(Vec3::ZERO), offset, snapped.unwrap_or(offset)), |metres| along * metres)
    }

    fn degrees(&self) -> f32 {
        self.number().unwrap_or(self.snapped(self.amount))
    }

    /// Never 0, which could not be scaled back up.
    fn factor(&self) -> f32 {
        let dragged = if self.amount < 0.0 { 1.0 / (1.0 - self.amount) } else { 1.0 + self.amount };
        self.number()
            .filter(|factor| *factor != 0.0)
            .or(Some(self.snapped(dragged)).filter(|it| *it > 0.0))
            .unwrap_or(dragged)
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
            (Tool::Move, None) => format!("{} m", self.moved_by().to_array().map(shown).join("  ")),
            (Tool::Rotate, _) => format!("{}° about {}", shown(self.degrees()), axis.unwrap_or("Y")),
            (Tool::Scale, _) => format!("×{} along {}", shown(self.factor()), axis.unwrap_or("all axes")),
        }
    }
}

fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}
