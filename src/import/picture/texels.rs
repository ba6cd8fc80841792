//! What a picture's file holds.

use crate::import::texture_data::{ColorSpace, TextureData, TextureFormat};

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub width: u32,
    pub height: u32,
    pub format: TextureFormat,
}

impl Header {
    pub fn level_bytes(&self, level: u32) -> usize {
        self.format.level_bytes((self.width >> level).max(1), (self.height >> level).max(1))
    }

    /// As many as a file states, within what its size allows.
    pub fn levels_of(&self, stated: u32) -> u32 {
        stated.clamp(1, self.width.max(self.height).ilog2() + 1)
    }
}

/// The texels of a decoded file.
pub(crate) struct Picture {
    pub(super) header: Header,
    pub(super) mip_levels: u32,
    pub(super) bytes: Vec<u8>,
    /// What is wrong with a file that was decoded all the same.
    pub warning: Option<&'static str>,
}

impl Picture {
    pub(crate) fn texture(&self, color_space: ColorSpace) -> TextureData<'_> {
        let Header { width, height, format } = self.header;
        TextureData {
            width,
            height,
            format,
            color_space,
            mip_levels: self.mip_levels,
            bytes: &self.bytes,
            ..TextureData::default()
        }
    }
}
