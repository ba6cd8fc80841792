//! The memory behind buffers and images.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationScheme};

use super::commands::LastUse;
use super::device::Device;
use crate::error::Result;

/// Uses are tracked here, so resources that share their memory get barriers between them.
pub(super) struct Backing {
    pub allocation: Allocation,
    pub last_use: LastUse,
    device: Arc<Device>,
}

impl Backing {
    /// `user` is as for [`Device::allocate`].
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        needs: vk::MemoryRequirements,
        location: MemoryLocation,
        user: AllocationScheme,
    ) -> Result<Arc<Self>> {
        let allocation = device.allocate(name, needs, location, user)?;
        Ok(Arc::new(Self { allocation, last_use: LastUse::default(), device: device.clone() }))
    }
}

impl Drop for Backing {
    fn drop(&mut self) {
        let allocation = std::mem::take(&mut self.allocation);
        self.device.retire(move |device| device.free(allocation));
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use crate::gpu::{Buffer, Format, Gpu, GpuOptions, Image, ImageDesc, ImageUsage, Memory};

    #[test]
    fn only_large_resources_have_memory_dedicated_to_them() {
        let options =
            GpuOptions { device: None, validation: true, ray_tracing: false, anisotropy: 1, cache_folder: None };
        let gpu = Gpu::new(&options).unwrap();
        for (side, is_large) in [(1024, false), (2048, true)] {
            let desc = ImageDesc::new(UVec2::splat(side), Format::R8G8B8A8_UNORM, ImageUsage::Texture);
            let image = Image::new(&gpu, "image", desc).unwrap();
            let buffer = Buffer::new(&gpu, "buffer", (side * side * 4) as usize, Memory::Device).unwrap();
            assert_eq!([&image.backing, &buffer.backing].map(|it| it.allocation.is_dedicated()), [is_large; 2]);
        }
        gpu.wait_idle().unwrap();
        assert_eq!(gpu.validation_errors(), 0);
    }
}
