//! What a model has in an engine, and who frees it.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use parking_lot::Mutex;

use crate::assets::engine::Engine;
use crate::error::Result;
use crate::id::{MaterialId, MeshId, TextureId};
use crate::import::material::Material;
use crate::import::mesh_data::{MeshData, MorphTarget};
use crate::import::model::parts::Geometry;
use crate::import::texture_data::TextureData;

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
    pub made: Made,
    pub primitives: Vec<Vec<PrimitiveIds>>,
    pub materials: Vec<MaterialId>,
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
}

impl Made {
    pub fn new(engine: &Engine) -> Self {
        let (meshes, textures, materials) = Default::default();
        Self { engine: engine.clone(), meshes, textures, materials }
    }

    pub fn mesh(&self, geometry: &Geometry) -> Result<MeshId> {
        fn later(sets: &[Vec<[f32; 2]>]) -> Vec<&[[f32; 2]]> {
            sets[2..].iter().map(Vec::as_slice).collect()
        }
        let later_offsets: Vec<_> = geometry.targets.iter().map(|target| later(&target.uvs)).collect();
        let targets = geometry.targets.iter().zip(&later_offsets).map(|(target, more_uvs)| MorphTarget {
            positions: &target.positions,
            normals: &target.normals,
            tangents: &target.tangents,
            uvs0: &target.uvs[0],
            uvs1: &target.uvs[1],
            more_uvs,
            colors: &target.colors,
        });
        let (targets, more_uvs) = (targets.collect::<Vec<_>>(), later(&geometry.uvs));
        let mesh = MeshData {
            topology: geometry.topology,
            positions: &geometry.positions,
            normals: &geometry.normals,
            tangents: &geometry.tangents,
            uvs0: &geometry.uvs[0],
            uvs1: &geometry.uvs[1],
            more_uvs: &more_uvs,
            colors: &geometry.colors,
            joints: &geometry.joints,
            weights: &geometry.weights,
            indices: &geometry.indices,
            morph_targets: &targets,
            ..MeshData::default()
        };
        self.engine.create_mesh(&mesh).inspect(|id| self.meshes.lock().push(*id))
    }

    pub fn texture(&self, texture: &TextureData) -> Result<TextureId> {
        self.engine.create_texture(texture).inspect(|id| self.textures.lock().push(*id))
    }

    pub fn material(&self, material: &Material) -> Result<MaterialId> {
        self.engine.create_material(material).inspect(|id| self.materials.lock().push(*id))
    }

    /// A magenta and grey check, which nobody takes for the real colour.
    pub fn placeholder(&self) -> Result<TextureId> {
        let texel =
            |i: usize| if (i / 8 + i / 512).is_multiple_of(2) { [255, 0, 255, 255] } else { [160, 160, 160, 255] };
        let bytes: Vec<u8> = (0..64 * 64).flat_map(texel).collect();
        self.texture(&TextureData { width: 64, height: 64, bytes: &bytes, ..TextureData::default() })
    }
}

impl Drop for Made {
    fn drop(&mut self) {
        // The only errors are for ids that the host has destroyed itself.
        self.materials.get_mut().iter().for_each(|id| drop(self.engine.destroy_material(*id)));
        self.textures.get_mut().iter().for_each(|id| drop(self.engine.destroy_texture(*id)));
        self.meshes.get_mut().iter().for_each(|id| drop(self.engine.destroy_mesh(*id)));
    }
}
