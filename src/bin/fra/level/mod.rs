//! The level that is being edited or played: its files, and the nodes and materials as they are now.
//!
//! It is plain data. [`Stage`] shows it, and `save` writes it.

mod animator;
mod autosave;
pub mod channel;
mod clips;
pub mod component;
mod disk;
mod dressing;
mod edit;
mod effects;
mod extras;
mod follower;
mod history;
pub mod json;
mod lamp;
mod names;
mod node;
mod object_clips;
mod outside;
pub mod physics_format;
mod primitive;
mod recycling;
mod rig;
mod save;
mod slot;
mod slots;
mod source;
mod stage;
mod state;
mod surface;
mod transform;
mod undo;
mod world;

pub use animator::Animator;
pub use autosave::{Autosave, Leftover};
pub use component::{Component, Components};
pub use disk::Stamps;
pub use effects::Effects;
pub use extras::{LOOK_FILES, PROP};
pub use lamp::{Lamp, LampKind};
pub use node::{Changes, MaterialIndex, Node, NodeId, Serial};
pub use primitive::Primitive;
pub use slot::Slot;
pub use source::{Opening, Source, load_options};
pub use stage::Stage;
pub use state::Level;
pub use surface::{ALPHA_MODES, Surface};
pub use transform::{MAX_EXTENT, Transform};
