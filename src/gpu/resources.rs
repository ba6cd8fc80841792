//! Makes buffers, images and command buffers for the rest of the crate, which knows a [`Gpu`] and no device.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::backing::Backing;
use super::{Buffer, Commands, Compilers, Gpu, Image, ImageDesc, ImageUsage, Memory, Program, Variant};
use crate::error::Result;

impl Program {
    /// With the threads that compile it ahead of its use.
    pub fn new(gpu: &Gpu, variant: Variant) -> (Arc<Self>, Compilers) {
        let program = Self::on(&gpu.device, variant);
        let compilers = Compilers::for_program(&gpu.device, &program);
        (program, compilers)
    }
}

impl Gpu {
    /// Whether textures of a format can be filtered, and have their mip levels made.
    pub fn filters(&self, format: vk::Format) -> bool {
        use vk::FormatFeatureFlags as Can;
        // SAFETY: the adapter is the instance's.
        let found =
            unsafe { self.device.instance.raw.get_physical_device_format_properties(self.device.adapter.raw, format) };
        found.optimal_tiling_features.contains(Can::SAMPLED_IMAGE_FILTER_LINEAR | Can::BLIT_SRC | Can::BLIT_DST)
    }
}

impl Commands {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Self::on(&gpu.device)
    }
}

impl Buffer {
    pub fn new(gpu: &Gpu, name: &str, size: usize, memory: Memory) -> Result<Self> {
        Self::on(&gpu.device, name, size, memory)
    }

    /// The device buffer in `slot`, made anew, and so emptied, unless it has `size` bytes or more.
    pub fn at_least<'a>(slot: &'a mut Option<Self>, gpu: &Gpu, name: &str, size: usize) -> Result<&'a Self> {
        if slot.as_ref().is_none_or(|buffer| buffer.size() < size) {
            // Room to grow, so that a scene that gains an object a frame does not allocate every frame.
            let size = if slot.is_some() { size + size / 2 } else { size };
            *slot = Some(Self::new(gpu, name, size, Memory::Device)?);
        }
        Ok(slot.as_ref().expect("just filled"))
    }
}

impl Image {
    pub fn new(gpu: &Gpu, name: &str, desc: ImageDesc) -> Result<Self> {
        let back = |needs, user| Backing::new(&gpu.device, name, needs, MemoryLocation::GpuOnly, user);
        let image = Self::backed_by(&gpu.device, name, desc, back)?;
        gpu.upload(|commands| {
            commands.change_layout(image.raw, desc.whole(), vk::ImageLayout::UNDEFINED, vk::ImageLayout::GENERAL);
            Ok(())
        })?;
        Ok(image)
    }

    /// A texture in the undefined layout, for the copier to fill.
    pub(super) fn streamed(gpu: &Gpu, desc: ImageDesc) -> Result<Self> {
        assert_eq!(desc.usage, ImageUsage::Texture);
        let back = |needs, user| Backing::new(&gpu.device, "texture", needs, MemoryLocation::GpuOnly, user);
        Self::backed_by(&gpu.device, "texture", desc, back)
    }

    /// The image in `slot`, made anew unless it fits `desc`, and whether it is new.
    pub fn matching<'a>(
        slot: &'a mut Option<Self>,
        gpu: &Gpu,
        name: &str,
        desc: ImageDesc,
    ) -> Result<(&'a Self, bool)> {
        let is_new = slot.as_ref().is_none_or(|image| *image.desc() != desc);
        if is_new {
            *slot = None;
            *slot = Some(Self::new(gpu, name, desc)?);
        }
        Ok((slot.as_ref().expect("just filled"), is_new))
    }
}
