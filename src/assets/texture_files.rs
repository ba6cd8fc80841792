//! Textures from the files of pictures and of colour tables.

use std::fmt::Display;
use std::path::Path;

use half::f16;

use super::engine::Engine;
use crate::error::Result;
use crate::id::TextureId;
use crate::import::color_table::ColorTable;
use crate::import::gltf::read_regular_file;
use crate::import::picture::{Blocks, Picture};
use crate::import::texture_data::{ColorSpace, TextureData, TextureFormat, TextureKind};
use crate::limits::MAX_FILE_BYTES;
use crate::log::log;

impl Engine {
    /// Adds a texture from a PNG, JPEG, WebP, KTX2 or DDS file.
    pub fn create_texture_from_file(&self, path: impl AsRef<Path>, color_space: ColorSpace) -> Result<TextureId> {
        let path = path.as_ref();
        read_regular_file(path, MAX_FILE_BYTES)
            .and_then(|file| self.decode_texture(&file, color_space, &path.display()))
            .map_err(|error| error.within(path.display()))
    }

    /// Adds a texture from the bytes of such a file.
    pub fn create_texture_from_memory(&self, bytes: &[u8], color_space: ColorSpace) -> Result<TextureId> {
        self.decode_texture(bytes, color_space, &"a texture from memory")
    }

    /// Adds a .cube file as a volume, for the `color_table` of a renderer's settings.
    pub fn create_color_table_from_file(&self, path: impl AsRef<Path>) -> Result<TextureId> {
        let path = path.as_ref();
        read_regular_file(path, MAX_FILE_BYTES)
            .and_then(|file| self.create_color_table_from_memory(&file))
            .map_err(|error| error.within(path.display()))
    }

    /// The same from the bytes of such a file.
    pub fn create_color_table_from_memory(&self, bytes: &[u8]) -> Result<TextureId> {
        let ColorTable { side, colors } = ColorTable::parse(bytes)?;
        let to_half = |value: f32| f16::from_f32(value).clamp(f16::MIN, f16::MAX);
        let texels: Vec<_> = colors.iter().map(|color| color.extend(1.0).to_array().map(to_half)).collect();
        self.create_texture(&TextureData {
            width: side,
            height: side,
            depth: side,
            kind: TextureKind::Volume,
            format: TextureFormat::Rgba16Float,
            color_space: ColorSpace::Linear,
            mip_levels: 1,
            bytes: bytemuck::cast_slice(&texels),
        })
    }

    fn decode_texture(&self, bytes: &[u8], color_space: ColorSpace, name: &dyn Display) -> Result<TextureId> {
        let picture =
            Picture::decode(bytes, if self.info().bc_textures { Blocks::Kept(color_space) } else { Blocks::Decoded })?;
        if let Some(warning) = picture.warning {
            log!(Warning, "{name}: {warning}");
        }
        self.create_texture(&picture.texture(color_space))
    }
}
