//! Makes a model's meshes, textures and materials in an engine.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;

use super::Model;
use super::jobs::{Job, Reading};
use super::processing::Processor;
use super::uploaded::{Made, ModelAssets, Uploaded, address};
use crate::assets::engine::Engine;
use crate::assets::material_record::Arguments;
use crate::assets::store::Cooked;
use crate::error::Result;
use crate::id::{MaterialId, MeshId, ShaderId, TextureId};
use crate::import::material::{MapRole, Material};
use crate::import::model::parts::MaterialSource;
use crate::import::model::shading::ShaderSource;
use crate::import::workers::Crew;

#[derive(Default)]
struct Ids {
    /// By the geometry's address.
    meshes: HashMap<usize, MeshId>,
    textures: HashMap<(usize, Reading), TextureId>,
    shaders: Vec<ShaderId>,
    placeholder: Option<TextureId>,
}

impl Model {
    /// Makes the model's meshes, textures and materials in an engine, unless they are there already.
    /// It may run on one thread while another renders. The model keeps them, and with them the engine,
    /// until it is dropped or [unloaded](Model::unload).
    pub fn upload(&self, engine: &Engine) -> Result<ModelAssets> {
        self.upload_with_progress(engine, &|_| ())
    }

    /// As [`Model::upload`]. `progress` is told the share that is done, from 0 to 1, on the calling
    /// thread. It must not upload or place this model.
    pub fn upload_with_progress(&self, engine: &Engine, progress: &dyn Fn(f32)) -> Result<ModelAssets> {
        let uploads = &self.0.uploads;
        let find = || uploads.done.lock().iter().find(|assets| assets.0.engine().is(engine)).cloned();
        if let Some(assets) = find() {
            return Ok(assets);
        }
        let _turn = uploads.turn.lock();
        if let Some(assets) = find() {
            return Ok(assets);
        }
        let report = |share: f32| {
            uploads.progress.store(share.to_bits(), Ordering::Relaxed);
            progress(share);
        };
        report(0.0);
        let assets = self.make(engine, &|share| report(share * 0.99)).map_err(|error| error.within(self.name()))?;
        uploads.done.lock().push(assets.clone());
        report(1.0);
        Ok(assets)
    }

    /// The share of the latest upload that is done, for other threads to poll: 0 before any, and 1
    /// once placing the model will not have to wait.
    pub fn upload_progress(&self) -> f32 {
        f32::from_bits(self.0.uploads.progress.load(Ordering::Relaxed))
    }

    /// Lets go of what the model has in an engine. Instances that were placed keep what they need.
    pub fn unload(&self, engine: &Engine) {
        self.0.uploads.done.lock().retain(|assets| !assets.0.engine().is(engine));
    }

    fn make(&self, engine: &Engine, progress: &dyn Fn(f32)) -> Result<ModelAssets> {
        let made = Made::new(engine);
        let ids = Mutex::new(Ids::default());
        let processor = Processor {
            crew: Crew::new(self.0.threads.uploading(engine.gpu().is_drawing_elsewhere())),
            cooked: self.0.path.as_deref().and_then(|path| Cooked::open(&Cooked::path_beside(path))),
            cache: engine.cache(),
            collected: None,
            has_blocks: engine.info().bc_textures,
            compresses: engine.compresses_textures(),
            warnings: &self.0.warnings,
        };
        let done = processor.crew.try_map(&self.jobs(), progress, |job| match job {
            Job::Image(index, image, readings) => {
                let textures = processor.textures(image, readings, |make| made.texture(make));
                let textures = textures.map_err(|error| error.within(&image.label))?;
                ids.lock().textures.extend(readings.iter().map(|reading| (*index, *reading)).zip(textures));
                Ok(())
            }
            Job::Geometry(geometry) => {
                let id = geometry.as_mesh(|mesh| made.mesh(mesh, &processor.clusters(mesh)?, &processor.crew))?;
                ids.lock().meshes.insert(address(geometry), id);
                Ok(())
            }
        });
        engine.cache().inspect(|cache| cache.trim());
        done?;
        let mut ids = ids.into_inner();

        let compile = |source: &ShaderSource| Ok(self.compile(source));
        let codes = processor.crew.try_map(&self.0.shaders, &|_| (), compile)?;
        let arguments: Vec<_> =
            (0..self.0.materials.len()).map(|index| self.arguments(index, &codes, &ids.textures)).collect();
        for (code, source) in codes.into_iter().zip(&self.0.shaders) {
            ids.shaders.push(made.shader(code, source.path.clone())?);
        }
        let materials =
            self.0.materials.iter().zip(arguments).map(|(source, it)| make_material(&made, &mut ids, source, it));
        let materials = materials.collect::<Result<Vec<_>>>()?;
        let mut primitives = self.meshes().iter().flat_map(|mesh| &mesh.primitives);
        let needs_default = primitives.any(|part| part.in_variant(None).1.is_none());
        let default = Material { metallic: 1.0, roughness: 1.0, ..Material::default() };
        let default_material =
            if needs_default { made.material(&default, Arguments::default())? } else { MaterialId::default() };
        let (made, meshes) = (vec![Arc::new(made)], Arc::new(ids.meshes));
        Ok(Uploaded { made, primitives: Vec::new(), materials, meshes, default_material }
            .showing(self.meshes(), self.0.variant))
    }
}

fn make_material(made: &Made, ids: &mut Ids, source: &MaterialSource, arguments: Arguments) -> Result<MaterialId> {
    let shader = source.shader.as_ref().map(|it| ids.shaders[it.shader]).unwrap_or_default();
    let mut material = Material { shader, ..source.material };
    for map in &source.maps {
        let texture = map.image.and_then(|image| ids.textures.get(&(image, Reading::of(source, map))).copied());
        // A factor of 1 that was meant to be scaled by its map would glow, or turn all to metal.
        match (texture, map.role) {
            (Some(texture), _) => (map.field)(&mut material).texture = texture,
            (None, MapRole::BaseColor) => {
                let placeholder = ids.placeholder.map_or_else(|| made.placeholder(), Ok)?;
                material.base_color_texture.texture = *ids.placeholder.insert(placeholder);
            }
            (None, MapRole::Emission) => material.emissive = [0.0; 3],
            (None, MapRole::MetalRoughness) => material.metallic = 0.0,
            (None, MapRole::Glossiness(_)) => material.specular_color = [0.04; 3],
            (None, MapRole::Tint | MapRole::Normals | MapRole::Numbers) => {}
        }
    }
    made.material(&material, arguments)
}
