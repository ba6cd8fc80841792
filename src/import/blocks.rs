//! Blocks of 4x4 texels, to and from the BC formats.

use block_compression::{BC7Settings, CompressionVariant, decode, encode};

use super::texture_data::{Channels, TextureData, TextureFormat};

pub(super) type Block = [[u8; 4]; 16];

impl Channels {
    pub(super) fn read(self, [red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
        self.0.map(|from| [red, green, blue, alpha, 0, 255][usize::from(from)])
    }
}

/// The stored channels, as a device reads them.
pub(super) fn decode_block(format: TextureFormat, bytes: &[u8]) -> Block {
    let (mut block, mut narrow) = ([[0; 4]; 16], [0; 32]);
    match format {
        TextureFormat::Bc1 => decode::decode_block_bc1(bytes, block.as_flattened_mut(), 16),
        TextureFormat::Bc2 => decode::decode_block_bc2(bytes, block.as_flattened_mut(), 16),
        TextureFormat::Bc3 => decode::decode_block_bc3(bytes, block.as_flattened_mut(), 16),
        TextureFormat::Bc7 => decode::decode_block_bc7(bytes, block.as_flattened_mut(), 16),
        TextureFormat::Bc4 => {
            decode::decode_block_bc4(bytes, &mut narrow, 4);
            block = std::array::from_fn(|at| [narrow[at], 0, 0, 255]);
        }
        TextureFormat::Bc5 => {
            decode::decode_block_bc5(bytes, &mut narrow, 8);
            block = std::array::from_fn(|at| [narrow[2 * at], narrow[2 * at + 1], 0, 255]);
        }
        other => unreachable!("{other:?} has no blocks of bytes"),
    }
    block
}

/// To BC4, BC5 or BC7. Only the last can take more time, for blocks with several colours.
pub(super) fn encode_block(format: TextureFormat, block: &Block, has_alpha: bool, is_thorough: bool, bytes: &mut [u8]) {
    let variant = match (format, has_alpha, is_thorough) {
        (TextureFormat::Bc4, ..) => CompressionVariant::BC4,
        (TextureFormat::Bc5, ..) => CompressionVariant::BC5,
        (_, false, false) => CompressionVariant::BC7(BC7Settings::opaque_ultra_fast()),
        (_, false, true) => CompressionVariant::BC7(BC7Settings::opaque_very_fast()),
        (_, true, false) => CompressionVariant::BC7(BC7Settings::alpha_ultrafast()),
        (_, true, true) => CompressionVariant::BC7(BC7Settings::alpha_very_fast()),
    };
    encode::compress_rgba8(variant, block.as_flattened(), bytes, 4, 4, 16);
}

/// The largest level as 8-bit RGBA.
pub(super) fn decompress(texture: &TextureData) -> Vec<u8> {
    let (width, height, format) = (texture.width as usize, texture.height as usize, texture.format);
    let mut texels = vec![[0; 4]; width * height];
    for (index, bytes) in texture.bytes[..texture.level_bytes(0)].chunks(format.level_bytes(4, 4)).enumerate() {
        let (left, top) = (index % width.div_ceil(4) * 4, index / width.div_ceil(4) * 4);
        for (at, texel) in decode_block(format, bytes).into_iter().enumerate() {
            if left + at % 4 < width && top + at / 4 < height {
                texels[(top + at / 4) * width + left + at % 4] = format.channels().read(texel);
            }
        }
    }
    texels.into_flattened()
}
