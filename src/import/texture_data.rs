//! A texture as hosts and importers describe it.

use safer_ffi::derive_ReprC;

use crate::error::{Result, ensure};
use crate::limits::MAX_TEXTURE_SIZE;

/// What a texture's colour values stand for. Alpha is always linear.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    /// Colours as pictures store them: base colour, emission and specular tint.
    Srgb = 0,
    /// Plain numbers: normals, roughness and the rest.
    Linear = 1,
}

/// How texels lie in memory.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureFormat {
    /// Red, green, blue and alpha in a byte each.
    Rgba8 = 0,
    /// Red, green, blue and alpha in a 16-bit float each. Always linear.
    Rgba16Float = 1,
    /// Blocks of 4x4 texels in 16 bytes. It and those below need the device's info to have `bc_textures`.
    Bc7 = 2,
    /// Colour and one bit of alpha, in blocks of 8 bytes.
    Bc1 = 3,
    /// Colour and four bits of alpha, in blocks of 16 bytes.
    Bc2 = 4,
    /// Colour and smooth alpha, in blocks of 16 bytes.
    Bc3 = 5,
    /// Grey, in blocks of 8 bytes. Always linear.
    Bc4 = 6,
    /// Red and green, in blocks of 16 bytes. Always linear. A normal map gets its blue from them.
    Bc5 = 7,
    /// Colour in unsigned 16-bit floats, in blocks of 16 bytes. Always linear.
    Bc6h = 8,
}

/// For each of red, green, blue and alpha: the stored channel that it is read from, or one of the two constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Channels(pub [u8; 4]);

impl Channels {
    pub const ZERO: u8 = 4;
    pub const ONE: u8 = 5;
}

impl TextureFormat {
    pub(crate) fn has_blocks(self) -> bool {
        !matches!(self, Self::Rgba8 | Self::Rgba16Float)
    }

    pub(crate) fn channels(self) -> Channels {
        Channels(if self == Self::Bc4 { [0, 0, 0, Channels::ONE] } else { [0, 1, 2, 3] })
    }

    /// The bytes of one mip level of this size.
    pub(crate) fn level_bytes(self, width: u32, height: u32) -> usize {
        let (width, height) = (width as usize, height as usize);
        match self {
            Self::Rgba8 => width * height * 4,
            Self::Rgba16Float => width * height * 8,
            Self::Bc1 | Self::Bc4 => width.div_ceil(4) * height.div_ceil(4) * 8,
            _ => width.div_ceil(4) * height.div_ceil(4) * 16,
        }
    }
}

/// The texels of a texture, top row first, with no padding.
#[derive(Clone, Copy, Debug)]
pub struct TextureData<'a> {
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// 8-bit RGBA by default.
    pub format: TextureFormat,
    /// sRGB by default.
    pub color_space: ColorSpace,
    /// The mip levels in `bytes`, or 0, the default, for one level from which Fra makes the rest.
    /// Compressed textures keep the levels that they come with.
    pub mip_levels: u32,
    /// The levels one after the other, largest first.
    pub bytes: &'a [u8],
}

impl Default for TextureData<'_> {
    fn default() -> Self {
        Self {
            width: 0,
            height: 0,
            format: TextureFormat::Rgba8,
            color_space: ColorSpace::Srgb,
            mip_levels: 0,
            bytes: &[],
        }
    }
}

impl TextureData<'_> {
    pub(crate) fn full_mip_levels(&self) -> u32 {
        self.width.max(self.height).ilog2() + 1
    }

    pub(crate) fn level_bytes(&self, level: u32) -> usize {
        self.format.level_bytes((self.width >> level).max(1), (self.height >> level).max(1))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (width, height, levels) = (self.width, self.height, self.mip_levels);
        ensure!(width > 0 && height > 0, InvalidArgument, "width and height are {width}x{height}, and must not be 0");
        let fits = width.max(height) <= MAX_TEXTURE_SIZE;
        ensure!(fits, Limit, "width and height are {width}x{height}, over the limit of {MAX_TEXTURE_SIZE}");
        let most = self.full_mip_levels();
        ensure!(levels <= most, InvalidArgument, "mip_levels is {levels}, and {width}x{height} has only {most}");
        let (expected, len): (usize, _) =
            ((0..levels.max(1)).map(|level| self.level_bytes(level)).sum(), self.bytes.len());
        ensure!(len == expected, InvalidArgument, "there are {len} bytes of texels, and there must be {expected}");
        Ok(())
    }
}
