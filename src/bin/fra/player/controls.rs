//! The keys, the mouse and the gamepads that reach the player and the script, and the actions that they stand for.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result};
use fra::glam::Vec2;
use fra::{Key, MouseButton};

/// How far a stick or a trigger has to go to count as down.
const DOWN: f32 = 0.5;

/// A gamepad's buttons, and the four sides of each stick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pad(pub &'static str);

const PAD_NAMES: &str = "south east north west left_bumper right_bumper left_trigger right_trigger select start \
    left_stick right_stick up down left right left_stick_up left_stick_down left_stick_left left_stick_right \
    right_stick_up right_stick_down right_stick_left right_stick_right";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    Key(Key),
    Button(MouseButton),
    Pad(Pad),
}

impl Control {
    pub fn from_name(name: &str) -> Result<Self> {
        let lower = name.to_ascii_lowercase();
        let found = match (lower.as_str(), lower.strip_prefix("pad_")) {
            ("mouse_left", _) => Some(Self::Button(MouseButton::Left)),
            ("mouse_right", _) => Some(Self::Button(MouseButton::Right)),
            ("mouse_middle", _) => Some(Self::Button(MouseButton::Middle)),
            (_, Some(part)) => PAD_NAMES.split_whitespace().find(|known| *known == part).map(|it| Self::Pad(Pad(it))),
            _ => Key::from_name(name).map(Self::Key),
        };
        found.with_context(|| format!("there is no key '{name}'"))
    }
}

pub type Actions = BTreeMap<String, Vec<Control>>;

/// Those of a game's settings.
pub fn actions_of(named: &BTreeMap<String, Vec<String>>) -> Result<Actions> {
    let action = |(name, keys): (&String, &Vec<String>)| {
        let controls: Result<_> = keys.iter().map(|key| Control::from_name(key)).collect();
        Ok((name.clone(), controls.with_context(|| format!("the action '{name}'"))?))
    };
    named.iter().map(action).collect()
}

#[derive(Default)]
pub struct Controls {
    /// From 0 to 1.
    values: HashMap<Control, f32>,
    /// Since the last frame, so that a tap between two frames is not lost.
    pressed: HashSet<Control>,
    pub actions: Actions,
    /// In pixels.
    pub cursor: Vec2,
    /// Since the last frame.
    pub motion: Vec2,
    pub wheel: f32,
}

impl Controls {
    pub fn set(&mut self, control: Control, down: bool) {
        self.set_value(control, down.into());
    }

    pub fn set_value(&mut self, control: Control, value: f32) {
        if self.values.insert(control, value).unwrap_or(0.0) < DOWN && value >= DOWN {
            self.pressed.insert(control);
        }
    }

    pub fn value(&self, control: Control) -> f32 {
        let now = self.values.get(&control).copied().unwrap_or(0.0);
        if now < DOWN && self.was_pressed(control) { 1.0 } else { now }
    }

    pub fn is_down(&self, control: Control) -> bool {
        self.value(control) >= DOWN
    }

    pub fn was_pressed(&self, control: Control) -> bool {
        self.pressed.contains(&control)
    }

    pub fn any(&self, keys: &[Key]) -> bool {
        keys.iter().any(|key| self.is_down(Control::Key(*key)))
    }

    /// 1, -1, or 0 when both sides or neither are held.
    pub fn axis(&self, negative: &[Key], positive: &[Key]) -> f32 {
        f32::from(self.any(positive)) - f32::from(self.any(negative))
    }

    /// The same for two sides of a stick.
    pub fn stick(&self, negative: &'static str, positive: &'static str) -> f32 {
        self.value(Control::Pad(Pad(positive))) - self.value(Control::Pad(Pad(negative)))
    }

    pub fn action(&self, name: &str) -> Result<&[Control]> {
        Ok(self
            .actions
            .get(name)
            .with_context(|| format!("there is no action '{name}': game.toml or bind_action names them"))?)
    }

    pub fn is_bound(&self, key: Key) -> bool {
        self.actions.values().flatten().any(|control| *control == Control::Key(key))
    }

    pub fn end_frame(&mut self) {
        self.pressed.clear();
        (self.motion, self.wheel) = Default::default();
    }

    pub fn release_all(&mut self) {
        self.values.clear();
        self.pressed.clear();
    }

    /// For the start of a level. A stick that is held sends nothing more, so it stays held.
    pub fn restarted(&self, actions: Actions) -> Self {
        let values = self.values.iter().filter(|(control, _)| matches!(control, Control::Pad(_)));
        Self {
            values: values.map(|(control, value)| (*control, *value)).collect(),
            actions,
            cursor: self.cursor,
            ..Self::default()
        }
    }
}
