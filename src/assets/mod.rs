//! The engine, its pools of meshes, textures and materials, and models with their placements.

mod clusters;
pub(crate) mod engine;
pub(crate) mod mesh;
pub(crate) mod model;
pub(crate) mod pools;
mod texture;
mod texture_files;
mod triangle_tree;

pub(crate) mod api {
    pub use super::engine::{DeviceInfo, Engine, EngineOptions};
    pub use super::model::api::*;
}
