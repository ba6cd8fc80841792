//! Loaded glTF files, their placements in scenes, and trees of nodes.

mod borrowing;
mod bounds;
mod cooking;
mod facts;
mod finding;
mod hierarchy;
mod jobs;
mod loaded;
mod node_tree;
pub(crate) mod placement;
mod processing;
mod shading;
mod upload;
mod uploaded;
pub mod uri;

use self::loaded::Model;
pub(crate) use self::loaded::entry;

pub(crate) mod api {
    pub use super::facts::ModelFacts;
    pub use super::loaded::Model;
    pub use super::node_tree::NodeTree;
    pub use super::placement::Placement;
    pub use super::uploaded::{ModelAssets, PrimitiveIds};
}
