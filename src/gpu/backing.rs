//! The memory behind buffers and images.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationScheme};

use super::device::Device;
use super::memory::Held;
use crate::error::Result;

/// The passes that last read and wrote a resource.
#[derive(Default)]
pub(super) struct LastUse {
    pub read: AtomicU64,
    pub written: AtomicU64,
}

/// Uses are tracked here, so resources that share their memory get barriers between them.
pub(super) struct Backing {
    pub held: Held,
    pub last_use: LastUse,
    device: Arc<Device>,
}

impl Backing {
    /// `user` is as for [`Heap::allocate`](super::memory::Heap::allocate).
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        needs: vk::MemoryRequirements,
        location: MemoryLocation,
        user: AllocationScheme,
    ) -> Result<Arc<Self>> {
        let held = device.allocate(name, needs, location, user)?;
        Ok(Arc::new(Self { held, last_use: LastUse::default(), device: device.clone() }))
    }
}

impl Drop for Backing {
    fn drop(&mut self) {
        let held = std::mem::replace(&mut self.held, Held::Own(Allocation::default()));
        self.device.retire(move |device| device.free(held));
    }
}
