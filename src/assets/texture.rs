//! Puts a texture on the GPU.

use glam::UVec2;

use super::texture_data::{ColorSpace, TextureData, TextureFormat};
use crate::error::{Result, ensure};
use crate::gpu::{Format, Gpu, Image, ImageDesc, ImageUsage};

pub(crate) fn upload_texture(gpu: &Gpu, texture: &TextureData) -> Result<Image> {
    texture.check()?;
    let compressed = texture.format == TextureFormat::Bc7;
    ensure!(!compressed || gpu.capabilities().bc_textures, Unsupported, "this device has no BC7 textures");
    let format = match (texture.format, texture.color_space) {
        (TextureFormat::Rgba8, ColorSpace::Srgb) => Format::R8G8B8A8_SRGB,
        (TextureFormat::Rgba8, ColorSpace::Linear) => Format::R8G8B8A8_UNORM,
        (TextureFormat::Rgba16Float, _) => Format::R16G16B16A16_SFLOAT,
        (TextureFormat::Bc7, ColorSpace::Srgb) => Format::BC7_SRGB_BLOCK,
        (TextureFormat::Bc7, ColorSpace::Linear) => Format::BC7_UNORM_BLOCK,
    };
    let (given_levels, generate) = (texture.mip_levels.max(1), texture.mip_levels == 0 && !compressed);
    let desc = ImageDesc::new(UVec2::new(texture.width, texture.height), format, ImageUsage::Texture);
    let desc = if generate { desc.with_mips() } else { ImageDesc { mip_levels: given_levels, ..desc } };
    gpu.wait_to_allocate(texture.bytes.len());
    let (image, mut rest) = (Image::new(gpu, "texture", desc)?, texture.bytes);
    for level in 0..given_levels {
        let bytes;
        (bytes, rest) = rest.split_at(texture.level_bytes(level));
        gpu.stream_to_level(bytes, &image, level, if compressed { 4 } else { 1 })?;
    }
    if generate {
        gpu.stream_mips(&image)?;
    }
    Ok(image)
}
