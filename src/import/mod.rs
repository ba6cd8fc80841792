//! Files to plain data, and the plain data that hosts describe their own assets with. Nothing here knows Vulkan
//! or an engine.

/// cbindgen:ignore
mod blocks;
pub(crate) mod color_table;
/// cbindgen:ignore
pub(crate) mod compression;
/// cbindgen:ignore
pub(crate) mod gltf;
pub(crate) mod material;
pub(crate) mod mesh_data;
pub(crate) mod model;
/// cbindgen:ignore
pub(crate) mod panorama;
/// cbindgen:ignore
pub(crate) mod picture;
/// cbindgen:ignore
pub(crate) mod texel_math;
pub(crate) mod texture_data;
pub(crate) mod workers;

pub(crate) mod api {
    pub use super::material::{AlphaMode, Filter, Material, MipFilter, TextureRef, Wrap};
    pub use super::mesh_data::{MeshData, MeshLod, MeshUpdate, MorphTarget, Topology};
    pub use super::model::node::Node;
    pub use super::model::options::{LoadOptions, ReadFile};
    pub use super::model::parts::{Clip, ModelCamera, ModelLight, ModelMesh, Primitive, Skin};
    pub use super::texture_data::{ColorSpace, TextureData, TextureFormat, TextureKind, TextureRegion};
}
