//! What a renderer needs of a window, whoever owns it.

use std::sync::Arc;

use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

use super::handles::HostWindow;
use super::native::OpenWindow;

impl HostWindow {
    pub(crate) fn surface_source(&self) -> SurfaceSource {
        SurfaceSource(Source::Host(*self))
    }
}

/// A window to make a surface on. One of Fra's own stays alive as long as this does.
#[derive(Clone)]
pub(crate) struct SurfaceSource(Source);

#[derive(Clone)]
enum Source {
    Own { window: Arc<OpenWindow>, _native: Arc<winit::window::Window> },
    Host(HostWindow),
}

impl SurfaceSource {
    pub(super) fn own(window: Arc<OpenWindow>, native: Arc<winit::window::Window>) -> Self {
        Self(Source::Own { window, _native: native })
    }

    pub(crate) fn handles(&self) -> (RawDisplayHandle, RawWindowHandle) {
        let HostWindow { display, window } = match &self.0 {
            Source::Own { window, .. } => window.handles,
            Source::Host(window) => *window,
        };
        (display, window)
    }

    /// In pixels: none for a host's window, and (0, 0) while minimised.
    pub(crate) fn size(&self) -> Option<(u32, u32)> {
        match &self.0 {
            Source::Own { window, .. } => Some(window.drawable_size()),
            Source::Host(_) => None,
        }
    }

    /// That of its display, which is not known of a host's window.
    pub(crate) fn scale_factor(&self) -> Option<f32> {
        match &self.0 {
            Source::Own { window, .. } => Some(window.state.lock().scale_factor),
            Source::Host(_) => None,
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        matches!(&self.0, Source::Own { window, .. } if window.is_closed())
    }
}
