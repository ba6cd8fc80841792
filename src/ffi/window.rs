//! Fra's own windows.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::time::Duration;

use safer_ffi::derive_ReprC;

use super::support::*;
use super::window_event::WindowEvent;
use crate::error::Status;
use crate::{Key, MouseButton, Window, WindowOptions, check};

/// How a window opens.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WindowDesc {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// In pixels, 800 by default.
    pub width: u32,
    /// In pixels, 600 by default.
    pub height: u32,
    /// Whether it covers its screen, without a border. Off by default.
    pub fullscreen: bool,
    /// Whether the user may resize it. On by default.
    pub resizable: bool,
    /// Whether the close button closes it, or only sends an event. On by default.
    pub close_on_request: bool,
    /// Whether `fra_window_update` adds the frame rate to the title. Off by default.
    pub fps_in_title: bool,
    /// Null, the default, stands for "Fra".
    pub title: *const c_char,
}

impl Default for WindowDesc {
    fn default() -> Self {
        let WindowOptions { width, height, fullscreen, resizable, close_on_request, fps_in_title, .. } =
            WindowOptions::default();
        Self {
            size: size_of::<Self>() as u32,
            width,
            height,
            fullscreen,
            resizable,
            close_on_request,
            fps_in_title,
            title: std::ptr::null(),
        }
    }
}

descriptor!(WindowDesc: fullscreen, resizable, close_on_request, fps_in_title);

/// Fills a window's description with the defaults. `size` is `sizeof *desc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_desc_init(desc: *mut WindowDesc, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_window_desc_init", desc, size) }
}

/// Opens a window. `desc` may be null. With no display the result is `FRA_STATUS_UNSUPPORTED`. Windows are
/// opened and pumped on the thread that opened the first one, and any thread may call their other functions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_create(desc: *const WindowDesc, out_window: *mut *mut Window) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_create", || unsafe {
        let out_window = out("out_window", out_window)?;
        let WindowDesc { width, height, fullscreen, resizable, close_on_request, fps_in_title, title, .. } =
            read_or_default("desc", desc)?;
        let title = optional_text("desc.title", title)?.map_or_else(|| WindowOptions::default().title, str::to_owned);
        out_window.write(give(Window::new(&WindowOptions {
            title,
            width,
            height,
            fullscreen,
            resizable,
            close_on_request,
            fps_in_title,
        })?));
        Ok(())
    })
}

/// Closes a window and lets go of it. Its renderer stays valid, and shows nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_destroy(window: *mut Window) {
    // SAFETY: the header's rule for pointers.
    unsafe { destroy("fra_window_destroy", window) }
}

/// Moves what has happened into the queue of each window, without waiting. Call it once a frame, on the
/// thread that opened the first window. Until one is opened it does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn fra_events_pump() -> Status {
    guard("fra_events_pump", crate::pump_events)
}

/// As `fra_events_pump`, but first sleeps until something happens, for at most `seconds`, from 0 to 3,600.
#[unsafe(no_mangle)]
pub extern "C" fn fra_events_wait(seconds: f32) -> Status {
    guard("fra_events_wait", || {
        let seconds = check::clamped("seconds", seconds, 0.0..=3600.0)?;
        crate::wait_events(Duration::from_secs_f32(seconds))
    })
}

/// Takes a window off the screen for good, at any moment of a frame. Its renderer stays valid and shows nothing,
/// and calls that would change the window do nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_close(window: *mut Window) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_close", || unsafe {
        owner("window", window)?.close();
        Ok(())
    })
}

/// Whether a window has not been closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_open(window: *const Window, out_open: *mut bool) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_open", || unsafe {
        out("out_open", out_open)?.write(owner("window", window)?.is_open());
        Ok(())
    })
}

/// Takes a window's oldest event, whose kind is `FRA_EVENT_KIND_NONE` when there is none. The queue keeps
/// the last 4,096.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_poll_event(window: *mut Window, out_event: *mut WindowEvent) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_poll_event", || unsafe {
        out_struct("out_event", out_event)?
            .write(owner("window", window)?.poll_event().map(WindowEvent::from).unwrap_or_default());
        Ok(())
    })
}

/// Marks a new frame, for the delta time and the frame rate in the title.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_update(window: *mut Window) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_update", || unsafe {
        owner("window", window)?.update();
        Ok(())
    })
}

/// The seconds between the last two calls of `fra_window_update`, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_delta_time(window: *const Window, out_seconds: *mut f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_delta_time", || unsafe {
        out("out_seconds", out_seconds)?.write(owner("window", window)?.delta_time());
        Ok(())
    })
}

/// A window's size in pixels, which it keeps while minimised.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_size(
    window: *const Window,
    out_width: *mut u32,
    out_height: *mut u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_size", || unsafe {
        let (out_width, out_height) = (out("out_width", out_width)?, out("out_height", out_height)?);
        let (width, height) = owner("window", window)?.size();
        out_width.write(width);
        out_height.write(height);
        Ok(())
    })
}

/// Asks for a size in pixels. An event tells what the window manager made of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_set_size(window: *mut Window, width: u32, height: u32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_set_size", || unsafe { owner("window", window)?.set_size(width, height) })
}

/// Pixels to a logical pixel: 1 on an ordinary screen, and 2 on many dense ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_scale_factor(window: *const Window, out_scale: *mut f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_scale_factor", || unsafe {
        out("out_scale", out_scale)?.write(owner("window", window)?.scale_factor());
        Ok(())
    })
}

/// Changes the title. Its first 512 characters are shown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_set_title(window: *mut Window, title: *const c_char) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_set_title", || unsafe {
        owner("window", window)?.set_title(text("title", title)?);
        Ok(())
    })
}

/// Gives a window an icon from a PNG, JPEG or WebP file. Wayland and macOS take icons from elsewhere, and ignore it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_set_icon(window: *mut Window, path: *const c_char) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_set_icon", || unsafe { owner("window", window)?.set_icon(super::support::path("path", path)?) })
}

/// Whether a window covers its screen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_fullscreen(window: *const Window, out_fullscreen: *mut bool) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_fullscreen", || unsafe {
        out("out_fullscreen", out_fullscreen)?.write(owner("window", window)?.is_fullscreen());
        Ok(())
    })
}

/// Makes a window cover its screen without a border, or go back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_set_fullscreen(window: *mut Window, fullscreen: MaybeUninit<bool>) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_set_fullscreen", || unsafe {
        owner("window", window)?.set_fullscreen(checked("fullscreen", fullscreen)?);
        Ok(())
    })
}

/// Whether a window is minimised. Wayland does not tell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_minimized(window: *const Window, out_minimized: *mut bool) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_minimized", || unsafe {
        out("out_minimized", out_minimized)?.write(owner("window", window)?.is_minimized());
        Ok(())
    })
}

/// Asks for a window to be minimised or restored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_set_minimized(window: *mut Window, minimized: MaybeUninit<bool>) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_set_minimized", || unsafe {
        owner("window", window)?.set_minimized(checked("minimized", minimized)?);
        Ok(())
    })
}

/// Whether a window has the keyboard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_focused(window: *const Window, out_focused: *mut bool) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_focused", || unsafe {
        out("out_focused", out_focused)?.write(owner("window", window)?.is_focused());
        Ok(())
    })
}

/// Whether the cursor is to be locked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_cursor_locked(window: *const Window, out_locked: *mut bool) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_cursor_locked", || unsafe {
        out("out_locked", out_locked)?.write(owner("window", window)?.is_cursor_locked());
        Ok(())
    })
}

/// Hides the cursor and keeps it in the window whenever that has the focus. Mouse motion is raw then, with
/// no acceleration and no edge. Unlocking puts the cursor back where it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_set_cursor_locked(window: *mut Window, locked: MaybeUninit<bool>) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_set_cursor_locked", || unsafe {
        owner("window", window)?.set_cursor_locked(checked("locked", locked)?);
        Ok(())
    })
}

/// Where the cursor was last seen, in pixels from the top left corner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_cursor_position(
    window: *const Window,
    out_x: *mut f32,
    out_y: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_cursor_position", || unsafe {
        let (out_x, out_y) = (out("out_x", out_x)?, out("out_y", out_y)?);
        let position = owner("window", window)?.cursor_position();
        out_x.write(position.x);
        out_y.write(position.y);
        Ok(())
    })
}

/// Whether a key was down when events were last pumped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_key_down(
    window: *const Window,
    key: MaybeUninit<Key>,
    out_down: *mut bool,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_key_down", || unsafe {
        out("out_down", out_down)?.write(owner("window", window)?.is_key_down(checked("key", key)?));
        Ok(())
    })
}

/// Whether a mouse button was down when events were last pumped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_button_down(
    window: *const Window,
    button: MaybeUninit<MouseButton>,
    out_down: *mut bool,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_button_down", || unsafe {
        out("out_down", out_down)?.write(owner("window", window)?.is_button_down(checked("button", button)?));
        Ok(())
    })
}

/// Which modifiers were held when events were last pumped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_window_get_modifiers(
    window: *const Window,
    out_shift: *mut bool,
    out_control: *mut bool,
    out_alt: *mut bool,
    out_logo: *mut bool,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_window_get_modifiers", || unsafe {
        let held = owner("window", window)?.modifiers();
        let outputs = [
            out("out_shift", out_shift)?,
            out("out_control", out_control)?,
            out("out_alt", out_alt)?,
            out("out_logo", out_logo)?,
        ];
        for (output, value) in outputs.into_iter().zip([held.shift, held.control, held.alt, held.logo]) {
            output.write(value);
        }
        Ok(())
    })
}

/// The key with a name such as "w", "Space" or "ShiftLeft", in any letter case, or `FRA_KEY_UNKNOWN`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_key_find(name: *const c_char, out_key: *mut Key) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_key_find", || unsafe {
        out("out_key", out_key)?.write(Key::from_name(text("name", name)?).unwrap_or_default());
        Ok(())
    })
}
