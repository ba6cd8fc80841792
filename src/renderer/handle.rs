//! The renderer itself. Its calls are in the files beside this.

use super::frames::Frames;

/// Draws a scene into a window or into memory. It has its own camera, lights, shadows and environment.
///
/// A frame is [`begin_frame`](Self::begin_frame), any changes, and [`end_frame`](Self::end_frame).
/// Changes are kept until they are changed again, and can be made between frames too. The camera and the settings are
/// those of its main view, and [`add_view`](Self::add_view) adds more.
pub struct Renderer(pub(super) Frames);
