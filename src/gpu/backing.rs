//! The memory behind buffers and images.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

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
    /// `linear` is true for buffers.
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        needs: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Arc<Self>> {
        let allocation = device.allocate(name, needs, location, linear)?;
        Ok(Arc::new(Self { allocation, last_use: LastUse::default(), device: device.clone() }))
    }
}

impl Drop for Backing {
    fn drop(&mut self) {
        let allocation = std::mem::take(&mut self.allocation);
        self.device.retire(move |device| device.free(allocation));
    }
}
