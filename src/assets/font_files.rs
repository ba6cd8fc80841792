//! An engine's calls for fonts.

use std::path::Path;

use glam::Vec2;

use super::engine::Engine;
use super::fonts::api::TextStyle;
use crate::error::Result;
use crate::id::FontId;
use crate::import::gltf::read_regular_file;
use crate::limits::MAX_FILE_BYTES;

impl Engine {
    /// Adds a TrueType or OpenType font, or the first of a collection. It also stands in for what other fonts lack.
    pub fn create_font_from_file(&self, path: impl AsRef<Path>) -> Result<FontId> {
        let path = path.as_ref();
        read_regular_file(path, MAX_FILE_BYTES)
            .and_then(|file| self.fonts().add(file))
            .map_err(|error| error.within(path.display()))
    }

    /// The same from the bytes of such a file.
    pub fn create_font_from_memory(&self, bytes: &[u8]) -> Result<FontId> {
        self.fonts().add(bytes.into())
    }

    /// Frees a font.
    pub fn destroy_font(&self, id: FontId) -> Result<()> {
        self.fonts().remove(id)
    }

    /// The width of a paragraph's longest line, and the height of all.
    pub fn measure_paragraph(&self, style: &TextStyle, text: &str) -> Result<Vec2> {
        Ok(self.fonts().set(style, text)?.size)
    }
}
