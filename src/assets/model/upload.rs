//! Makes a model's meshes, textures and materials in an engine.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;

use super::Model;
use super::uploaded::{Made, ModelAssets, PrimitiveIds, Uploaded};
use crate::assets::engine::Engine;
use crate::error::{Result, Status};
use crate::id::{MaterialId, MeshId, TextureId};
use crate::import::material::{MapRole, Material};
use crate::import::model::parts::{Geometry, ImageSource, MaterialSource};
use crate::import::picture::Picture;
use crate::import::texture_data::{ColorSpace, TextureData};
use crate::import::workers;

/// One of the textures that an image becomes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reading {
    Plain(ColorSpace),
    /// With the bits of the glossiness factor.
    Roughness(u32),
}

impl From<MapRole> for Reading {
    fn from(role: MapRole) -> Self {
        match role {
            MapRole::BaseColor | MapRole::Emission | MapRole::Tint => Self::Plain(ColorSpace::Srgb),
            MapRole::MetalRoughness | MapRole::Normals | MapRole::Numbers => Self::Plain(ColorSpace::Linear),
            MapRole::Glossiness(factor) => Self::Roughness(factor.to_bits()),
        }
    }
}

enum Job<'a> {
    Image(usize, &'a ImageSource, Vec<Reading>),
    Geometry(&'a Geometry),
}

#[derive(Default)]
struct Ids {
    /// By the geometry's address.
    meshes: HashMap<usize, MeshId>,
    textures: HashMap<(usize, Reading), TextureId>,
    placeholder: Option<TextureId>,
}

fn address(geometry: &Geometry) -> usize {
    std::ptr::from_ref(geometry).addr()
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
        let find = || uploads.done.lock().iter().find(|assets| assets.0.made.engine.is(engine)).cloned();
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
        let uploaded = self.make(engine, &|share| report(share * 0.99)).map_err(|error| error.within(self.name()))?;
        let assets = ModelAssets(Arc::new(uploaded));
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
        self.0.uploads.done.lock().retain(|assets| !assets.0.made.engine.is(engine));
    }

    fn make(&self, engine: &Engine, progress: &dyn Fn(f32)) -> Result<Uploaded> {
        let made = Made::new(engine);
        let ids = Mutex::new(Ids::default());
        let threads = self.0.threads.uploading(engine.gpu().is_drawing_elsewhere());
        workers::map(threads, &self.jobs(), progress, |job| match job {
            Job::Image(index, image, readings) => {
                let textures =
                    self.make_textures(&made, image, readings).map_err(|error| error.within(&image.label))?;
                ids.lock().textures.extend(readings.iter().map(|reading| (*index, *reading)).zip(textures));
                Ok(())
            }
            Job::Geometry(geometry) => {
                made.mesh(geometry).map(|id| _ = ids.lock().meshes.insert(address(geometry), id))
            }
        })?;
        let mut ids = ids.into_inner();

        let materials = self.0.materials.iter().map(|source| make_material(&made, &mut ids, source));
        let materials = materials.collect::<Result<Vec<_>>>()?;
        let needs_default = self.meshes().iter().flat_map(|mesh| &mesh.primitives).any(|part| part.material.is_none());
        let default = Material { metallic: 1.0, roughness: 1.0, ..Material::default() };
        let default = if needs_default { made.material(&default)? } else { MaterialId::default() };

        let primitives = self.meshes().iter().map(|mesh| {
            let parts = mesh.primitives.iter().map(|primitive| PrimitiveIds {
                mesh: ids.meshes.get(&address(&primitive.geometry)).copied().unwrap_or_default(),
                material: primitive.material.map_or(default, |material| materials[material]),
            });
            parts.collect()
        });
        Ok(Uploaded { primitives: primitives.collect(), materials, made })
    }

    /// Each image and geometry once, the largest first so that the threads finish together.
    fn jobs(&self) -> Vec<Job<'_>> {
        let mut readings = vec![Vec::new(); self.0.images.len()];
        for map in self.0.materials.iter().flat_map(|material| &material.maps) {
            if let Some(image) = map.image
                && !readings[image].contains(&map.role.into())
            {
                readings[image].push(map.role.into());
            }
        }
        let images = self.0.images.iter().zip(readings).enumerate();
        let images = images.filter_map(|(index, (image, readings))| Some(Job::Image(index, image.as_ref()?, readings)));

        let mut geometries: Vec<_> =
            self.meshes().iter().flat_map(|mesh| mesh.drawn()).map(|(_, part)| &*part.geometry).collect();
        geometries.sort_unstable_by_key(|geometry| address(geometry));
        geometries.dedup_by_key(|geometry| address(geometry));

        let mut jobs: Vec<_> = images.chain(geometries.into_iter().map(Job::Geometry)).collect();
        jobs.sort_by_key(|job| {
            std::cmp::Reverse(match job {
                Job::Image(_, image, _) => image.bytes.len(),
                Job::Geometry(geometry) => geometry.indices.len() * 16,
            })
        });
        jobs
    }

    /// A texture for each reading, or none at all if the image is broken.
    fn make_textures(&self, made: &Made, image: &ImageSource, readings: &[Reading]) -> Result<Vec<TextureId>> {
        let plain = readings.iter().all(|reading| matches!(reading, Reading::Plain(_)));
        let picture = match Picture::decode(&image.bytes, plain && made.engine.info().bc_textures) {
            Ok(picture) => picture,
            Err(error) if error.status() == Status::OutOfMemory => return Err(error),
            Err(error) => {
                self.0.warnings.add(format_args!("{}: {error}; a placeholder stands in", image.label));
                return Ok(Vec::new());
            }
        };
        if let Some(warning) = picture.warning {
            self.0.warnings.add(format_args!("{}: {warning}", image.label));
        }
        let make = |reading: &Reading| match *reading {
            Reading::Plain(color_space) => made.texture(&picture.texture(color_space)),
            Reading::Roughness(factor) => {
                let (source, factor) = (picture.texture(ColorSpace::Linear), f32::from_bits(factor));
                let roughness = |texel: &[u8; 4]| [255, 255 - (f32::from(texel[3]) * factor).round() as u8, 0, 255];
                let texels: Vec<_> = source.bytes.as_chunks().0.iter().map(roughness).collect();
                made.texture(&TextureData { bytes: texels.as_flattened(), ..source })
            }
        };
        readings.iter().map(make).collect()
    }
}

fn make_material(made: &Made, ids: &mut Ids, source: &MaterialSource) -> Result<MaterialId> {
    let mut material = source.material;
    for map in &source.maps {
        let texture = map.image.and_then(|image| ids.textures.get(&(image, map.role.into())).copied());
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
    made.material(&material)
}
