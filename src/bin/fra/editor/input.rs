//! What the editor is told of the keyboard, the mouse and gamepads.

use fra::glam::Vec2;
use fra::{Key, MouseButton};

use crate::player::Pad;

/// A key that went down or repeated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stroke {
    pub key: Key,
    /// What it types with no modifier.
    pub symbol: Option<char>,
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
    pub repeat: bool,
}

impl Stroke {
    /// Its letter in the user's layout, or on a US keyboard if the layout has no Latin letters.
    pub fn letter(&self) -> Option<char> {
        let by_place = (Key::A as u32..=Key::Z as u32).position(|code| code == self.key as u32);
        match self.symbol {
            Some(symbol) if symbol.is_ascii() => symbol.is_ascii_alphabetic().then(|| symbol.to_ascii_lowercase()),
            _ => by_place.map(|index| char::from(b'a' + index as u8)),
        }
    }

    /// From 1 to 9, above the letters or on the keypad.
    pub fn digit(&self) -> Option<usize> {
        let offsets = [Key::Digit1, Key::Keypad1].map(|one| (self.key as u32).wrapping_sub(one as u32));
        offsets.into_iter().find(|offset| *offset < 9).map(|offset| offset as usize + 1)
    }

    pub fn is_enter(&self) -> bool {
        matches!(self.key, Key::Enter | Key::KeypadEnter) && !self.repeat
    }

    /// How many steps an arrow key makes: more with Shift, and less with Ctrl.
    pub fn pace(&self) -> f32 {
        (if self.shift { 4.0 } else { 1.0 }) * if self.control { 0.1 } else { 1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Press(Stroke),
    Release(Key),
    Text(char),
    Motion { position: Vec2, delta: Vec2 },
    Pad(Pad, f32),
    Button { button: MouseButton, pressed: bool, position: Vec2, shift: bool },
    Wheel(f32),
    FocusLost,
    CloseRequested,
}
