//! Textures from pictures' files.

use std::fmt::Display;
use std::path::Path;

use super::engine::Engine;
use crate::error::Result;
use crate::id::TextureId;
use crate::import::gltf::read_regular_file;
use crate::import::picture::{Blocks, Picture};
use crate::import::texture_data::ColorSpace;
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

    fn decode_texture(&self, bytes: &[u8], color_space: ColorSpace, name: &dyn Display) -> Result<TextureId> {
        let picture =
            Picture::decode(bytes, if self.info().bc_textures { Blocks::Kept(color_space) } else { Blocks::Decoded })?;
        if let Some(warning) = picture.warning {
            log!(Warning, "{name}: {warning}");
        }
        self.create_texture(&picture.texture(color_space))
    }
}
