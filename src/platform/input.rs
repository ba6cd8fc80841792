//! One window's queue of events, and the state of the keys and the mouse that they add up to.

use std::collections::VecDeque;

use glam::Vec2;
use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::event::{Event, Modifiers, MouseButton};
use super::key::Key;

/// Events kept for a host that does not poll. Older ones are dropped.
const CAPACITY: usize = 4096;
/// A touchpad scrolls in pixels. This many make a notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

pub(super) struct Input {
    events: VecDeque<Event>,
    keys: [bool; 256],
    buttons: [bool; 8],
    pub modifiers: Modifiers,
    pub cursor: Vec2,
    /// False until the cursor has a place in the window from which to measure its motion.
    cursor_inside: bool,
    pub cursor_locked: bool,
}

impl Input {
    pub fn new() -> Self {
        Self {
            events: VecDeque::with_capacity(64),
            keys: [false; 256],
            buttons: [false; 8],
            modifiers: Modifiers::default(),
            cursor: Vec2::ZERO,
            cursor_inside: false,
            cursor_locked: false,
        }
    }

    pub fn push(&mut self, event: Event) {
        if self.events.len() == CAPACITY {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    pub fn pop(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub fn is_key_down(&self, key: Key) -> bool {
        self.keys[key as usize]
    }

    pub fn is_button_down(&self, button: MouseButton) -> bool {
        self.buttons[button as usize]
    }

    /// Forgets what is held and where the cursor was, since what follows will go to another window.
    pub fn release_all(&mut self) {
        self.keys.fill(false);
        self.buttons.fill(false);
        self.cursor_inside = false;
        self.modifiers = Modifiers::default();
    }

    pub fn raw_motion(&mut self, delta: Vec2) {
        self.push(Event::MouseMoved { position: self.cursor, delta });
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => {
                let held = modifiers.state();
                self.modifiers = Modifiers {
                    shift: held.shift_key(),
                    control: held.control_key(),
                    alt: held.alt_key(),
                    logo: held.super_key(),
                };
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => self.key(event, *is_synthetic),
            WindowEvent::CursorLeft { .. } => self.cursor_inside = false,
            WindowEvent::CursorMoved { position, .. } if !self.cursor_locked => {
                let position = Vec2::new(position.x as f32, position.y as f32);
                let delta = if self.cursor_inside { position - self.cursor } else { Vec2::ZERO };
                (self.cursor, self.cursor_inside) = (position, true);
                self.push(Event::MouseMoved { position, delta });
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let Some(button) = mouse_button(*button) else { return };
                let pressed = state.is_pressed();
                self.buttons[button as usize] = pressed;
                self.push(Event::MouseButton { button, pressed, position: self.cursor, modifiers: self.modifiers });
            }
            WindowEvent::MouseWheel { delta, .. } => self.push(Event::Wheel {
                delta: match *delta {
                    MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
                    MouseScrollDelta::PixelDelta(pixels) => {
                        Vec2::new(pixels.x as f32, pixels.y as f32) / PIXELS_PER_NOTCH
                    }
                },
            }),
            _ => {}
        }
    }

    fn key(&mut self, event: &KeyEvent, synthetic: bool) {
        let (key, pressed, modifiers) =
            (Key::from_physical(event.physical_key), event.state.is_pressed(), self.modifiers);
        self.keys[key as usize] = pressed;
        // A key that was already down when the window got the focus was not pressed at it.
        if synthetic && pressed {
            return;
        }
        let printable = |character: &char| !character.is_control();
        let symbol = event.key_without_modifiers().to_text().and_then(|text| text.chars().find(printable));
        self.push(Event::Key { key, symbol, pressed, repeat: event.repeat, modifiers });
        if pressed && !(modifiers.control || modifiers.alt || modifiers.logo) {
            for character in event.text.iter().flat_map(|text| text.chars()).filter(printable) {
                self.push(Event::Text(character));
            }
        }
    }
}

fn mouse_button(button: winit::event::MouseButton) -> Option<MouseButton> {
    use winit::event::MouseButton as Native;
    Some(match button {
        Native::Left => MouseButton::Left,
        Native::Right => MouseButton::Right,
        Native::Middle => MouseButton::Middle,
        Native::Back => MouseButton::Back,
        Native::Forward => MouseButton::Forward,
        Native::Other(_) => return None,
    })
}
