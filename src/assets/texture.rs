//! Puts a texture on the GPU.

use std::sync::LazyLock;

use glam::UVec2;
use half::f16;

use crate::error::{Result, ensure};
use crate::gpu::{Format, Gpu, Image, ImageDesc, ImageUsage, SampledId};
use crate::import::texture_data::{ColorSpace, TextureData, TextureFormat};

pub(crate) struct Texture {
    pub image: Image,
    /// For uses in which alpha is opacity, since filtering would spread the colour of texels that do not show. The
    /// plain image stays for the others, such as an opaque material. None if the two would filter alike.
    premultiplied: Option<Image>,
    pub source: TextureSource,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TextureSource {
    Host,
    /// A view draws it, with premultiplied alpha. A portal's is mapped by the place in the picture.
    View {
        is_portal: bool,
    },
}

impl Texture {
    pub fn new(gpu: &Gpu, texture: &TextureData) -> Result<Self> {
        texture.check()?;
        let premultiplied = premultiplied(texture).map(|bytes| upload(gpu, &TextureData { bytes: &bytes, ..*texture }));
        Ok(Self {
            image: upload(gpu, texture)?,
            premultiplied: premultiplied.transpose()?,
            source: TextureSource::Host,
        })
    }

    /// One that is clear, for a view to draw.
    pub fn for_view(gpu: &Gpu, size: UVec2, is_portal: bool) -> Result<Self> {
        let desc = ImageDesc::new(size, Format::R16G16B16A16_SFLOAT, ImageUsage::Storage);
        // A portal is seen pixel for pixel.
        let image = Image::new(gpu, "a view's texture", if is_portal { desc } else { desc.with_mips() })?;
        gpu.upload(|commands| {
            commands.clear(&image, [0.0; 4]);
            Ok(())
        })?;
        Ok(Self { image, premultiplied: None, source: TextureSource::View { is_portal } })
    }

    /// The image to filter where alpha is opacity, and whether it is premultiplied.
    pub fn for_blending(&self) -> (SampledId, bool) {
        (
            self.premultiplied.as_ref().unwrap_or(&self.image).id(),
            self.premultiplied.is_some() || self.source != TextureSource::Host,
        )
    }
}

/// Whether both colour and alpha vary among texels of `N` bytes.
fn has_uneven_weights<const N: usize>(bytes: &[u8]) -> bool {
    let (texels, alpha_at) = (bytes.as_chunks::<N>().0, N / 4 * 3);
    texels.iter().any(|texel| texel[alpha_at..] != texels[0][alpha_at..])
        && texels.iter().any(|texel| texel[..alpha_at] != texels[0][..alpha_at])
}

/// By alpha, and then by a colour's sRGB byte: the byte of their product in linear light.
static SRGB_PRODUCTS: LazyLock<Vec<[u8; 256]>> = LazyLock::new(|| {
    let decode = |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
    let encode = |it: f32| if it <= 0.003_130_8 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    let product = |alpha: usize, byte: usize| encode(decode(byte as f32 / 255.0) * alpha as f32 / 255.0);
    (0..256).map(|alpha| std::array::from_fn(|byte| (product(alpha, byte) * 255.0).round() as u8)).collect()
});

fn premultiplied(texture: &TextureData) -> Option<Vec<u8>> {
    match texture.format {
        TextureFormat::Rgba8 if has_uneven_weights::<4>(texture.bytes) => {
            let products = (texture.color_space == ColorSpace::Srgb).then(|| &SRGB_PRODUCTS[..]);
            let times = |byte: u8, alpha: u8| match products {
                Some(products) => products[usize::from(alpha)][usize::from(byte)],
                None => ((u32::from(byte) * u32::from(alpha) + 127) / 255) as u8,
            };
            let texels = texture.bytes.as_chunks().0.iter();
            Some(
                texels
                    .map(|&[r, g, b, a]| [times(r, a), times(g, a), times(b, a), a])
                    .collect::<Vec<_>>()
                    .into_flattened(),
            )
        }
        TextureFormat::Rgba16Float if has_uneven_weights::<8>(texture.bytes) => {
            let texels = texture.bytes.as_chunks::<8>().0.iter().map(|texel| {
                let [r, g, b, a]: [f16; 4] = bytemuck::cast::<_, [u16; 4]>(*texel).map(f16::from_bits);
                bytemuck::cast::<_, [u8; 8]>([r * a, g * a, b * a, a].map(f16::to_bits))
            });
            Some(texels.collect::<Vec<_>>().into_flattened())
        }
        _ => None,
    }
}

fn upload(gpu: &Gpu, texture: &TextureData) -> Result<Image> {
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
    let mut rest = texture.bytes;
    let levels = (0..given_levels).map_while(|level| rest.split_off(..texture.level_bytes(level)));
    gpu.stream_texture(desc, &levels.collect::<Vec<_>>(), if compressed { 4 } else { 1 })
}
