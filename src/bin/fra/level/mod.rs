//! The level that is being edited or played: its files, and the nodes and materials as they are now.
//!
//! It is plain data. [`Stage`] shows it, and `save` writes it.

mod autosave;
pub mod channel;
mod disk;
mod edit;
mod history;
mod json;
mod lamp;
mod names;
mod node;
mod outside;
mod primitive;
mod recycling;
mod rig;
mod save;
mod slots;
mod source;
mod stage;
mod state;
mod surface;
mod transform;
mod undo;
mod world;

pub use autosave::{Autosave, Leftover};
pub use disk::Stamps;
pub use lamp::{Lamp, LampKind};
pub use node::{Changes, MaterialIndex, Node, NodeId, Serial};
pub use primitive::Primitive;
pub use source::{Opening, Source, load_options};
pub use stage::Stage;
pub use state::Level;
pub use surface::{ALPHA_MODES, Surface};
pub use transform::{MAX_EXTENT, Transform};
