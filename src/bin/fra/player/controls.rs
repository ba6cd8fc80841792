//! The keys and mouse buttons that reach the player and the script.

use std::collections::HashSet;

use fra::{Key, MouseButton};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    Key(Key),
    Button(MouseButton),
}

impl Control {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "mouse_left" => Self::Button(MouseButton::Left),
            "mouse_right" => Self::Button(MouseButton::Right),
            "mouse_middle" => Self::Button(MouseButton::Middle),
            _ => Self::Key(Key::from_name(name)?),
        })
    }
}

#[derive(Default)]
pub struct Controls {
    down: HashSet<Control>,
    /// Since the last frame, so that a tap between two frames is not lost.
    pressed: HashSet<Control>,
}

impl Controls {
    pub fn set(&mut self, control: Control, down: bool) {
        if !down {
            self.down.remove(&control);
        } else if self.down.insert(control) {
            self.pressed.insert(control);
        }
    }

    pub fn is_down(&self, control: Control) -> bool {
        self.down.contains(&control) || self.was_pressed(control)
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

    pub fn end_frame(&mut self) {
        self.pressed.clear();
    }

    pub fn release_all(&mut self) {
        self.down.clear();
        self.pressed.clear();
    }
}
