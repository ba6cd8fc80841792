//! An equirectangular map, from its file to the GPU.

use std::io::{BufRead, Seek};

use glam::{UVec2, Vec3};
use half::f16;
use half::slice::HalfFloatSliceExt;
use image::Rgb32FImage;

use crate::error::Result;
use crate::gpu::{Buffer, Format, Gpu, Image, ImageDesc, ImageUsage};

/// The brightest texel is stored as at most this, which leaves 16-bit floats some room.
const BRIGHTEST_STORED: f32 = 32_768.0;
/// How many times brighter than a typical texel one may be before it is clamped. Any more would push
/// the rest of the map below what 16-bit floats resolve.
const MAX_CONTRAST: f32 = (1_u64 << 32) as f32;

/// Linear radiance, top row first.
pub(super) struct Panorama {
    pub texels: Rgb32FImage,
    /// The narrowest GGX lobe that is worth prefiltering: 1/8, 1/16 or 1/32.
    pub finest_alpha: f32,
}

/// A panorama on the GPU. Its smaller levels are undefined until it is baked.
pub(super) struct Uploaded {
    pub image: Image,
    /// The radiance that 1 stands for in the image: a power of two, so that suns fit.
    pub unit: f32,
    pub finest_alpha: f32,
}

impl Panorama {
    pub fn decode(source: impl BufRead + Seek) -> Result<Self> {
        Ok(Self { texels: crate::import::panorama::decode(source)?, finest_alpha: 1.0 / 32.0 })
    }

    pub fn upload(self, gpu: &Gpu) -> Result<Uploaded> {
        let desc =
            ImageDesc::new(UVec2::from(self.texels.dimensions()), Format::R16G16B16A16_SFLOAT, ImageUsage::Storage);
        let image = Image::new(gpu, "environment", desc.with_mips())?;
        let (halves, unit) = to_halves(&self.texels);
        drop(self.texels);
        let staged = Buffer::staged(gpu, &[bytemuck::cast_slice(&halves)])?;
        gpu.upload(|commands| {
            commands.copy_to_level(&staged, 0, &image, 0);
            Ok(())
        })?;
        Ok(Uploaded { image, unit, finest_alpha: self.finest_alpha })
    }
}

/// The brightest value to keep. A sun that overflowed in its file counts as that bright.
fn ceiling(values: &[f32]) -> f32 {
    let lit = || values.iter().copied().filter(|value| value.is_normal() && *value > 0.0);
    // The median of an even sample. Its odd step passes through every colour and column.
    let mut sample: Vec<_> = lit().step_by(values.len() / 4096 / 6 * 6 + 1).collect();
    sample.sort_unstable_by(f32::total_cmp);
    // A few suns over what is all but black are no outliers.
    let typical = sample.get(sample.len() / 2).map_or(1.0, |median| median.max(1e-3));
    lit().reduce(f32::max).unwrap_or(1.0).min(typical * MAX_CONTRAST).clamp(1e-20, 1e30)
}

/// RGBA texels, and the radiance that 1 stands for in them. NaNs and negative values become black.
fn to_halves(texels: &Rgb32FImage) -> (Vec<f16>, f32) {
    let (ceiling, width) = (ceiling(texels), texels.width() as usize);
    let unit = (ceiling / BRIGHTEST_STORED).log2().ceil().exp2();
    let (mut halves, mut row) = (vec![f16::ZERO; texels.len() / 3 * 4], vec![[1.0; 4]; width]);
    for (source, target) in texels.chunks(width * 3).zip(halves.chunks_mut(width * 4)) {
        for (texel, stored) in source.as_chunks::<3>().0.iter().zip(&mut row) {
            let texel = Vec3::from(*texel);
            let kept = Vec3::select(texel.cmpgt(Vec3::ZERO), texel, Vec3::ZERO).min(Vec3::splat(ceiling));
            *stored = (kept / unit).extend(1.0).into();
        }
        target.convert_from_f32_slice(row.as_flattened());
    }
    (halves, unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What shaders read of the first texel of a map of 0.5, and of the second.
    fn stored(first: f32) -> [f32; 2] {
        let mut texels = Rgb32FImage::from_pixel(16, 8, [0.5; 3].into());
        texels.put_pixel(0, 0, [first; 3].into());
        let (halves, unit) = to_halves(&texels);
        [halves[0].to_f32() * unit, halves[4].to_f32() * unit]
    }

    #[test]
    fn a_sun_beyond_half_floats_keeps_its_radiance() {
        assert_eq!(stored(8_388_608.0), [8_388_608.0, 0.5]);
    }

    #[test]
    fn wild_texels_leave_the_rest_alone() {
        assert_eq!(stored(f32::NAN), [0.0, 0.5]);
        assert_eq!(stored(-3.0), [0.0, 0.5]);
        assert_eq!(stored(f32::INFINITY), [0.5, 0.5]);
        assert_eq!(stored(1e35), [0.5 * MAX_CONTRAST, 0.5]);
    }
}
