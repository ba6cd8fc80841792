//! The keyboard-driven editor. It knows no window and no renderer: input comes in, and cells of text go out.

mod actions;
mod additions;
mod capture;
mod chooser;
mod component_rows;
mod console;
mod field;
mod figures;
mod form;
mod grab;
mod handles;
mod hierarchy;
mod input;
mod keys;
pub mod markers;
mod mouse;
mod properties;
mod saving;
mod selection;
mod settings;
mod state;
mod typed;
mod view;

pub use crate::viewport::Viewport;
pub use capture::{Capture, Lines};
pub use input::{Input, Stroke};
use selection::Selection;
pub use state::{Command, Editor};
use state::{Dialog, Panel};
pub use typed::Keys;
pub use view::{Readings, draw_hud, theme};
