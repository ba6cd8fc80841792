//! The keyboard-driven editor. It knows no window and no renderer: input comes in, and cells of text go out.

mod actions;
mod capture;
mod console;
mod field;
mod form;
mod grab;
mod hierarchy;
mod input;
mod keys;
pub mod markers;
mod properties;
mod saving;
mod selection;
mod settings;
mod state;
mod typed;
mod view;

pub use capture::{Capture, Lines};
pub use input::{Input, Stroke, Viewport};
use selection::Selection;
pub use settings::{Rendering, Surroundings};
pub use state::{Command, Editor};
use state::{Dialog, Panel};
pub use typed::Keys;
pub use view::{Readings, theme};
