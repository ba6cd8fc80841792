//! A winit window, and what its events say about it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use parking_lot::Mutex;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, Fullscreen, WindowId};

use super::event::Event;
use super::handles::HostWindow;
use super::input::Input;
use super::options::WindowOptions;
use super::system::UnmanagedFocus;
use crate::error::{Result, error};

/// A Wayland message holds 4,096 bytes, and a longer one ends the connection.
const MAX_TITLE_CHARACTERS: usize = 512;
const MINIMIZED_CHECK_PERIOD: Duration = Duration::from_millis(250);

/// What a `Window`, its renderer and the event loop share.
pub(super) struct OpenWindow {
    pub id: WindowId,
    pub handles: HostWindow,
    unmanaged_focus: Option<UnmanagedFocus>,
    /// Only the thread that pumps may hold it while it calls winit. On Windows, another thread's call waits for that one.
    pub state: Mutex<State>,
}

pub(super) struct State {
    /// None once it is closed. A renderer's surface keeps it alive, too.
    pub native: Option<Arc<winit::window::Window>>,
    /// With the title and the size as they are now.
    pub options: WindowOptions,
    pub input: Input,
    pub scale_factor: f32,
    pub focused: bool,
    pub minimized: bool,
    minimized_checked: Instant,
    pub last_update: Option<Instant>,
    pub delta_time: f32,
    /// Updates, and the time that they took, since the title last showed the frame rate.
    pub counted: (u32, Duration),
}

pub(super) fn shown_title(title: &str) -> String {
    title
        .chars()
        .take(MAX_TITLE_CHARACTERS)
        .map(|character| if character.is_control() { ' ' } else { character })
        .collect()
}

/// winit's errors start with the path of its own source file, which tells a user nothing.
pub(super) fn without_source_line(cause: &dyn std::error::Error) -> String {
    let text = cause.to_string();
    text.strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*text, |(_, cause)| cause)
        .to_owned()
}

impl OpenWindow {
    pub fn new(event_loop: &ActiveEventLoop, options: WindowOptions) -> Result<Self> {
        let failed =
            |cause: &dyn std::error::Error| error!(System, "cannot open a window: {}", without_source_line(cause));
        let attributes = winit::window::Window::default_attributes()
            .with_title(shown_title(&options.title))
            .with_inner_size(PhysicalSize::new(options.width, options.height))
            .with_resizable(options.resizable)
            .with_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        let native = event_loop.create_window(attributes).map_err(|cause| failed(&cause))?;
        let handles = HostWindow {
            display: native.display_handle().map_err(|cause| failed(&cause))?.as_raw(),
            window: native.window_handle().map_err(|cause| failed(&cause))?.as_raw(),
        };
        let PhysicalSize { width, height } = native.inner_size();
        let (id, scale_factor) = (native.id(), native.scale_factor() as f32);
        let state = State {
            native: Some(Arc::new(native)),
            options: WindowOptions { width, height, ..options },
            input: Input::new(),
            scale_factor,
            focused: false,
            minimized: false,
            minimized_checked: Instant::now(),
            last_update: None,
            delta_time: 0.0,
            counted: (0, Duration::ZERO),
        };
        let window =
            Self { id, handles, unmanaged_focus: UnmanagedFocus::if_needed(handles.window), state: Mutex::new(state) };
        window.take_focus();
        Ok(window)
    }

    /// None once it is closed.
    pub fn native(&self) -> Option<Arc<winit::window::Window>> {
        self.state.lock().native.clone()
    }

    pub fn close(&self) {
        let mut state = self.state.lock();
        let (Some(native), was_locked) = (state.native.clone(), state.input.cursor_locked) else { return };
        state.forget_window();
        drop(state);
        if was_locked {
            grab_cursor(&native, false);
        }
        match native.is_visible() {
            Some(_) => native.set_visible(false),
            // Wayland hides a window only by destroying it, and a renderer may still be drawing there.
            None => native.set_minimized(true),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.state.lock().native.is_none()
    }

    pub fn drawable_size(&self) -> (u32, u32) {
        let state = self.state.lock();
        if state.minimized { (0, 0) } else { (state.options.width, state.options.height) }
    }

    pub fn handle(&self, event: &WindowEvent) {
        let mut state = self.state.lock();
        let Some(native) = state.native.clone() else { return };
        match *event {
            WindowEvent::CloseRequested => {
                state.input.push(Event::CloseRequested);
                if state.options.close_on_request {
                    drop(state);
                    self.close();
                }
            }
            WindowEvent::Destroyed => {
                state.input.push(Event::CloseRequested);
                state.forget_window();
            }
            WindowEvent::Resized(size) => state.resize(size),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                state.scale_factor = scale_factor as f32;
                state.input.push(Event::ScaleChanged(scale_factor as f32));
            }
            WindowEvent::Focused(focused) if focused != state.focused => {
                state.focused = focused;
                state.input.push(Event::Focused(focused));
                if focused {
                    state.set_minimized(false);
                } else {
                    state.input.release_all();
                }
                if state.input.cursor_locked {
                    grab_cursor(&native, focused);
                }
            }
            WindowEvent::MouseInput { state: button, .. } if button.is_pressed() => {
                self.take_focus();
                // A grab fails while the window manager has one, as it does during Alt+Tab.
                if state.input.cursor_locked {
                    grab_cursor(&native, true);
                }
                state.input.handle(event);
            }
            _ => state.input.handle(event),
        }
    }

    pub fn raw_motion(&self, delta: Vec2) {
        let mut state = self.state.lock();
        if state.input.cursor_locked && state.focused {
            state.input.raw_motion(delta);
        }
    }

    /// X11 has no event for it, and asking is a round trip, so only a window without the focus asks.
    pub fn watch_minimized(&self) {
        let mut state = self.state.lock();
        if !state.focused
            && state.minimized_checked.elapsed() >= MINIMIZED_CHECK_PERIOD
            && let Some(native) = state.native.clone()
        {
            state.minimized_checked = Instant::now();
            state.set_minimized(native.is_minimized().unwrap_or(false));
        }
    }

    /// Notes that the native window is gone with its display.
    pub fn lose(&self) {
        self.state.lock().forget_window();
    }

    fn take_focus(&self) {
        if let Some(focus) = &self.unmanaged_focus {
            // It fails for a window that was just hidden, which needs no keyboard.
            let _ = focus.take();
        }
    }
}

pub(super) fn grab_cursor(native: &winit::window::Window, grab: bool) {
    let set = |mode| native.set_cursor_grab(mode);
    // X11 can only confine the cursor. A refused grab is tried again at the next focus or click.
    let _ = if grab {
        set(CursorGrabMode::Locked).or_else(|_| set(CursorGrabMode::Confined))
    } else {
        set(CursorGrabMode::None)
    };
    native.set_cursor_visible(!grab);
}

impl State {
    fn forget_window(&mut self) {
        (self.native, self.focused, self.input.cursor_locked) = (None, false, false);
        self.input.release_all();
    }

    pub fn resize(&mut self, PhysicalSize { width, height }: PhysicalSize<u32>) {
        // Windows reports a minimised window as an empty one.
        self.set_minimized(width == 0 || height == 0);
        if !self.minimized && (width, height) != (self.options.width, self.options.height) {
            (self.options.width, self.options.height) = (width, height);
            self.input.push(Event::Resized { width, height });
        }
    }

    fn set_minimized(&mut self, minimized: bool) {
        if minimized != self.minimized {
            self.minimized = minimized;
            self.input.push(Event::Minimized(minimized));
        }
    }
}
