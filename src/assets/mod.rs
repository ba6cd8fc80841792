//! The engine, its pools of meshes, textures and materials, and models with their placements.

mod box_tree;
pub(crate) mod casting;
/// cbindgen:ignore
pub(crate) mod clusters;
pub(crate) mod engine;
mod font_files;
pub(crate) mod fonts;
mod material_record;
pub(crate) mod mesh;
pub(crate) mod model;
pub(crate) mod pools;
mod shader_pool;
mod shading;
/// cbindgen:ignore
mod store;
pub(crate) mod texture;
mod texture_budget;
mod texture_files;
mod updating;

pub(crate) mod api {
    pub use super::casting::api::*;
    pub use super::engine::{DeviceInfo, Engine, EngineOptions};
    pub use super::fonts::api::*;
    pub use super::model::api::*;
}
