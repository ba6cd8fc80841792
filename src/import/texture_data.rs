//! A texture as hosts and importers describe it.

use safer_ffi::derive_ReprC;

use crate::error::{Result, ensure};
use crate::limits::{MAX_TEXTURE_DEPTH, MAX_TEXTURE_SIZE};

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
    /// Blocks of 4x4 texels in 16 bytes. It and the other BC formats need the device's info to have `bc_textures`.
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
    /// Red, green, blue and alpha in a 32-bit float each. Always linear.
    Rgba32Float = 9,
    /// Grey, in one 32-bit float. Always linear.
    R32Float = 10,
}

/// A texture's shape. Only hosts' own shaders can read any but the first.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureKind {
    /// One picture, for a `sampler2D`.
    Flat = 0,
    /// `depth` pictures, for a `sampler2DArray`.
    Array = 1,
    /// Six squares in the order +X, -X, +Y, -Y, +Z, -Z, for a `samplerCube`.
    Cube = 2,
    /// `depth` slices that are filtered together, for a `sampler3D`.
    Volume = 3,
}

/// A box of a texture's largest level.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureRegion {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Its first column.
    pub x: u32,
    /// Its top row.
    pub y: u32,
    /// Its first layer, face or slice.
    pub z: u32,
    /// In texels, or 0, the default, for as far as the texture goes.
    pub width: u32,
    /// In texels, or 0 for the same.
    pub height: u32,
    /// In layers, faces or slices, or 0 for the same.
    pub depth: u32,
}

impl Default for TextureRegion {
    fn default() -> Self {
        Self { size: size_of::<Self>() as u32, x: 0, y: 0, z: 0, width: 0, height: 0, depth: 0 }
    }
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
        !matches!(self, Self::Rgba8 | Self::Rgba16Float | Self::Rgba32Float | Self::R32Float)
    }

    pub(crate) fn channels(self) -> Channels {
        Channels(if matches!(self, Self::Bc4 | Self::R32Float) { [0, 0, 0, Channels::ONE] } else { [0, 1, 2, 3] })
    }

    /// The bytes of one mip level of this size.
    pub(crate) fn level_bytes(self, width: u32, height: u32) -> usize {
        let (width, height) = (width as usize, height as usize);
        match self {
            Self::Rgba8 | Self::R32Float => width * height * 4,
            Self::Rgba32Float => width * height * 16,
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
    /// Flat by default.
    pub kind: TextureKind,
    /// The layers of an array, or the slices of a volume. 1 by default, as it must be for the other kinds.
    pub depth: u32,
    /// The levels one after the other, largest first, each with all its layers, faces or slices.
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
            kind: TextureKind::Flat,
            depth: 1,
            bytes: &[],
        }
    }
}

impl TextureData<'_> {
    pub(crate) fn full_mip_levels(&self) -> u32 {
        self.width.max(self.height).max(if self.kind == TextureKind::Volume { self.depth } else { 1 }).ilog2() + 1
    }

    /// Its layers, faces or slices.
    pub(crate) fn level_depth(&self, level: u32) -> u32 {
        match self.kind {
            TextureKind::Cube => 6,
            TextureKind::Volume => (self.depth >> level).max(1),
            _ => self.depth,
        }
    }

    pub(crate) fn level_bytes(&self, level: u32) -> usize {
        self.format.level_bytes((self.width >> level).max(1), (self.height >> level).max(1))
            * self.level_depth(level) as usize
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (width, height, levels) = (self.width, self.height, self.mip_levels);
        ensure!(width > 0 && height > 0, InvalidArgument, "width and height are {width}x{height}, and must not be 0");
        let fits = width.max(height) <= MAX_TEXTURE_SIZE;
        ensure!(fits, Limit, "width and height are {width}x{height}, over the limit of {MAX_TEXTURE_SIZE}");
        let (kind, depth) = (self.kind, self.depth);
        ensure!(depth <= MAX_TEXTURE_DEPTH, Limit, "depth is {depth}, over the limit of {MAX_TEXTURE_DEPTH}");
        let is_deep = matches!(kind, TextureKind::Array | TextureKind::Volume);
        ensure!(
            depth == 1 || (is_deep && depth > 0),
            InvalidArgument,
            "depth is {depth}, which the kind {kind:?} cannot have"
        );
        ensure!(
            kind != TextureKind::Cube || width == height,
            InvalidArgument,
            "width and height are {width}x{height}, and a cube's are equal"
        );
        ensure!(
            kind != TextureKind::Volume || !self.format.has_blocks(),
            Unsupported,
            "a volume's format cannot have blocks"
        );
        let most = self.full_mip_levels();
        ensure!(levels <= most, InvalidArgument, "mip_levels is {levels}, and {width}x{height} has only {most}");
        let (expected, len): (usize, _) =
            ((0..levels.max(1)).map(|level| self.level_bytes(level)).sum(), self.bytes.len());
        ensure!(len == expected, InvalidArgument, "there are {len} bytes of texels, and there must be {expected}");
        Ok(())
    }
}
