//! Makes buffers and images with contents of any size, which go to the device in pieces and within each frame's budget.
//!
//! These calls may wait, so no lock must be held.

use ash::vk;
use glam::UVec2;

use super::adapter::BAND_ROWS;
use super::commands::change_layout;
use super::copier::SEGMENT_BYTES;
use super::transfer::rows_region;
use super::{Buffer, Gpu, Image, ImageDesc, Memory};
use crate::error::Result;

const PIECE_BYTES: usize = SEGMENT_BYTES / 4;
/// What filling a mip level counts as: the command, and each texel.
const BLIT_BYTES: usize = 1 << 14;
const BLIT_BYTES_PER_TEXEL: usize = 4;

impl Gpu {
    /// Whether another thread is drawing frames, however slowly.
    pub fn is_drawing_elsewhere(&self) -> bool {
        self.budget.is_drawing_elsewhere()
    }

    /// Fills a new buffer in [`Memory::Streamed`](super::Memory::Streamed) with the parts, one after the other, from a byte on.
    pub fn stream_to_buffer(&self, parts: &[&[u8]], target: &Buffer, from: usize) -> Result<()> {
        assert!(from + parts.iter().map(|part| part.len()).sum::<usize>() <= target.size());
        let (mut copies, mut at) = (self.copier.start(), from as u64);
        for piece in parts.iter().flat_map(|part| part.chunks(PIECE_BYTES)) {
            self.budget.spend(piece.len());
            copies.add(piece, |commands, staging, from| {
                let region = vk::BufferCopy { src_offset: from, dst_offset: at, size: piece.len() as u64 };
                // SAFETY: the commands are recording, and the region lies inside both buffers.
                unsafe { self.device.raw.cmd_copy_buffer(commands, staging, target.raw, &[region]) };
            })?;
            at += piece.len() as u64;
        }
        Ok(())
    }

    /// A texture whose first levels are given, as tightly packed blocks that are so many texels high. Each further
    /// level is made from the one before.
    pub fn stream_texture(&self, desc: ImageDesc, levels: &[&[u8]], block_height: u32) -> Result<Image> {
        let (image, device, general) = (Image::streamed(self, desc)?, &self.device.raw, vk::ImageLayout::GENERAL);
        let mut copies = self.copier.start();
        copies.add(&[], |commands, _, _| {
            change_layout(device, commands, image.raw, desc.whole(), vk::ImageLayout::UNDEFINED, general);
        })?;
        for (level, bytes) in (0..).zip(levels) {
            let height = desc.level_size(level).y;
            let row_bytes = bytes.len() / height.div_ceil(block_height) as usize;
            let rows = (PIECE_BYTES.div_ceil(row_bytes) as u32).next_multiple_of(BAND_ROWS);
            let tops = (0..height).step_by((rows * block_height) as usize);
            for (top, band) in tops.zip(bytes.chunks(rows as usize * row_bytes)) {
                self.budget.spend(band.len());
                copies.add(band, |commands, staging, from| {
                    let region = rows_region(&desc, from, level, top..height.min(top + rows * block_height));
                    // SAFETY: the commands are recording, and the band has the region's blocks.
                    unsafe { device.cmd_copy_buffer_to_image(commands, staging, image.raw, general, &[region]) };
                })?;
            }
        }
        drop(copies);
        (levels.len() as u32..desc.mip_levels).try_for_each(|level| self.stream_mip(&image, level))?;
        Ok(image)
    }

    /// Waits for the GPU, and gives a texture's levels, which take so many bytes each, one after the other.
    pub fn download_texture(&self, image: &Image, level_bytes: &[usize]) -> Result<Vec<u8>> {
        let bytes = level_bytes.iter().sum();
        let (buffer, mut at) = (Buffer::new(self, "a texture's levels", bytes, Memory::Download)?, 0);
        self.upload(|commands| {
            for (level, len) in (0..).zip(level_bytes) {
                commands.copy_to_buffer(image, level, &buffer, at);
                at += len;
            }
            Ok(())
        })?;
        self.wait_idle()?;
        Ok(buffer.contents::<u8>()[..bytes].to_vec())
    }

    /// Waits for the GPU, and gives parts of a buffer one after the other.
    pub fn download(&self, source: &Buffer, parts: &[std::ops::Range<usize>]) -> Result<Buffer> {
        let (target, mut at) =
            (Buffer::new(self, "read-back", parts.iter().map(|it| it.len()).sum(), Memory::Download)?, 0);
        self.upload(|commands| {
            for part in parts.iter().filter(|part| !part.is_empty()) {
                commands.copy(source, part.start, &target, at, part.len());
                at += part.len();
            }
            Ok(())
        })?;
        self.wait_idle().map(|()| target)
    }

    /// Only the main queue can filter.
    fn stream_mip(&self, image: &Image, level: u32) -> Result<()> {
        let (UVec2 { x: width, y: height }, source) =
            (image.desc().level_size(level), image.desc().level_size(level - 1));
        let row_bytes = width as usize * BLIT_BYTES_PER_TEXEL;
        // Bands would not meet on whole rows of an odd height.
        let band_height = if source.y == 2 * height { SEGMENT_BYTES.div_ceil(row_bytes) as u32 } else { height };
        for top in (0..height).step_by(band_height as usize) {
            let rows = top..height.min(top + band_height);
            self.budget.spend(BLIT_BYTES + rows.len() * row_bytes);
            self.upload(|commands| {
                commands.halve_into(image, level, rows);
                Ok(())
            })?;
        }
        Ok(())
    }
}
