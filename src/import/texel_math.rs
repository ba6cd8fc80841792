//! Arithmetic on texels, in linear light.

use std::sync::LazyLock;

use glam::Vec4;
use half::f16;

use super::texture_data::{ColorSpace, TextureData, TextureFormat};
use super::workers::Crew;

/// Fine enough to tell the darkest sRGB bytes apart.
const LINEAR_STEPS: f32 = 16_383.0;
/// A thread takes about so many texels at a time.
pub(super) const SHARED_TEXELS: usize = 1 << 16;

fn decode_srgb(byte: usize) -> f32 {
    let value = byte as f32 / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn encode_srgb(value: f32) -> u8 {
    (if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 } * 255.0).round() as u8
}

/// Converts between bytes and linear light.
struct Curve {
    values: [f32; 256],
    bytes: Vec<u8>,
}

impl Curve {
    fn of(color_space: ColorSpace) -> &'static Self {
        fn table(decode: fn(usize) -> f32, encode: fn(f32) -> u8) -> Curve {
            let bytes = (0..=LINEAR_STEPS as u32).map(|step| encode(step as f32 / LINEAR_STEPS)).collect();
            Curve { values: std::array::from_fn(decode), bytes }
        }
        static SRGB: LazyLock<Curve> = LazyLock::new(|| table(decode_srgb, encode_srgb));
        static LINEAR: LazyLock<Curve> =
            LazyLock::new(|| table(|it| it as f32 / 255.0, |it| (it * 255.0).round() as u8));
        if color_space == ColorSpace::Srgb { &SRGB } else { &LINEAR }
    }

    fn decode(&self, [red, green, blue, alpha]: [u8; 4]) -> Vec4 {
        let [red, green, blue] = [red, green, blue].map(|byte| self.values[usize::from(byte)]);
        Vec4::new(red, green, blue, f32::from(alpha) / 255.0)
    }

    fn encode(&self, texel: Vec4) -> [u8; 4] {
        let byte = |value: f32| self.bytes[(value.min(1.0) * LINEAR_STEPS + 0.5) as usize];
        [byte(texel.x), byte(texel.y), byte(texel.z), (texel.w * 255.0 + 0.5) as u8]
    }
}

/// The texels that one of the next level covers along a side, with their shares. An odd side has three.
fn covered(at: usize, side: usize) -> impl Iterator<Item = (usize, f32)> + Clone {
    let half = side / 2;
    let shares = match side {
        1 => [1.0, 0.0, 0.0],
        _ if side.is_multiple_of(2) => [0.5, 0.5, 0.0],
        _ => [half - at, half, at + 1].map(|share| share as f32 / side as f32),
    };
    (2 * at..).zip(shares).filter(|(_, share)| *share > 0.0)
}

/// The next mip level of 8-bit RGBA.
pub(super) fn halved(
    texels: &[[u8; 4]],
    [width, height]: [usize; 2],
    color_space: ColorSpace,
    crew: &Crew,
) -> Vec<[u8; 4]> {
    let (curve, across) = (Curve::of(color_space), (width / 2).max(1));
    let (mut next, rows) = (vec![[0; 4]; across * (height / 2).max(1)], SHARED_TEXELS.div_ceil(across));
    crew.map(next.chunks_mut(rows * across).zip((0..).step_by(rows)), |(band, top)| {
        for (row, y) in band.chunks_mut(across).zip(top..) {
            for (x, texel) in row.iter_mut().enumerate() {
                let of_row = |y: usize| {
                    covered(x, width).map(|(x, share)| curve.decode(texels[y * width + x]) * share).sum::<Vec4>()
                };
                *texel = curve.encode(covered(y, height).map(|(y, share)| of_row(y) * share).sum());
            }
        }
    });
    next
}

/// Whether both colour and alpha vary among texels of `N` bytes.
fn has_uneven_weights<const N: usize>(bytes: &[u8]) -> bool {
    let (texels, alpha_at) = (bytes.as_chunks::<N>().0, N / 4 * 3);
    texels.iter().any(|texel| texel[alpha_at..] != texels[0][alpha_at..])
        && texels.iter().any(|texel| texel[..alpha_at] != texels[0][..alpha_at])
}

/// The texels with colour times alpha, unless they would filter alike without that, or are compressed.
pub(crate) fn premultiplied(texture: &TextureData) -> Option<Vec<u8>> {
    match texture.format {
        TextureFormat::Rgba8 if has_uneven_weights::<4>(texture.bytes) => {
            let curve = Curve::of(texture.color_space);
            let texels = texture.bytes.as_chunks().0.iter().map(|texel| curve.decode(*texel));
            Some(texels.map(|it| curve.encode((it * it.w).with_w(it.w))).collect::<Vec<_>>().into_flattened())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mip_level_keeps_the_light_of_any_size() {
        let (curve, mut random) = (Curve::of(ColorSpace::Srgb), fastrand::Rng::with_seed(1));
        assert!((0..=255).all(|byte| curve.encode(curve.decode([byte; 4])) == [byte; 4]));
        let mean = |texels: &[[u8; 4]]| texels.iter().map(|it| curve.decode(*it)).sum::<Vec4>() / texels.len() as f32;
        for size @ [width, height] in [[2, 2], [3, 1], [1, 7], [5, 6], [9, 9]] {
            let texels: Vec<_> = (0..width * height).map(|_| [0; 4].map(|_| random.u8(..))).collect();
            assert!(mean(&halved(&texels, size, ColorSpace::Srgb, &Crew::new(1))).abs_diff_eq(mean(&texels), 0.004));
        }
    }
}
