//! A window of Fra's own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::window::Fullscreen;

use super::event::{Event, Modifiers, MouseButton};
use super::event_loop;
use super::key::Key;
use super::native::{OpenWindow, grab_cursor, shown_title};
use super::options::WindowOptions;
use super::surface::SurfaceSource;
use crate::check;
use crate::error::{Result, error};
use crate::limits::MAX_TARGET_SIZE;

/// In pixels. A task bar shows no more.
const ICON_SIZE: u32 = 128;
const FPS_PERIOD: Duration = Duration::from_secs(1);

fn check_size(width: u32, height: u32) -> Result<()> {
    check::within("width", width, 1..=MAX_TARGET_SIZE)?;
    check::within("height", height, 1..=MAX_TARGET_SIZE)
}

/// A window with its own queue of events. Once it is closed, calls that would change it do nothing.
///
/// [`pump_events`](crate::pump_events) fills the queue. Windows are opened and pumped on one thread, and any
/// thread may call the rest. Dropping one closes it.
pub struct Window(Arc<OpenWindow>);

impl Window {
    /// Opens a window. With no display this is [`Status::Unsupported`](crate::Status::Unsupported).
    pub fn new(options: &WindowOptions) -> Result<Self> {
        check_size(options.width, options.height)?;
        event_loop::open(options).map(Self)
    }

    /// None once it is closed.
    pub(crate) fn surface_source(&self) -> Option<SurfaceSource> {
        Some(SurfaceSource::own(self.0.clone(), self.0.native()?))
    }

    /// Takes the window off the screen for good, at any moment of a frame. Its renderer stays valid, and shows
    /// nothing.
    pub fn close(&self) {
        self.0.close();
    }

    /// Whether it has not been closed.
    pub fn is_open(&self) -> bool {
        !self.0.is_closed()
    }

    /// Takes its oldest event. The queue keeps the last 4,096.
    pub fn poll_event(&self) -> Option<Event> {
        self.0.state.lock().input.pop()
    }

    /// Marks a new frame, and gives the seconds since the last call, or 0 the first time.
    pub fn update(&self) -> f32 {
        let (now, mut state) = (Instant::now(), self.0.state.lock());
        let Some(last) = state.last_update.replace(now) else { return 0.0 };
        let seconds = (now - last).as_secs_f32();
        state.delta_time = seconds;
        let (frames, time) = (state.counted.0 + 1, state.counted.1 + (now - last));
        state.counted = if time < FPS_PERIOD { (frames, time) } else { (0, Duration::ZERO) };
        if time >= FPS_PERIOD
            && state.options.fps_in_title
            && let Some(native) = state.native.clone()
        {
            let (title, rate) = (shown_title(&state.options.title), frames as f32 / time.as_secs_f32());
            drop(state);
            native.set_title(&format!("{title} - {rate:.0} FPS"));
        }
        seconds
    }

    /// The seconds between the last two calls of [`update`](Self::update).
    pub fn delta_time(&self) -> f32 {
        self.0.state.lock().delta_time
    }

    /// Its width and height in pixels, which it keeps while minimised.
    pub fn size(&self) -> (u32, u32) {
        let state = self.0.state.lock();
        (state.options.width, state.options.height)
    }

    /// Asks for a size in pixels. [`Event::Resized`] tells what the window manager made of it.
    pub fn set_size(&self, width: u32, height: u32) -> Result<()> {
        check_size(width, height)?;
        if let Some(size) = self.0.native().and_then(|it| it.request_inner_size(PhysicalSize::new(width, height))) {
            self.0.state.lock().resize(size);
        }
        Ok(())
    }

    /// Pixels to a logical pixel: 1 on an ordinary screen, and 2 on many dense ones.
    pub fn scale_factor(&self) -> f32 {
        self.0.state.lock().scale_factor
    }

    /// Changes the title. Its first 512 characters are shown.
    pub fn set_title(&self, title: &str) {
        let mut state = self.0.state.lock();
        let Some(native) = state.native.clone().filter(|_| state.options.title != title) else { return };
        title.clone_into(&mut state.options.title);
        drop(state);
        native.set_title(&shown_title(title));
    }

    /// Gives it an icon from a PNG, JPEG or WebP file. Wayland and macOS take icons from elsewhere, and ignore it.
    pub fn set_icon(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        let (path, native) = (path.as_ref(), self.0.native());
        let read = image::ImageReader::open(path).and_then(image::ImageReader::with_guessed_format);
        let picture = read.map_err(|cause| error!(File, "{}: {cause}", path.display()))?.decode();
        let picture = picture.map_err(|cause| error!(InvalidData, "{}: {cause}", path.display()))?;
        let picture = picture.resize(ICON_SIZE, ICON_SIZE, image::imageops::FilterType::Triangle).into_rgba8();
        let icon = winit::window::Icon::from_rgba(picture.to_vec(), picture.width(), picture.height());
        if let Some(native) = native {
            native.set_window_icon(icon.ok());
        }
        Ok(())
    }

    /// Whether it covers its screen.
    pub fn is_fullscreen(&self) -> bool {
        self.0.native().is_some_and(|native| native.fullscreen().is_some())
    }

    /// Covers its screen without a border, or goes back.
    pub fn set_fullscreen(&self, fullscreen: bool) {
        self.0.native().inspect(|native| native.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None))));
    }

    /// Whether it is minimised. Wayland does not tell.
    pub fn is_minimized(&self) -> bool {
        self.0.state.lock().minimized
    }

    /// Asks for it to be minimised or restored.
    pub fn set_minimized(&self, minimized: bool) {
        self.0.native().inspect(|native| native.set_minimized(minimized));
    }

    /// Whether it has the keyboard.
    pub fn is_focused(&self) -> bool {
        self.0.state.lock().focused
    }

    /// Whether the cursor is to be locked.
    pub fn is_cursor_locked(&self) -> bool {
        self.0.state.lock().input.cursor_locked
    }

    /// Hides the cursor and keeps it in the window whenever that has the focus. Mouse motion is raw then,
    /// with no acceleration and no edge. Unlocking puts the cursor back where it was.
    pub fn set_cursor_locked(&self, locked: bool) {
        let mut state = self.0.state.lock();
        let Some(native) = state.native.clone() else { return };
        if std::mem::replace(&mut state.input.cursor_locked, locked) == locked || !state.focused {
            return;
        }
        let cursor = state.input.cursor;
        drop(state);
        if !locked {
            // Not every compositor lets a client move the cursor.
            let _ = native.set_cursor_position(PhysicalPosition::new(cursor.x, cursor.y));
        }
        grab_cursor(&native, locked);
    }

    /// Where the cursor was last seen, in pixels from the top left corner.
    pub fn cursor_position(&self) -> Vec2 {
        self.0.state.lock().input.cursor
    }

    /// Whether a key was down when events were last pumped.
    pub fn is_key_down(&self, key: Key) -> bool {
        self.0.state.lock().input.is_key_down(key)
    }

    /// Whether a mouse button was down when events were last pumped.
    pub fn is_button_down(&self, button: MouseButton) -> bool {
        self.0.state.lock().input.is_button_down(button)
    }

    /// The modifiers that were held when events were last pumped.
    pub fn modifiers(&self) -> Modifiers {
        self.0.state.lock().input.modifiers
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.close();
    }
}
