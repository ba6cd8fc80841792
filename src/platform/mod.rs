//! Windows and their input: Fra's own through winit, and the host's by their handles.

mod event;
mod event_loop;
mod handles;
mod input;
mod key;
mod native;
mod options;
mod surface;
mod system;
mod window;

pub(crate) mod api {
    pub use super::event::{Event, Modifiers, MouseButton};
    pub use super::event_loop::{pump_events, wait_events};
    pub use super::handles::HostWindow;
    pub use super::key::Key;
    pub use super::options::WindowOptions;
    pub use super::window::Window;
}

pub(crate) use surface::SurfaceSource;
