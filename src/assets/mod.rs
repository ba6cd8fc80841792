//! The engine, its pools of meshes, textures and materials, and models with their placements.

/// cbindgen:ignore
pub(crate) mod clusters;
pub(crate) mod engine;
mod material_record;
pub(crate) mod mesh;
pub(crate) mod model;
pub(crate) mod pools;
/// cbindgen:ignore
mod shader_pool;
mod shading;
mod store;
pub(crate) mod texture;
mod texture_budget;
mod texture_files;
mod triangle_tree;
mod updating;

pub(crate) mod api {
    pub use super::engine::{DeviceInfo, Engine, EngineOptions};
    pub use super::model::api::*;
}
