//! KTX2: Basis Universal, and the formats that a texture can have.

use std::io::Read;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use ktx2::{Format, SupercompressionScheme};

use super::texels::{Header, Picture};
use crate::error::{Result, ensure, error};
use crate::import::texture_data::TextureFormat;

pub(super) const MAGIC: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

fn stated(file: &[u8]) -> Result<ktx2::Header> {
    let bytes = file.first_chunk().ok_or_else(|| error!(InvalidData, "the KTX2 header is cut short"))?;
    ktx2::Header::from_bytes(bytes).map_err(|cause| error!(InvalidData, "the KTX2 header is broken: {cause}"))
}

pub(super) fn header(file: &[u8]) -> Result<Header> {
    let stated = stated(file)?;
    let format = match stated.format {
        None | Some(Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK) => TextureFormat::Bc7,
        Some(Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB) => TextureFormat::Rgba8,
        Some(Format::R16G16B16A16_SFLOAT) => TextureFormat::Rgba16Float,
        Some(Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK) => TextureFormat::Bc1,
        Some(Format::BC1_RGBA_UNORM_BLOCK | Format::BC1_RGBA_SRGB_BLOCK) => TextureFormat::Bc1,
        Some(Format::BC2_UNORM_BLOCK | Format::BC2_SRGB_BLOCK) => TextureFormat::Bc2,
        Some(Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK) => TextureFormat::Bc3,
        Some(Format::BC4_UNORM_BLOCK) => TextureFormat::Bc4,
        Some(Format::BC5_UNORM_BLOCK) => TextureFormat::Bc5,
        Some(Format::BC6H_UFLOAT_BLOCK) => TextureFormat::Bc6h,
        Some(other) => {
            return Err(error!(
                InvalidData,
                "the KTX2 picture is {other:?}, and not Basis Universal, RGBA or unsigned BC"
            ));
        }
    };
    Ok(Header { width: stated.pixel_width, height: stated.pixel_height, format })
}

/// Basis Universal becomes BC7 if `may_have_blocks`, and otherwise RGBA.
pub(super) fn decode(file: &[u8], header: Header, may_have_blocks: bool) -> Result<Picture> {
    let stated = stated(file)?;
    let is_one = stated.layer_count.max(stated.face_count).max(stated.pixel_depth) <= 1;
    ensure!(is_one, InvalidData, "the KTX2 file is an array, a cube or a volume, and not one picture");
    let reader = ktx2::Reader::new(file).map_err(|cause| error!(InvalidData, "the KTX2 picture is broken: {cause}"))?;
    // The transcoder allocates whatever the index of levels says.
    let fits = reader.levels().all(|level| level.uncompressed_byte_length <= header.level_bytes(0) as u64);
    ensure!(fits, InvalidData, "a level of the KTX2 picture is larger than it can be");
    let (mip_levels, mut bytes) = (header.levels_of(stated.level_count), Vec::new());
    if stated.format.is_none() {
        return transcode(file, header, (may_have_blocks && header.levels_of(2) <= mip_levels).then_some(mip_levels));
    }
    for (index, level) in (0..mip_levels).zip(reader.levels()) {
        match stated.supercompression_scheme {
            None => bytes.extend_from_slice(level.data),
            Some(SupercompressionScheme::Zstandard) => {
                let broken = |cause: &dyn std::error::Error| error!(InvalidData, "the KTX2 picture is broken: {cause}");
                let decoder = ruzstd::StreamingDecoder::new(level.data).map_err(|cause| broken(&cause))?;
                decoder
                    .take(header.level_bytes(index) as u64)
                    .read_to_end(&mut bytes)
                    .map_err(|cause| broken(&cause))?;
            }
            Some(other) => {
                return Err(error!(InvalidData, "the KTX2 picture is packed by {other:?}, and not Zstandard"));
            }
        }
    }
    Ok(Picture { header, mip_levels, bytes, warning: None })
}

fn transcode(file: &[u8], header: Header, levels_of_blocks: Option<u32>) -> Result<Picture> {
    let broken = |cause| error!(InvalidData, "the KTX2 picture is broken or not Basis Universal: {cause:?}");
    let transcoder = Transcoder::new(file).map_err(broken)?;
    let (format, target, mip_levels) = match levels_of_blocks {
        Some(levels) => (TextureFormat::Bc7, TargetFormat::Bc7Rgba, levels),
        None => (TextureFormat::Rgba8, TargetFormat::Rgba32, 0),
    };
    let mut bytes = Vec::new();
    for level in 0..mip_levels.max(1) {
        bytes.extend(transcoder.transcode(level, target, DecodeFlags::NONE).map_err(broken)?);
    }
    Ok(Picture { header: Header { format, ..header }, mip_levels, bytes, warning: None })
}
