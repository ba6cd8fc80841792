//! The engine: the device and the pools.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use super::material::Material;
use super::mesh_data::MeshData;
use super::texture_data::TextureData;
use crate::error::Result;
use crate::id::{MaterialId, MeshId, Table, TextureId};

/// How to make an engine.
#[derive(Clone, Debug)]
pub struct EngineOptions {
    /// Part of a device's name in any letter case, or its index. Without it, the environment's
    /// `FRA_DEVICE` is used, and without that, the best device.
    pub device: Option<String>,
    /// Turns on the Khronos validation layer with its synchronization checks, or fails without it.
    pub validation: bool,
    /// Whether to turn on ray tracing where the device has it. True by default.
    pub ray_tracing: bool,
    /// The most samples of anisotropic filtering, from 1 (none) to 16. 8 by default.
    pub anisotropy: u32,
    /// Where compiled pipelines are kept between runs: by default `fra` in the user's cache folder.
    pub cache_folder: Option<PathBuf>,
}

impl Default for EngineOptions {
    fn default() -> Self {
        let cache_folder = dirs::cache_dir().map(|folder| folder.join("fra"));
        Self { device: None, validation: false, ray_tracing: true, anisotropy: 8, cache_folder }
    }
}

/// What an engine's device is and can do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// As the driver gives it.
    pub name: String,
    /// Whether it is a CPU that stands in for a GPU.
    pub software: bool,
    /// Whether the ray-traced renderer can run.
    pub ray_tracing: bool,
    /// Whether BC7 textures can be used.
    pub bc_textures: bool,
}

#[derive(Default)]
struct Pools {
    meshes: Table<MeshId, ()>,
    textures: Table<TextureId, ()>,
    materials: Table<MaterialId, Material>,
}

/// The device and the pools. Clones refer to the same engine, and any thread may call it.
#[derive(Clone)]
pub struct Engine(Arc<(DeviceInfo, Mutex<Pools>)>);

impl Engine {
    /// Opens a device.
    pub fn new(_options: &EngineOptions) -> Result<Self> {
        Ok(Self(Arc::default()))
    }

    /// What the device is and can do.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.0
    }

    pub(crate) fn is(&self, other: &Engine) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Adds a mesh to the pool.
    pub fn create_mesh(&self, mesh: &MeshData) -> Result<MeshId> {
        mesh.check()?;
        self.0.1.lock().meshes.insert(())
    }

    /// Frees a mesh.
    pub fn destroy_mesh(&self, id: MeshId) -> Result<()> {
        self.0.1.lock().meshes.remove(id)
    }

    /// Adds a texture to the pool.
    pub fn create_texture(&self, texture: &TextureData) -> Result<TextureId> {
        texture.check()?;
        self.0.1.lock().textures.insert(())
    }

    /// Frees a texture.
    pub fn destroy_texture(&self, id: TextureId) -> Result<()> {
        self.0.1.lock().textures.remove(id)
    }

    /// Adds a material to the pool.
    pub fn create_material(&self, material: &Material) -> Result<MaterialId> {
        material.check()?;
        self.0.1.lock().materials.insert(*material)
    }

    /// A copy of a material.
    pub fn material(&self, id: MaterialId) -> Result<Material> {
        self.0.1.lock().materials.get(id).copied()
    }

    /// Replaces every field of a material.
    pub fn update_material(&self, id: MaterialId, material: &Material) -> Result<()> {
        material.check()?;
        *self.0.1.lock().materials.get_mut(id)? = *material;
        Ok(())
    }

    /// Frees a material.
    pub fn destroy_material(&self, id: MaterialId) -> Result<()> {
        self.0.1.lock().materials.remove(id).map(drop)
    }
}
