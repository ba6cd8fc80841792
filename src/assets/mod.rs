//! The engine, its pools of meshes, textures and materials, and glTF models.

mod clusters;
pub(crate) mod engine;
/// cbindgen:ignore
pub(crate) mod gltf;
pub(crate) mod material;
pub(crate) mod mesh;
pub(crate) mod mesh_data;
pub(crate) mod model;
pub(crate) mod picture;
pub(crate) mod pools;
mod texture;
pub(crate) mod texture_data;

pub(crate) mod api {
    pub use super::engine::{DeviceInfo, Engine, EngineOptions};
    pub use super::material::{AlphaMode, Filter, Material, MipFilter, TextureRef, Wrap};
    pub use super::mesh_data::{MeshData, MeshLod, MorphTarget, Topology};
    pub use super::model::api::*;
    pub use super::texture_data::{ColorSpace, TextureData, TextureFormat};
}
