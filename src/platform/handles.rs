//! A window as its system knows it.

use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

/// A window that the host owns, through SDL or GLFW for instance. Fra only draws into it: the host reads
/// its input, and tells the renderer when its size changes.
#[derive(Clone, Copy, Debug)]
pub struct HostWindow {
    pub(crate) display: RawDisplayHandle,
    pub(crate) window: RawWindowHandle,
}
