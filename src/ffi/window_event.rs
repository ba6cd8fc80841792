//! A window's events as one flat struct, which needs no union in any binding.

use safer_ffi::derive_ReprC;

use super::support::*;
use crate::error::Status;
use crate::{Event, Key, Modifiers, MouseButton};

/// What happened to a window, and so which fields of the event are set. Skip kinds that you do not know.
#[derive_ReprC]
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum EventKind {
    /// The queue is empty.
    #[default]
    None = 0,
    /// The user asked to close the window.
    CloseRequested = 1,
    /// It has a new `width` and `height`.
    Resized = 2,
    /// It has a new `scale`.
    ScaleChanged = 3,
    /// It got the keyboard.
    FocusGained = 4,
    /// It lost the keyboard.
    FocusLost = 5,
    /// It was minimised.
    Minimized = 6,
    /// It is no longer minimised.
    Restored = 7,
    /// A `key` went down or repeated: also `character`, `repeat` and the modifiers.
    KeyDown = 8,
    /// A `key` came up: also `character` and the modifiers.
    KeyUp = 9,
    /// A `character` was typed, which is in `text` too. It is never a control character.
    Text = 10,
    /// The mouse moved by `delta` to `position`.
    MouseMoved = 11,
    /// A mouse `button` went down: also `position` and the modifiers.
    ButtonDown = 12,
    /// A mouse `button` came up: also `position` and the modifiers.
    ButtonUp = 13,
    /// The wheel turned by `delta` notches. Positive Y is away from the user.
    Wheel = 14,
}

/// Something that happened to one window. Fields that its kind does not name are zero.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WindowEvent {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// What happened.
    pub kind: EventKind,
    /// The key, by its place on the keyboard.
    pub key: Key,
    /// The mouse button.
    pub button: MouseButton,
    /// A Unicode code point. For a key, what it types with no modifier in the user's layout, or 0.
    pub character: u32,
    /// What was typed, as NUL-terminated UTF-8.
    pub text: [std::ffi::c_char; 8],
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Pixels to a logical pixel.
    pub scale: f32,
    /// The cursor, in pixels from the top left corner. It stays put while the cursor is locked.
    pub position: [f32; 2],
    /// Mouse motion is right and down: in pixels, or in the device's counts while the cursor is locked.
    pub delta: [f32; 2],
    /// Whether Shift was held.
    pub shift: bool,
    /// Whether Control was held.
    pub control: bool,
    /// Whether Alt was held.
    pub alt: bool,
    /// Whether the Super, Windows or Command key was held.
    pub logo: bool,
    /// Whether the key is being held.
    pub repeat: bool,
    /// Zero.
    pub reserved: [u8; 3],
}

descriptor!(WindowEvent: kind, key, button, shift, control, alt, logo, repeat);

impl From<Event> for WindowEvent {
    fn from(event: Event) -> Self {
        let of = |kind| Self { kind, ..Self::default() };
        let either = |on, yes, no| of(if on { yes } else { no });
        let holding = |Modifiers { shift, control, alt, logo }, event| Self { shift, control, alt, logo, ..event };
        match event {
            Event::CloseRequested => of(EventKind::CloseRequested),
            Event::Resized { width, height } => Self { width, height, ..of(EventKind::Resized) },
            Event::ScaleChanged(scale) => Self { scale, ..of(EventKind::ScaleChanged) },
            Event::Focused(on) => either(on, EventKind::FocusGained, EventKind::FocusLost),
            Event::Minimized(on) => either(on, EventKind::Minimized, EventKind::Restored),
            Event::Key { key, symbol, pressed, repeat, modifiers } => {
                let character = symbol.map_or(0, u32::from);
                holding(
                    modifiers,
                    Self { key, character, repeat, ..either(pressed, EventKind::KeyDown, EventKind::KeyUp) },
                )
            }
            Event::Text(character) => {
                let mut text = [0; 8];
                character.encode_utf8(&mut text);
                Self { character: character.into(), text: bytemuck::cast(text), ..of(EventKind::Text) }
            }
            Event::MouseMoved { position, delta } => {
                Self { position: position.into(), delta: delta.into(), ..of(EventKind::MouseMoved) }
            }
            Event::MouseButton { button, pressed, position, modifiers } => {
                let event = either(pressed, EventKind::ButtonDown, EventKind::ButtonUp);
                holding(modifiers, Self { button, position: position.into(), ..event })
            }
            Event::Wheel { delta } => Self { delta: delta.into(), ..of(EventKind::Wheel) },
        }
    }
}

/// Readies an event for `fra_window_poll_event`. `size` is `sizeof *event`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_event_init(event: *mut WindowEvent, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_window_event_init", event, size) }
}
