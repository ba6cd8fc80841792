//! Decodes pictures' files into textures. A format goes by the content, since names and MIME types are often wrong.

mod common;
mod dds;
mod ktx;
mod texels;

use self::texels::Header;
pub(crate) use self::texels::Picture;
use super::blocks;
use super::texture_data::{ColorSpace, TextureFormat};
use super::workers::decoding;
use crate::error::{Result, ensure, error};
use crate::limits::MAX_TEXTURE_SIZE;

/// What a picture that is compressed already may stay as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blocks {
    Decoded,
    /// Those that can be read in this colour space.
    Kept(ColorSpace),
}

/// A size over the limit is an error.
fn header(file: &[u8]) -> Result<Header> {
    let header @ Header { width, height, .. } = decoding(|| match file {
        _ if file.starts_with(ktx::MAGIC) => ktx::header(file),
        _ if file.starts_with(dds::MAGIC) => dds::header(file),
        _ => common::header(file),
    })?;
    ensure!(width > 0 && height > 0, InvalidData, "the picture is {width}x{height} pixels");
    let fits = width.max(height) <= MAX_TEXTURE_SIZE;
    ensure!(fits, Limit, "the picture is {width}x{height} pixels, over the limit of {MAX_TEXTURE_SIZE} each way");
    Ok(header)
}

impl Picture {
    /// About what its largest level takes once it is decoded, from the header alone.
    pub(crate) fn texel_bytes(file: &[u8]) -> Result<u64> {
        header(file).map(|header| header.level_bytes(0) as u64)
    }

    /// Gives 8-bit RGBA, unless the file has floats, or blocks that may be kept.
    pub(crate) fn decode(file: &[u8], blocks: Blocks) -> Result<Self> {
        let header = header(file)?;
        let picture = decoding(|| match file {
            _ if file.starts_with(ktx::MAGIC) => ktx::decode(file, header, blocks != Blocks::Decoded),
            _ if file.starts_with(dds::MAGIC) => dds::decode(file, header),
            _ => common::decode(file),
        })?;
        picture
            .texture(ColorSpace::Linear)
            .check()
            .map_err(|cause| error!(InvalidData, "the picture is broken: {cause}"))?;
        // Without mip levels it would shimmer, and none can be made of blocks.
        let lacks_levels = picture.mip_levels == 1 && header.width.max(header.height) > 4;
        match (picture.header.format, blocks) {
            (TextureFormat::Bc6h, Blocks::Decoded) => Err(error!(Unsupported, "BC6H cannot be used here")),
            (TextureFormat::Rgba8 | TextureFormat::Rgba16Float, _) if lacks_levels => {
                Ok(Self { mip_levels: 0, ..picture })
            }
            (TextureFormat::Rgba8 | TextureFormat::Rgba16Float | TextureFormat::Bc6h, _) => Ok(picture),
            (TextureFormat::Bc4 | TextureFormat::Bc5, Blocks::Kept(ColorSpace::Srgb)) => picture.decompressed(),
            _ if lacks_levels || blocks == Blocks::Decoded => picture.decompressed(),
            _ => Ok(picture),
        }
    }

    fn decompressed(self) -> Result<Self> {
        let bytes = decoding(|| Ok(blocks::decompress(&self.texture(ColorSpace::Linear))))?;
        Ok(Self { header: Header { format: TextureFormat::Rgba8, ..self.header }, mip_levels: 0, bytes, warning: None })
    }
}
