//! Compresses a texture with all its mip levels to the BC format that suits what it holds.

use std::borrow::Cow;

use glam::Vec3;

use super::blocks::{Block, decode_block, encode_block};
use super::texel_math::{SHARED_TEXELS, halved};
use super::texture_data::{Channels, ColorSpace, TextureData, TextureFormat};
use super::workers::Crew;

/// Errors are roots of mean squares, in levels of 255. A texture with more than this stays as it is...
const LARGEST_ERROR: f64 = 4.0;
/// ...and a block with more than this is tried again with more care.
const GOOD_ERROR: u32 = 3;
/// A smaller texture saves little, and is often a palette or a gradient whose every texel counts.
const FEWEST_TEXELS: u32 = 256 * 256;

pub(crate) struct Compressed {
    pub format: TextureFormat,
    pub channels: Channels,
    /// Every level.
    pub bytes: Vec<u8>,
}

/// The channels that are stored, and how they are read back.
struct Plan {
    format: TextureFormat,
    stored: Vec<usize>,
    channels: Channels,
    are_normals: bool,
}

impl Plan {
    /// Channels that are constant or repeat another are not stored, if that leaves two or fewer.
    fn new(texels: &[[u8; 4]], color_space: ColorSpace, are_normals: bool) -> Self {
        let is_all = |channel: usize, value: &dyn Fn(&[u8; 4]) -> u8| texels.iter().all(|it| it[channel] == value(it));
        // A normal that points into its surface has no place in two channels.
        if are_normals && texels.iter().all(|texel| texel[2] >= 120) {
            let channels = Channels([0, 1, Channels::ZERO, Channels::ONE]);
            return Self { format: TextureFormat::Bc5, stored: vec![0, 1], channels, are_normals };
        }
        let mut stored = Vec::new();
        let sources = [0, 1, 2, 3].map(|channel| match stored.iter().position(|at| is_all(channel, &|it| it[*at])) {
            _ if is_all(channel, &|_| 0) => Channels::ZERO,
            _ if is_all(channel, &|_| 255) => Channels::ONE,
            Some(place) => place as u8,
            None => {
                stored.push(channel);
                stored.len() as u8 - 1
            }
        });
        let (format, stored, channels) = match (color_space, stored.len(), sources[3]) {
            (ColorSpace::Linear, 1, _) => (TextureFormat::Bc4, stored, sources),
            (ColorSpace::Linear, 2, _) => (TextureFormat::Bc5, stored, sources),
            (.., Channels::ONE) => (TextureFormat::Bc7, vec![0, 1, 2], [0, 1, 2, Channels::ONE]),
            _ => (TextureFormat::Bc7, vec![0, 1, 2, 3], [0, 1, 2, 3]),
        };
        Self { format, stored, channels: Channels(channels), are_normals: false }
    }

    fn to_store(&self, texel: [u8; 4]) -> [u8; 4] {
        if self.are_normals {
            let direction = Vec3::from([texel[0], texel[1], texel[2]].map(f32::from)) - 127.5;
            let [x, y, _] = (direction.normalize_or(Vec3::Z) * 127.5 + 128.0).to_array().map(|it| it as u8);
            return [x, y, 0, 255];
        }
        std::array::from_fn(|place| self.stored.get(place).map_or(255, |channel| texel[*channel]))
    }

    /// Returns the sum of the squared errors.
    fn encode(&self, block: &Block, bytes: &mut [u8]) -> u32 {
        let (count, mut better) = (self.stored.len(), [0; 16]);
        let attempt = |is_thorough, bytes: &mut [u8]| {
            encode_block(self.format, block, count == 4, is_thorough, bytes);
            let squares =
                |(a, b): (&[u8; 4], [u8; 4])| (0..count).map(|at| u32::from(a[at].abs_diff(b[at])).pow(2)).sum::<u32>();
            block.iter().zip(decode_block(self.format, bytes)).map(squares).sum::<u32>()
        };
        let quick = attempt(false, bytes);
        if self.format != TextureFormat::Bc7 || quick <= GOOD_ERROR.pow(2) * 16 * count as u32 {
            return quick;
        }
        let thorough = attempt(true, &mut better);
        if thorough < quick {
            bytes.copy_from_slice(&better);
        }
        thorough.min(quick)
    }

    /// Fills a level's blocks, and returns its error.
    fn encode_level(&self, texels: &[[u8; 4]], [width, height]: [usize; 2], bytes: &mut [u8], crew: &Crew) -> f64 {
        let (block_bytes, across, rows) =
            (self.format.level_bytes(4, 4), width.div_ceil(4), SHARED_TEXELS.div_ceil(4 * width));
        let of_band = |(band, first): (&mut [u8], usize)| {
            let of_block = |(bytes, index): (&mut [u8], usize)| {
                let (left, top) = (index % across * 4, index / across * 4);
                let texel = |at: usize| texels[(top + at / 4).min(height - 1) * width + (left + at % 4).min(width - 1)];
                f64::from(self.encode(&std::array::from_fn(|at| self.to_store(texel(at))), bytes))
            };
            band.chunks_mut(block_bytes).zip(first..).map(of_block).sum::<f64>()
        };
        let count = bytes.len() / block_bytes * 16 * self.stored.len();
        let squares =
            crew.map(bytes.chunks_mut(rows * across * block_bytes).zip((0..).step_by(rows * across)), of_band);
        (squares.into_iter().sum::<f64>() / count as f64).sqrt()
    }
}

pub(crate) fn is_worth_compressing(texture: &TextureData) -> bool {
    texture.format == TextureFormat::Rgba8 && texture.mip_levels == 0 && texture.width * texture.height >= FEWEST_TEXELS
}

/// None if its largest level would change too much. It must be worth compressing.
pub(crate) fn compress(texture: &TextureData, are_normals: bool, crew: &Crew) -> Option<Compressed> {
    let (mut texels, mut size) =
        (Cow::from(texture.bytes.as_chunks().0), [texture.width, texture.height].map(|it| it as usize));
    let (plan, mut bytes) = (Plan::new(&texels, texture.color_space, are_normals), Vec::new());
    for level in 0..texture.full_mip_levels() {
        if level > 0 {
            (texels, size) =
                (halved(&texels, size, texture.color_space, crew).into(), size.map(|side| (side / 2).max(1)));
        }
        let start = bytes.len();
        bytes.resize(start + plan.format.level_bytes(size[0] as u32, size[1] as u32), 0);
        if plan.encode_level(&texels, size, &mut bytes[start..], crew) > LARGEST_ERROR && level == 0 {
            return None;
        }
    }
    Some(Compressed { format: plan.format, channels: plan.channels, bytes })
}
