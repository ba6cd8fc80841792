//! Windows and their input: Fra's own through winit, and the host's by their handles.

mod event;
mod event_loop;
mod input;
mod key;
mod native;
mod surface;
mod system;
mod window;

pub(crate) mod api {
    pub use super::event::{Event, Modifiers, MouseButton};
    pub use super::event_loop::{pump_events, wait_events};
    pub use super::key::Key;
    pub use super::surface::HostWindow;
    pub use super::window::{Window, WindowOptions};
}

pub(crate) use surface::SurfaceSource;
