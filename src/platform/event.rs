//! What a window reports.

use glam::Vec2;
use safer_ffi::derive_ReprC;

use super::key::Key;

/// A button of the mouse.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MouseButton {
    /// The primary button.
    #[default]
    Left = 0,
    /// The secondary button.
    Right = 1,
    /// The wheel, pressed.
    Middle = 2,
    /// The side button that goes back.
    Back = 3,
    /// The side button that goes forward.
    Forward = 4,
}

/// The modifier keys that are held, on either side of the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Modifiers {
    /// Shift.
    pub shift: bool,
    /// Control.
    pub control: bool,
    /// Alt, but not AltGr.
    pub alt: bool,
    /// The Super, Windows or Command key.
    pub logo: bool,
}

/// Something that happened to one window. Positions are in pixels from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The user asked to close the window.
    CloseRequested,
    /// The window has a new size.
    #[non_exhaustive]
    Resized {
        /// In pixels.
        width: u32,
        /// In pixels.
        height: u32,
    },
    /// The window has this many pixels to a logical one now.
    ScaleChanged(f32),
    /// The window gained or lost the keyboard.
    Focused(bool),
    /// The window was minimised or restored.
    Minimized(bool),
    /// A key went down, repeated or came up.
    #[non_exhaustive]
    Key {
        /// Its place on the keyboard.
        key: Key,
        /// What it types with no modifier in the user's layout, for shortcuts such as Ctrl+Z.
        symbol: Option<char>,
        /// False when it came up.
        pressed: bool,
        /// Whether it is being held.
        repeat: bool,
        /// The modifiers at that moment.
        modifiers: Modifiers,
    },
    /// A character was typed. It follows its key's event, and is never a control character.
    Text(char),
    /// The mouse moved.
    #[non_exhaustive]
    MouseMoved {
        /// Where the cursor is. It stays put while the cursor is locked.
        position: Vec2,
        /// How far it went, right and down: in pixels, or in the device's counts while it is locked.
        delta: Vec2,
    },
    /// A mouse button went down or came up.
    #[non_exhaustive]
    MouseButton {
        /// Which one.
        button: MouseButton,
        /// False when it came up.
        pressed: bool,
        /// Where the cursor is.
        position: Vec2,
        /// The modifiers at that moment.
        modifiers: Modifiers,
    },
    /// The wheel turned.
    #[non_exhaustive]
    Wheel {
        /// In notches. Positive Y is away from the user.
        delta: Vec2,
    },
}
