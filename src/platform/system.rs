//! The calls that only one operating system has.

#[cfg(all(unix, not(target_os = "macos")))]
pub(super) use unix::*;
#[cfg(windows)]
pub(super) use windows::*;

#[cfg(all(unix, not(target_os = "macos")))]
mod unix {
    use std::error::Error;

    use raw_window_handle::RawWindowHandle;
    pub use winit::platform::x11::EventLoopBuilderExtX11 as AnyThread;
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{ConnectionExt, EventMask, InputFocus};
    use x11rb::rust_connection::RustConnection;

    use crate::error::{Result, ensure};

    /// Checked before winit is, which gives a process only one try at an event loop.
    pub fn check_display() -> Result<()> {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let found = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set);
        ensure!(
            found,
            Unsupported,
            "there is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set"
        );
        Ok(())
    }

    /// Gives a window the keyboard on an X server that has no window manager to do it, such as a kiosk's.
    pub struct UnmanagedFocus {
        connection: RustConnection,
        window: u32,
    }

    impl UnmanagedFocus {
        pub fn if_needed(window: RawWindowHandle) -> Option<Self> {
            let RawWindowHandle::Xlib(handle) = window else { return None };
            let (connection, screen) = RustConnection::connect(None).ok()?;
            let root = connection.setup().roots.get(screen)?.root;
            let listened_for = connection.get_window_attributes(root).ok()?.reply().ok()?.all_event_masks;
            let managed = listened_for.contains(EventMask::SUBSTRUCTURE_REDIRECT);
            (!managed).then_some(Self { connection, window: handle.window as u32 })
        }

        pub fn take(&self) -> Result<(), Box<dyn Error>> {
            Ok(self.connection.set_input_focus(InputFocus::POINTER_ROOT, self.window, x11rb::CURRENT_TIME)?.check()?)
        }
    }
}

#[cfg(windows)]
mod windows {
    pub use winit::platform::windows::EventLoopBuilderExtWindows as AnyThread;

    pub fn check_display() -> crate::error::Result<()> {
        Ok(())
    }

    /// Windows always manages the focus.
    pub enum UnmanagedFocus {}

    impl UnmanagedFocus {
        pub fn if_needed(_: raw_window_handle::RawWindowHandle) -> Option<Self> {
            None
        }

        pub fn take(&self) -> crate::error::Result<()> {
            match *self {}
        }
    }
}
