//! How a window opens.

/// How a window opens.
#[derive(Clone, Debug, PartialEq)]
pub struct WindowOptions {
    /// "Fra" by default.
    pub title: String,
    /// In pixels, 800 by default.
    pub width: u32,
    /// In pixels, 600 by default.
    pub height: u32,
    /// Whether it covers its screen, without a border. Off by default.
    pub fullscreen: bool,
    /// Whether the user may resize it. On by default.
    pub resizable: bool,
    /// Whether the close button closes it, or only sends [`Event::CloseRequested`](crate::Event::CloseRequested). On by default.
    pub close_on_request: bool,
    /// Whether [`Window::update`](crate::Window::update) adds the frame rate to the title. Off by default.
    pub fps_in_title: bool,
}

impl Default for WindowOptions {
    fn default() -> Self {
        Self {
            title: "Fra".into(),
            width: 800,
            height: 600,
            fullscreen: false,
            resizable: true,
            close_on_request: true,
            fps_in_title: false,
        }
    }
}
