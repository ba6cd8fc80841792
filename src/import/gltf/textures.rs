//! A material's use of a texture.

use ::gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use ::gltf::json::validation::Checked::Valid;

use super::context::Import;
use super::images::Images;
use super::json::{self, TextureInfo};
use crate::error::Result;
use crate::import::material::{Filter, MipFilter, TextureRef, Wrap};

/// How a texture is sampled, and its image.
pub(super) fn texture_of(
    import: &Import,
    images: &mut Images,
    info: &TextureInfo,
) -> Result<(TextureRef, Option<usize>)> {
    let texture = info.index.map(|index| (index, &import.document.textures[index]));
    let sampler = texture.and_then(|(_, texture)| texture.sampler).map(|index| &import.document.samplers[index]);
    let transform = &info.extensions.transform;
    let map = TextureRef {
        offset: transform.offset,
        scale: transform.scale.unwrap_or([1.0; 2]),
        rotation: transform.rotation,
        ..sampler.map_or_else(TextureRef::default, sampling)
    };
    Ok((map, texture.map(|(index, texture)| images.choose(index, texture)).transpose()?.flatten()))
}

fn sampling(sampler: &json::Sampler) -> TextureRef {
    let wrap = |mode| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let (min_filter, mip_filter) = match sampler.min_filter {
        Some(Valid(MinFilter::Nearest)) => (Filter::Nearest, MipFilter::None),
        Some(Valid(MinFilter::Linear)) => (Filter::Linear, MipFilter::None),
        Some(Valid(MinFilter::NearestMipmapNearest)) => (Filter::Nearest, MipFilter::Nearest),
        Some(Valid(MinFilter::LinearMipmapNearest)) => (Filter::Linear, MipFilter::Nearest),
        Some(Valid(MinFilter::NearestMipmapLinear)) => (Filter::Nearest, MipFilter::Linear),
        _ => (Filter::Linear, MipFilter::Linear),
    };
    TextureRef {
        wrap_u: wrap(sampler.wrap_s),
        wrap_v: wrap(sampler.wrap_t),
        mag_filter: if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) {
            Filter::Nearest
        } else {
            Filter::Linear
        },
        min_filter,
        mip_filter,
        ..TextureRef::default()
    }
}
