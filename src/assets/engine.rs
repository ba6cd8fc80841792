//! The engine: the device and the pools.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use parking_lot::{Mutex, MutexGuard};

use super::clusters::Clustered;
use super::fonts::Fonts;
use super::material_record::Arguments;
use super::mesh::Mesh;
use super::pools::Pools;
use super::store::Cache;
use super::texture::{Texture, TextureSource};
use crate::check;
use crate::error::{Result, ensure};
use crate::gpu::{Gpu, GpuOptions};
use crate::id::{MaterialId, MeshId, TextureId};
use crate::import::material::Material;
use crate::import::mesh_data::MeshData;
use crate::import::texture_data::TextureData;
use crate::import::workers::{Crew, Threads};
use crate::log::log;

/// A mesh with fewer indices is not worth starting threads for.
const SHARED_CORNERS: usize = 1 << 16;
/// For a texture this large, the device is asked again how much room it has.
const NOTABLE_BYTES: u64 = 1 << 20;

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
    /// Where compiled pipelines and models' processed meshes and textures are kept between runs: by default `fra` in the
    /// user's cache folder.
    pub cache_folder: Option<PathBuf>,
    /// The most that those meshes and textures take there. 4 GiB by default.
    pub cache_bytes: u64,
    /// Whether models' textures stay as their files have them, and are not compressed. False by default.
    pub exact_textures: bool,
}

impl Default for EngineOptions {
    fn default() -> Self {
        let cache_folder = dirs::cache_dir().map(|folder| folder.join("fra"));
        Self {
            device: None,
            validation: false,
            ray_tracing: true,
            anisotropy: 8,
            cache_folder,
            cache_bytes: 4 << 30,
            exact_textures: false,
        }
    }
}

/// What an engine's device is and can do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// As the driver gives it.
    pub name: String,
    /// Whether it is a CPU that stands in for a GPU.
    pub software: bool,
    /// Whether the driver traces rays. Without that, compute shaders do.
    pub ray_tracing: bool,
    /// Whether BC textures can be used.
    pub bc_textures: bool,
}

struct Shared {
    info: DeviceInfo,
    cache: Option<Cache>,
    compresses_textures: bool,
    pools: Mutex<Pools>,
    fonts: Mutex<Fonts>,
    gpu: Gpu,
}

/// The device and the pools. What is destroyed is freed once the frames in flight are done with it.
///
/// Clones refer to the same engine, and any thread may call it, also while frames are being rendered.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

impl Engine {
    /// Opens a device.
    pub fn new(options: &EngineOptions) -> Result<Self> {
        check::within("anisotropy", options.anisotropy, 1..=16)?;
        let from_environment = std::env::var("FRA_DEVICE").ok();
        let gpu = Gpu::new(&GpuOptions {
            device: options.device.as_deref().or(from_environment.as_deref()).filter(|name| !name.is_empty()),
            validation: options.validation,
            ray_tracing: options.ray_tracing,
            anisotropy: options.anisotropy,
            cache_folder: options.cache_folder.as_deref(),
        })?;
        let device = gpu.capabilities();
        let info = DeviceInfo {
            name: device.name.clone(),
            software: device.software,
            ray_tracing: device.ray_tracing,
            bc_textures: device.bc_textures,
        };
        log!(Info, "rendering on {}", info.name);
        let cache = options.cache_folder.as_deref().map(|folder| Cache::new(folder, options.cache_bytes));
        let compresses_textures = info.bc_textures && !options.exact_textures;
        Ok(Self(Arc::new(Shared {
            info,
            cache,
            compresses_textures,
            pools: Mutex::new(Pools::new(&gpu)?),
            fonts: Mutex::default(),
            gpu,
        })))
    }

    /// What the device is and can do.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    /// How many errors and warnings the validation layer has reported. Their texts are in the log.
    pub fn validation_errors(&self) -> u64 {
        self.gpu().validation_errors()
    }

    /// The bytes of Vulkan memory that the engine and its renderers hold.
    pub fn memory_bytes(&self) -> u64 {
        self.gpu().memory_bytes()
    }

    /// Waits until the GPU has done all that it was given, and frees what has been destroyed.
    pub fn wait_idle(&self) -> Result<()> {
        self.gpu().wait_idle()
    }

    pub(crate) fn is(&self, other: &Engine) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.0.gpu
    }

    pub(crate) fn pools(&self) -> MutexGuard<'_, Pools> {
        self.0.pools.lock()
    }

    /// The pools must not be locked after them.
    pub(crate) fn fonts(&self) -> MutexGuard<'_, Fonts> {
        self.0.fonts.lock()
    }

    pub(super) fn cache(&self) -> Option<&Cache> {
        self.0.cache.as_ref()
    }

    pub(super) fn compresses_textures(&self) -> bool {
        self.0.compresses_textures
    }

    /// Adds a mesh to the pool. The clusters and levels of detail of a large one are built on all cores.
    pub fn create_mesh(&self, mesh: &MeshData) -> Result<MeshId> {
        mesh.check()?;
        let is_large = mesh.indices.len().max(mesh.positions.len()) >= SHARED_CORNERS;
        let crew = Crew::new(if is_large { Threads::new(0).uploading(self.gpu().is_drawing_elsewhere()) } else { 1 });
        self.add_mesh(mesh, &Clustered::new(mesh, &crew), &crew)
    }

    /// `mesh` must have been checked.
    pub(super) fn add_mesh(&self, mesh: &MeshData, clustered: &Clustered, crew: &Crew) -> Result<MeshId> {
        let mesh = self.gpu().reclaiming(|| Mesh::new(self.gpu(), mesh, clustered, crew))?;
        self.gpu().note_traffic(mesh.buffer.size())?;
        let mut pools = self.pools();
        pools.has_dynamic_meshes |= mesh.updates.is_some();
        pools.meshes.insert(Arc::new(mesh))
    }

    /// The lowest and highest corner of the box around a mesh's vertices at rest.
    pub fn mesh_bounds(&self, id: MeshId) -> Result<(Vec3, Vec3)> {
        let record = self.pools().meshes.get(id)?.current_record();
        Ok((record.center - record.extent, record.center + record.extent))
    }

    /// Frees a mesh. Its instances draw nothing from then on.
    pub fn destroy_mesh(&self, id: MeshId) -> Result<()> {
        let mut pools = self.pools();
        pools.meshes.remove(id)?;
        pools.structure_revision += 1;
        Ok(())
    }

    /// Adds a texture to the pool.
    pub fn create_texture(&self, texture: &TextureData) -> Result<TextureId> {
        self.add_texture(|| Texture::new(self.gpu(), texture))
    }

    /// One that does not fit in the budget starts without its finest levels.
    pub(super) fn add_texture(&self, make: impl FnMut() -> Result<Texture>) -> Result<TextureId> {
        self.pools().check_room_for_texture()?;
        let texture = self.gpu().reclaiming(make)?;
        self.gpu().note_traffic(texture.bytes_from(0) as usize)?;
        let mut pools = self.pools();
        if texture.bytes_from(0) >= NOTABLE_BYTES {
            pools.renew_texture_budget(self.gpu());
        }
        let room = pools.residency.budget.saturating_sub(pools.residency.bytes);
        let dropped = (0..texture.droppable()).take_while(|level| texture.bytes_from(*level) > room).count() as u32;
        if dropped == 0 {
            return pools.add_texture(texture);
        }
        drop(pools);
        let reduced = self.gpu().reclaiming(|| texture.without(self.gpu(), dropped))?;
        self.pools().add_texture(reduced)
    }

    /// Sets the most bytes that textures may take on the device. With 0, the default, that is what the device reports
    /// to be free. Past it, frames drop the finest mip levels of what they see least, and bring them back when needed.
    pub fn set_texture_budget(&self, bytes: u64) {
        let mut pools = self.pools();
        pools.texture_budget = (bytes > 0).then_some(bytes);
        pools.renew_texture_budget(self.gpu());
    }

    /// The width and height of a texture's largest level, in texels.
    pub fn texture_size(&self, id: TextureId) -> Result<(u32, u32)> {
        Ok(self.pools().textures().get(id)?.size().into())
    }

    /// Frees a texture, and takes it out of the materials that use it.
    pub fn destroy_texture(&self, id: TextureId) -> Result<()> {
        let mut pools = self.pools();
        let is_hosts = pools.textures().get(id)?.source == TextureSource::Host;
        ensure!(is_hosts, InvalidArgument, "texture id {} belongs to a view, and goes with that", id.to_bits());
        pools.remove_texture(self.gpu(), id)
    }

    /// Adds a material to the pool.
    pub fn create_material(&self, material: &Material) -> Result<MaterialId> {
        self.add_material(material, Arguments::default())
    }

    pub(super) fn add_material(&self, material: &Material, arguments: Arguments) -> Result<MaterialId> {
        self.gpu().note_traffic(size_of::<Material>())?;
        let mut pools = self.pools();
        let material = pools.checked_material(material)?;
        pools.add_material(self.gpu(), &material, arguments)
    }

    /// Adds a material that is as another is now, with what that one gives its shader.
    pub fn copy_material(&self, id: MaterialId) -> Result<MaterialId> {
        self.gpu().note_traffic(size_of::<Material>())?;
        let mut pools = self.pools();
        let (material, arguments) = pools.materials.get(id).map(|it| (it.material, it.arguments.clone()))?;
        pools.add_material(self.gpu(), &material, arguments)
    }

    /// A copy of a material.
    pub fn material(&self, id: MaterialId) -> Result<Material> {
        Ok(self.pools().materials.get(id)?.material)
    }

    /// Replaces every field of a material.
    pub fn update_material(&self, id: MaterialId, material: &Material) -> Result<()> {
        self.gpu().note_traffic(size_of::<Material>())?;
        let mut pools = self.pools();
        pools.materials.get(id)?;
        let material = pools.checked_material(material)?;
        pools.edit_material(self.gpu(), id, |old, _| *old = material)
    }

    /// Frees a material. Its instances get the default one.
    pub fn destroy_material(&self, id: MaterialId) -> Result<()> {
        self.pools().remove_material(id)
    }
}
