//! The calls that only one operating system has.

#[cfg(any(windows, target_os = "macos"))]
pub(super) use managed::*;
#[cfg(all(unix, not(target_os = "macos")))]
pub(super) use unix::*;

#[cfg(all(unix, not(target_os = "macos")))]
mod unix {
    use std::error::Error;

    use raw_window_handle::RawWindowHandle;
    use winit::event_loop::EventLoopBuilder;
    use winit::platform::x11::EventLoopBuilderExtX11;
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{ConnectionExt, EventMask, InputFocus};
    use x11rb::rust_connection::RustConnection;

    use crate::error::{Result, ensure};

    pub fn prepare(builder: &mut EventLoopBuilder<()>) -> &mut EventLoopBuilder<()> {
        builder.with_any_thread(true)
    }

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

/// Windows and macOS.
#[cfg(any(windows, target_os = "macos"))]
mod managed {
    use winit::event_loop::EventLoopBuilder;

    use crate::error::Result;

    #[cfg(windows)]
    pub fn prepare(builder: &mut EventLoopBuilder<()>) -> &mut EventLoopBuilder<()> {
        winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(builder, true)
    }

    /// The menu's Quit would end the host's process without asking it.
    #[cfg(target_os = "macos")]
    pub fn prepare(builder: &mut EventLoopBuilder<()>) -> &mut EventLoopBuilder<()> {
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false)
    }

    /// Checked before winit is, which gives a process only one try at an event loop.
    pub fn check_display() -> Result<()> {
        #[cfg(target_os = "macos")]
        crate::error::ensure!(
            objc2::MainThreadMarker::new().is_some(),
            InvalidState,
            "macOS lets only the main thread open windows"
        );
        Ok(())
    }

    /// These systems always manage the focus.
    pub enum UnmanagedFocus {}

    impl UnmanagedFocus {
        pub fn if_needed(_: raw_window_handle::RawWindowHandle) -> Option<Self> {
            None
        }

        pub fn take(&self) -> Result<()> {
            match *self {}
        }
    }
}
