//! Clusters a model's meshes and compresses its textures, unless a store has them already.

use std::borrow::Cow;

use parking_lot::Mutex;

use super::jobs::{Meaning, Reading};
use crate::assets::clusters::{Clustered, key_of};
use crate::assets::store::{Cache, Cooked, Key, Reader, Writer};
use crate::assets::texture::Texture;
use crate::error::{Result, Status, ensure};
use crate::gpu::Gpu;
use crate::import::compression::{Compressed, compress, is_worth_compressing};
use crate::import::mesh_data::MeshData;
use crate::import::model::parts::ImageSource;
use crate::import::model::warnings::Warnings;
use crate::import::picture::{Blocks, Picture};
use crate::import::texel_math::premultiplied;
use crate::import::texture_data::{Channels, ColorSpace, TextureData, TextureFormat};
use crate::import::workers::Crew;

const COMPRESSED_FORMATS: [TextureFormat; 3] = [TextureFormat::Bc4, TextureFormat::Bc5, TextureFormat::Bc7];

type Entries = Vec<(Key, Vec<u8>)>;

pub(super) struct Processor<'a> {
    pub crew: Crew,
    pub cooked: Option<Cooked>,
    pub cache: Option<&'a Cache>,
    /// Gets every entry that is found or made.
    pub collected: Option<Mutex<Entries>>,
    pub has_blocks: bool,
    pub compresses: bool,
    pub warnings: &'a Warnings,
}

/// A texture's plain image and any premultiplied one, or none for a texture that would change too much.
struct CompressedTexture {
    size: [u32; 2],
    images: Vec<Compressed>,
}

impl CompressedTexture {
    fn new(texture: &TextureData, are_normals: bool, crew: &Crew) -> Self {
        let premultiplied = (texture.color_space == ColorSpace::Srgb).then(|| premultiplied(texture)).flatten();
        let images = [texture.bytes].into_iter().chain(premultiplied.as_deref());
        let images: Option<_> =
            images.map(|bytes| compress(&TextureData { bytes, ..*texture }, are_normals, crew)).collect();
        Self { size: [texture.width, texture.height], images: images.unwrap_or_default() }
    }

    fn images(&self, color_space: ColorSpace) -> impl Iterator<Item = (TextureData<'_>, Channels)> {
        let [width, height] = self.size;
        let mip_levels = width.max(height).max(1).ilog2() + 1;
        self.images.iter().map(move |it| {
            (
                TextureData {
                    width,
                    height,
                    format: it.format,
                    color_space,
                    mip_levels,
                    bytes: &it.bytes,
                    ..TextureData::default()
                },
                it.channels,
            )
        })
    }

    fn into_entry(self) -> Vec<u8> {
        let mut entry = Writer::default();
        entry.list(&self.size);
        self.images.iter().for_each(|it| _ = entry.list(&[it.format as u8]).list(&it.channels.0).list(&it.bytes));
        entry.finish()
    }

    fn from_entry(entry: &[u8]) -> Option<Self> {
        let mut entry = Reader::new(entry);
        let mut texture = Self { size: entry.list()?.try_into().ok()?, images: Vec::new() };
        while !entry.is_at_end() && texture.images.len() < 2 {
            let (code, channels) = (entry.list::<u8>()?, Channels(entry.list()?.try_into().ok()?));
            let format = COMPRESSED_FORMATS.into_iter().find(|format| code == [*format as u8])?;
            texture.images.push(Compressed { format, channels, bytes: entry.list()? });
        }
        let is_sound = |(image, channels): (TextureData, Channels)| {
            image.check().is_ok() && channels.0.iter().all(|it| *it <= Channels::ONE)
        };
        let is_sound = texture.images(ColorSpace::Linear).all(is_sound);
        is_sound.then_some(texture)
    }
}

impl Processor<'_> {
    fn find<T>(&self, key: Key, read: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
        let take = |entry: Vec<u8>| read(&entry).inspect(|_| self.collect(key, entry));
        self.cooked.as_ref().and_then(|it| take(it.get(key)?)).or_else(|| take(self.cache?.get(key)?))
    }

    /// What is made also goes by way of its entry, so that the first load draws exactly what later ones do.
    fn keep<T>(&self, key: Key, entry: Vec<u8>, read: impl Fn(&[u8]) -> Option<T>) -> T {
        self.cache.inspect(|cache| cache.put(key, &entry));
        let value = read(&entry).expect("it has just been made");
        self.collect(key, entry);
        value
    }

    fn collect(&self, key: Key, entry: Vec<u8>) {
        self.collected.as_ref().inspect(|entries| entries.lock().push((key, entry)));
    }

    pub fn clusters(&self, mesh: &MeshData) -> Result<Clustered> {
        mesh.check()?;
        let Some(key) = key_of(mesh) else { return Ok(Clustered::new(mesh, &self.crew)) };
        let read = |entry: &[u8]| Clustered::from_entry(entry, mesh, &self.crew);
        let make = || self.keep(key, Clustered::new(mesh, &self.crew).into_entry(mesh, &self.crew), read);
        Ok(self.find(key, read).unwrap_or_else(make))
    }

    /// Hands `take` a way to make the texture of each reading. A broken image gives fewer, and a warning.
    pub fn textures<T>(
        &self,
        image: &ImageSource,
        readings: &[Reading],
        take: impl Fn(&dyn Fn(&Gpu) -> Result<Texture>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (of_file, mut decoded, mut taken) = (Key::of([&*image.bytes]), None, Vec::new());
        for reading in readings {
            let key =
                (self.compresses && !reading.shows_texels).then(|| of_file.with(&format!("{:?}", reading.meaning)));
            let mut compressed = key.and_then(|key| self.find(key, CompressedTexture::from_entry));
            let take_blocks =
                |it: &CompressedTexture| take(&|gpu| Texture::of_images(gpu, it.images(reading.color_space())));
            if let Some(compressed) = compressed.as_ref().filter(|it| !it.images.is_empty()) {
                taken.push(take_blocks(compressed)?);
                continue;
            }
            if decoded.is_none() {
                decoded = self.decode(image, readings)?;
            }
            let Some(picture) = &decoded else { break };
            let plain = picture.texture(reading.color_space());
            let plain = TextureData { bytes: &texels_of(&plain, reading.meaning), ..plain };
            if let Some(key) = key.filter(|_| compressed.is_none() && is_worth_compressing(&plain)) {
                let made = CompressedTexture::new(&plain, reading.meaning == Meaning::Normals, &self.crew);
                // A later load must give the warning too.
                let is_kept = picture.warning.is_none();
                compressed =
                    Some(if is_kept { self.keep(key, made.into_entry(), CompressedTexture::from_entry) } else { made });
            }
            taken.push(match compressed.filter(|it| !it.images.is_empty()) {
                Some(compressed) => take_blocks(&compressed)?,
                None => take(&|gpu| Texture::new(gpu, &plain))?,
            });
        }
        Ok(taken)
    }

    fn decode(&self, image: &ImageSource, readings: &[Reading]) -> Result<Option<Picture>> {
        let needs_bytes = readings.iter().any(|it| matches!(it.meaning, Meaning::Roughness(_)));
        let has_colors = readings.iter().any(|it| it.meaning == Meaning::Colors);
        let kept = Blocks::Kept(if has_colors { ColorSpace::Srgb } else { ColorSpace::Linear });
        let decoded =
            Picture::decode(&image.bytes, if self.has_blocks && !needs_bytes { kept } else { Blocks::Decoded });
        let decoded = decoded.and_then(|picture| {
            let has_bytes = picture.texture(ColorSpace::Linear).format == TextureFormat::Rgba8;
            ensure!(has_bytes || !needs_bytes, InvalidData, "a map of glossiness must have 8 bits a channel");
            Ok(picture)
        });
        match &decoded {
            Err(error) if error.status() == Status::OutOfMemory => return decoded.map(Some),
            Err(error) => self.warnings.add(format_args!("{}: {error}; a placeholder stands in", image.label)),
            Ok(picture) => {
                picture.warning.iter().for_each(|it| self.warnings.add(format_args!("{}: {it}", image.label)))
            }
        }
        Ok(decoded.ok())
    }
}

fn texels_of<'a>(texture: &TextureData<'a>, meaning: Meaning) -> Cow<'a, [u8]> {
    let Meaning::Roughness(factor) = meaning else { return texture.bytes.into() };
    let roughness = |texel: &[u8; 4]| [255, 255 - (f32::from(texel[3]) * f32::from_bits(factor)).round() as u8, 0, 255];
    texture.bytes.as_chunks().0.iter().map(roughness).collect::<Vec<_>>().into_flattened().into()
}
