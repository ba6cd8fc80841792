//! Copies and clears. Each declares its own uses.

use std::ops::Range;

use ash::vk;
use bytemuck::Pod;
use glam::{UVec2, UVec3};

use super::{Buffer, Commands, Gpu, Image, ImageDesc, Memory};
use crate::error::Result;

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// A rectangle to copy.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub from: UVec2,
    pub to: UVec2,
    pub size: UVec2,
}

/// A box of an image's level, whose Z counts layers unless the image has three dimensions, and its tightly packed texels.
pub(crate) struct Texels<'a> {
    pub level: u32,
    pub corner: UVec3,
    pub size: UVec3,
    pub bytes: &'a [u8],
}

fn offset(at: UVec2) -> vk::Offset3D {
    vk::Offset3D { x: at.x as i32, y: at.y as i32, z: 0 }
}

fn extent(size: UVec2) -> vk::Extent3D {
    vk::Extent3D { width: size.x, height: size.y, depth: 1 }
}

/// The corners of a whole level, as a blit wants them.
pub(super) fn corners(size: UVec2) -> [vk::Offset3D; 2] {
    [vk::Offset3D::default(), vk::Offset3D { z: 1, ..offset(size) }]
}

/// Some rows of a mip level, tightly packed in a buffer. In a compressed image they start on a block, and end on one or
/// at the edge.
pub(super) fn rows_region(desc: &ImageDesc, from: u64, level: u32, rows: Range<u32>) -> vk::BufferImageCopy {
    let size = desc.level_size(level);
    assert!(rows.end <= size.y);
    let region = vk::BufferImageCopy::default().buffer_offset(from).image_subresource(desc.level(level));
    region.image_offset(offset(UVec2::Y * rows.start)).image_extent(extent(size.with_y(rows.len() as u32)))
}

impl Buffer {
    /// An upload buffer that holds the parts one after the other. Large data is staged so, outside any
    /// lock, and then copied by a command.
    pub fn staged(gpu: &Gpu, parts: &[&[u8]]) -> Result<Self> {
        let mut buffer = Self::new(gpu, "staging", parts.iter().map(|part| part.len()).sum(), Memory::Upload)?;
        let mut at = 0;
        for part in parts {
            buffer.bytes_mut()[at..][..part.len()].copy_from_slice(part);
            at += part.len();
        }
        Ok(buffer)
    }
}

impl Commands {
    /// Sets every word of a buffer.
    pub fn fill(&mut self, buffer: &Buffer, word: u32) {
        self.write(buffer);
        self.begin_pass();
        // SAFETY: the buffer is recording, and `buffer` is retired only after it has run.
        unsafe { self.device.raw.cmd_fill_buffer(self.raw, buffer.raw, 0, vk::WHOLE_SIZE, word) };
    }

    /// Writes `values` into a buffer, `at` bytes from its start.
    pub fn update<T: Pod>(&mut self, buffer: &Buffer, at: usize, values: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let (staging, from) = self.reserve(bytes.len())?;
        staging.bytes_mut()[from..][..bytes.len()].copy_from_slice(bytes);
        let source = staging.raw;
        self.copy_bytes(source, from, buffer, at, bytes.len());
        Ok(())
    }

    /// Copies `bytes` from one buffer, `from` bytes in, to another, `at` bytes in.
    pub fn copy(&mut self, source: &Buffer, from: usize, target: &Buffer, at: usize, bytes: usize) {
        assert!(from + bytes <= source.size());
        self.read(source);
        self.copy_bytes(source.raw, from, target, at, bytes);
    }

    /// The same from the start of a buffer, into a stretch that no other command touches, and so waits for none.
    pub fn copy_apart(&mut self, source: &Buffer, target: &Buffer, at: usize, bytes: usize) {
        assert!(0 < bytes && bytes <= source.size() && at + bytes <= target.size());
        self.read(source);
        self.begin_pass();
        let region = vk::BufferCopy { src_offset: 0, dst_offset: at as u64, size: bytes as u64 };
        // SAFETY: the region lies inside both buffers.
        unsafe { self.device.raw.cmd_copy_buffer(self.raw, source.raw, target.raw, &[region]) };
    }

    fn copy_bytes(&mut self, source: vk::Buffer, from: usize, target: &Buffer, at: usize, bytes: usize) {
        assert!(at + bytes <= target.size());
        if bytes > 0 {
            self.write(target);
            self.begin_pass();
            let region = vk::BufferCopy { src_offset: from as u64, dst_offset: at as u64, size: bytes as u64 };
            // SAFETY: the region lies inside both buffers.
            unsafe { self.device.raw.cmd_copy_buffer(self.raw, source, target.raw, &[region]) };
        }
    }

    /// Sets all of an image. Zeros suit any format; a depth image takes the first value.
    pub fn clear(&mut self, image: &Image, value: [f32; 4]) {
        self.declare_write(&image.backing.last_use);
        self.begin_pass();
        let (device, whole) = (&self.device.raw, [image.desc().whole()]);
        // SAFETY: the command fits the image's aspect.
        unsafe {
            if image.desc().is_depth() {
                let value = vk::ClearDepthStencilValue { depth: value[0], stencil: 0 };
                device.cmd_clear_depth_stencil_image(self.raw, image.raw, GENERAL, &value, &whole);
            } else {
                device.cmd_clear_color_image(
                    self.raw,
                    image.raw,
                    GENERAL,
                    &vk::ClearColorValue { float32: value },
                    &whole,
                );
            }
        }
    }

    /// Copies parts of the largest level between two images of the same format. Their targets must not overlap.
    pub fn copy_regions(&mut self, source: &Image, target: &Image, regions: &[Region]) {
        assert_eq!(source.desc().format, target.desc().format);
        self.declare_read(&source.backing.last_use);
        self.declare_write(&target.backing.last_use);
        self.begin_pass();
        let level = source.desc().level(0);
        for Region { from, to, size } in regions {
            assert!((from + size).cmple(source.size()).all() && (to + size).cmple(target.size()).all());
            let region = vk::ImageCopy::default().src_subresource(level).dst_subresource(level).extent(extent(*size));
            let region = region.src_offset(offset(*from)).dst_offset(offset(*to));
            // SAFETY: the region lies inside both images.
            unsafe { self.device.raw.cmd_copy_image(self.raw, source.raw, GENERAL, target.raw, GENERAL, &[region]) };
        }
    }

    /// Fills a whole mip level from tightly packed texels, which the buffer must hold from `from` on.
    pub fn copy_to_level(&mut self, source: &Buffer, from: usize, image: &Image, level: u32) {
        self.read(source);
        self.declare_write(&image.backing.last_use);
        self.begin_pass();
        let region = rows_region(image.desc(), from as u64, level, 0..image.desc().level_size(level).y);
        // SAFETY: the region lies inside the level, and callers size the buffer from the same description.
        unsafe { self.device.raw.cmd_copy_buffer_to_image(self.raw, source.raw, image.raw, GENERAL, &[region]) };
    }

    /// The box must lie inside the image, and have the bytes that its format needs.
    pub fn update_image(&mut self, image: &Image, &Texels { level, corner, size, bytes }: &Texels) -> Result<()> {
        let (staging, from) = self.reserve(bytes.len())?;
        staging.bytes_mut()[from..][..bytes.len()].copy_from_slice(bytes);
        let (source, layers) = (staging.raw, image.desc().level(level));
        let (at, flat) = (offset(corner.truncate()), extent(size.truncate()));
        let region = vk::BufferImageCopy::default().buffer_offset(from as u64);
        let region = match image.desc().depth {
            0 => region
                .image_subresource(layers.base_array_layer(corner.z).layer_count(size.z))
                .image_offset(at)
                .image_extent(flat),
            _ => region.image_subresource(layers).image_offset(at.z(corner.z as i32)).image_extent(flat.depth(size.z)),
        };
        self.declare_write(&image.backing.last_use);
        self.begin_pass();
        // SAFETY: callers check the box against the image, and the bytes against the box.
        unsafe { self.device.raw.cmd_copy_buffer_to_image(self.raw, source, image.raw, GENERAL, &[region]) };
        Ok(())
    }

    /// Copies within a buffer, between stretches that do not overlap.
    pub fn copy_within(&mut self, buffer: &Buffer, from: usize, to: usize, bytes: usize) {
        assert!(from + bytes <= to || to + bytes <= from);
        self.copy_bytes(buffer.raw, from, buffer, to, bytes);
    }

    /// Copies a level into a buffer that has room for it from `at` on.
    pub fn copy_to_buffer(&mut self, image: &Image, level: u32, target: &Buffer, at: usize) {
        self.declare_read(&image.backing.last_use);
        self.write(target);
        self.begin_pass();
        let region = vk::BufferImageCopy::default()
            .buffer_offset(at as u64)
            .image_subresource(image.desc().level(level))
            .image_extent(extent(image.desc().level_size(level)).depth(image.desc().level_depth(level)));
        // SAFETY: the region is one whole level, and callers size the buffer from the image.
        unsafe { self.device.raw.cmd_copy_image_to_buffer(self.raw, image.raw, GENERAL, target.raw, &[region]) };
    }

    /// Fills each smaller level from the one before.
    pub fn fill_mip_levels(&mut self, image: &Image) {
        (1..image.desc().mip_levels)
            .for_each(|level| self.halve_into(image, level, 0..image.desc().level_size(level).y));
    }

    /// Fills some rows of a mip level from the level before, in a format that filters linearly. Unless they are all
    /// of its rows, that level must be exactly twice as high.
    pub(super) fn halve_into(&mut self, image: &Image, level: u32, rows: Range<u32>) {
        let desc = image.desc();
        let (source, target) = (desc.level_size(level - 1), desc.level_size(level));
        assert!(rows.end <= target.y);
        self.declare_write(&image.backing.last_use);
        self.begin_pass();
        let band = |size: UVec2, level| {
            let [top, bottom] = [rows.start, rows.end].map(|row| row * size.y / target.y);
            [offset(UVec2::Y * top), corners(size.with_y(bottom))[1].z(desc.level_depth(level) as i32)]
        };
        let region =
            vk::ImageBlit::default().src_subresource(desc.level(level - 1)).src_offsets(band(source, level - 1));
        let region = region.dst_subresource(desc.level(level)).dst_offsets(band(target, level));
        // SAFETY: the regions lie inside two different levels.
        unsafe {
            self.device.raw.cmd_blit_image(
                self.raw,
                image.raw,
                GENERAL,
                image.raw,
                GENERAL,
                &[region],
                vk::Filter::LINEAR,
            )
        };
    }
}
