//! Loaded glTF files, and their placements in scenes.

mod bounds;
mod facts;
mod finding;
mod loaded;
pub(crate) mod placement;
mod upload;
mod uploaded;
pub mod uri;

use self::loaded::Model;
pub(crate) use self::loaded::entry;

pub(crate) mod api {
    pub use super::facts::ModelFacts;
    pub use super::loaded::Model;
    pub use super::placement::Placement;
    pub use super::uploaded::{ModelAssets, PrimitiveIds};
}
