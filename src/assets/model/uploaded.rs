//! What a model has in an engine, and who frees it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use parking_lot::Mutex;

use crate::assets::clusters::Clustered;
use crate::assets::engine::Engine;
use crate::assets::material_record::Arguments;
use crate::assets::texture::Texture;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::id::{MaterialId, MeshId, ShaderId, TextureId};
use crate::import::material::Material;
use crate::import::mesh_data::MeshData;
use crate::import::model::parts::{Geometry, ModelMesh, Primitive};
use crate::import::texture_data::TextureData;
use crate::import::workers::Crew;
use crate::shader::MaterialCode;

/// The ids that a primitive is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrimitiveIds {
    /// None for a primitive with nothing to draw.
    pub mesh: MeshId,
    /// Its material, or one that is glTF's default.
    pub material: MaterialId,
}

/// What a model has in one engine. It is freed when the model, every clone of this value and every
/// instance that was placed from it are gone.
#[derive(Clone)]
pub struct ModelAssets(pub(super) Arc<Uploaded>);

impl ModelAssets {
    /// The ids of a mesh's primitives, and none for a mesh that does not exist.
    pub fn primitives(&self, mesh: usize) -> &[PrimitiveIds] {
        self.0.primitives.get(mesh).map_or(&[], Vec::as_slice)
    }

    /// The id of each material of the file.
    pub fn materials(&self) -> &[MaterialId] {
        &self.0.materials
    }
}

pub(super) struct Uploaded {
    /// The model's comes first, and then any of a placement's own.
    pub made: Vec<Arc<Made>>,
    pub primitives: Vec<Vec<PrimitiveIds>>,
    pub materials: Vec<MaterialId>,
    /// By the geometry's address.
    pub meshes: Arc<HashMap<usize, MeshId>>,
    pub default_material: MaterialId,
}

pub(super) fn address(geometry: &Geometry) -> usize {
    std::ptr::from_ref(geometry).addr()
}

impl Uploaded {
    pub fn engine(&self) -> &Engine {
        &self.made[0].engine
    }

    /// Finds the ids of each primitive in a variant.
    pub fn showing(mut self, meshes: &[ModelMesh], variant: Option<usize>) -> ModelAssets {
        let ids = |primitive: &Primitive| {
            let (geometry, material) = primitive.in_variant(variant);
            let mesh = self.meshes.get(&address(geometry)).copied().unwrap_or_default();
            PrimitiveIds { mesh, material: material.map_or(self.default_material, |material| self.materials[material]) }
        };
        self.primitives = meshes.iter().map(|mesh| mesh.primitives.iter().map(ids).collect()).collect();
        ModelAssets(Arc::new(self))
    }

    /// It has yet to be given its primitives.
    pub fn copy(&self) -> Self {
        let (made, materials, meshes) = (self.made.clone(), self.materials.clone(), self.meshes.clone());
        Self { made, primitives: Vec::new(), materials, meshes, default_material: self.default_material }
    }
}

#[derive(Default)]
pub(super) struct Uploads {
    pub done: Mutex<Vec<ModelAssets>>,
    /// Held for a whole upload, so that a second thread waits for it and does not repeat it.
    pub turn: Mutex<()>,
    /// The bits of an `f32`.
    pub progress: AtomicU32,
}

/// Owns what is made, so that an upload that fails halfway leaves nothing behind.
pub(super) struct Made {
    pub engine: Engine,
    meshes: Mutex<Vec<MeshId>>,
    textures: Mutex<Vec<TextureId>>,
    materials: Mutex<Vec<MaterialId>>,
    shaders: Mutex<Vec<ShaderId>>,
}

impl Made {
    pub fn new(engine: &Engine) -> Self {
        let (meshes, textures, materials, shaders) = Default::default();
        Self { engine: engine.clone(), meshes, textures, materials, shaders }
    }

    pub fn mesh(&self, mesh: &MeshData, clustered: &Clustered, crew: &Crew) -> Result<MeshId> {
        self.engine.add_mesh(mesh, clustered, crew).inspect(|id| self.meshes.lock().push(*id))
    }

    pub fn texture(&self, make: impl Fn(&Gpu) -> Result<Texture>) -> Result<TextureId> {
        self.engine.add_texture(|| make(self.engine.gpu())).inspect(|id| self.textures.lock().push(*id))
    }

    pub fn material(&self, material: &Material, arguments: Arguments) -> Result<MaterialId> {
        self.engine.add_material(material, arguments).inspect(|id| self.materials.lock().push(*id))
    }

    pub fn copy_of(&self, material: MaterialId) -> Result<MaterialId> {
        self.engine.copy_material(material).inspect(|id| self.materials.lock().push(*id))
    }

    pub fn shader(&self, code: MaterialCode, path: Option<PathBuf>) -> Result<ShaderId> {
        let id = self.engine.pools().shaders.add(code, path)?;
        Ok(*self.shaders.lock().push_mut(id))
    }

    /// A magenta and grey check, which nobody takes for the real colour.
    pub fn placeholder(&self) -> Result<TextureId> {
        let texel =
            |i: usize| if (i / 8 + i / 512).is_multiple_of(2) { [255, 0, 255, 255] } else { [160, 160, 160, 255] };
        let bytes: Vec<u8> = (0..64 * 64).flat_map(texel).collect();
        self.texture(|gpu| {
            Texture::new(gpu, &TextureData { width: 64, height: 64, bytes: &bytes, ..TextureData::default() })
        })
    }
}

impl Drop for Made {
    fn drop(&mut self) {
        // The only errors are for ids that the host has destroyed itself.
        self.materials.get_mut().iter().for_each(|id| drop(self.engine.destroy_material(*id)));
        self.shaders.get_mut().iter().for_each(|id| drop(self.engine.destroy_shader(*id)));
        self.textures.get_mut().iter().for_each(|id| drop(self.engine.destroy_texture(*id)));
        self.meshes.get_mut().iter().for_each(|id| drop(self.engine.destroy_mesh(*id)));
    }
}
