//! DirectDraw surfaces.

use ddsfile::{D3DFormat, Dds, DxgiFormat, FourCC};

use super::texels::{Header, Picture};
use crate::error::{Result, ensure, error};
use crate::import::texture_data::TextureFormat;

pub(super) const MAGIC: &[u8] = b"DDS ";
/// With the extension of Direct3D 10.
const HEADER_BYTES: usize = 148;

fn read(bytes: &[u8]) -> Result<Dds> {
    Dds::read(bytes).map_err(|cause| error!(InvalidData, "the DDS picture is broken: {cause}"))
}

/// Whether blue comes before red, and whether alpha is unused, if it has a byte for each channel.
fn byte_order(dds: &Dds) -> Option<(bool, bool)> {
    use DxgiFormat::*;
    match (dds.get_dxgi_format(), dds.get_d3d_format()) {
        (Some(R8G8B8A8_UNorm | R8G8B8A8_UNorm_sRGB), _) | (_, Some(D3DFormat::A8B8G8R8)) => Some((false, false)),
        (Some(B8G8R8A8_UNorm | B8G8R8A8_UNorm_sRGB), _) | (_, Some(D3DFormat::A8R8G8B8)) => Some((true, false)),
        (Some(B8G8R8X8_UNorm | B8G8R8X8_UNorm_sRGB), _) | (_, Some(D3DFormat::X8R8G8B8)) => Some((true, true)),
        _ => None,
    }
}

pub(super) fn header(file: &[u8]) -> Result<Header> {
    use DxgiFormat::*;
    let dds = read(&file[..file.len().min(HEADER_BYTES)])?;
    let code = dds.header.spf.fourcc.as_ref().map(|FourCC(code)| code.to_le_bytes());
    let format = match (dds.get_dxgi_format(), code.as_ref()) {
        _ if byte_order(&dds).is_some() => TextureFormat::Rgba8,
        (Some(R16G16B16A16_Float), _) => TextureFormat::Rgba16Float,
        (Some(BC1_Typeless | BC1_UNorm | BC1_UNorm_sRGB), _) => TextureFormat::Bc1,
        (Some(BC2_Typeless | BC2_UNorm | BC2_UNorm_sRGB), _) => TextureFormat::Bc2,
        (Some(BC3_Typeless | BC3_UNorm | BC3_UNorm_sRGB), _) => TextureFormat::Bc3,
        (Some(BC4_Typeless | BC4_UNorm), _) | (_, Some(b"BC4U")) => TextureFormat::Bc4,
        (Some(BC5_Typeless | BC5_UNorm), _) | (_, Some(b"BC5U")) => TextureFormat::Bc5,
        (Some(BC6H_Typeless | BC6H_UF16), _) => TextureFormat::Bc6h,
        (Some(BC7_Typeless | BC7_UNorm | BC7_UNorm_sRGB), _) => TextureFormat::Bc7,
        _ => return Err(error!(InvalidData, "the DDS picture is neither unsigned BC nor RGBA")),
    };
    Ok(Header { width: dds.get_width(), height: dds.get_height(), format })
}

pub(super) fn decode(file: &[u8], header: Header) -> Result<Picture> {
    let dds = read(file)?;
    let is_one = dds.get_num_array_layers().max(dds.get_depth()) <= 1;
    ensure!(is_one, InvalidData, "the DDS file is an array, a cube or a volume, and not one picture");
    let (mip_levels, order, mut bytes) = (header.levels_of(dds.get_num_mipmap_levels()), byte_order(&dds), dds.data);
    bytes.truncate((0..mip_levels).map(|level| header.level_bytes(level)).sum());
    if let Some((is_blue_first, is_opaque)) = order {
        for texel in bytes.as_chunks_mut::<4>().0 {
            texel.swap(0, if is_blue_first { 2 } else { 0 });
            texel[3] = if is_opaque { 255 } else { texel[3] };
        }
    }
    Ok(Picture { header, mip_levels, bytes, warning: None })
}
