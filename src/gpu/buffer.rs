//! Buffers.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::AllocationScheme;

use super::backing::Backing;
use super::device::Device;
use super::{Address, Doing};
use crate::error::Result;

/// Enough for any use, acceleration structures and their scratch space included.
pub(super) const ALIGNMENT: u64 = 256;

/// Where a buffer lives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Memory {
    Device,
    /// On the device, and filled by `Gpu::stream_to_buffer`.
    Streamed,
    /// Written by the host.
    Upload,
    /// In the host's own memory, where it can also read.
    Download,
}

/// A buffer that is fit for any use. Its contents start undefined.
pub(crate) struct Buffer {
    pub(super) raw: vk::Buffer,
    pub(super) backing: Arc<Backing>,
    address: Address,
    size: usize,
    device: Arc<Device>,
}

impl Buffer {
    pub(super) fn on(device: &Arc<Device>, name: &str, size: usize, memory: Memory) -> Result<Self> {
        let location = match memory {
            Memory::Device | Memory::Streamed => MemoryLocation::GpuOnly,
            Memory::Upload => MemoryLocation::CpuToGpu,
            Memory::Download => MemoryLocation::GpuToCpu,
        };
        Self::backed_by(device, name, size, memory, |needs, user| Backing::new(device, name, needs, location, user))
    }

    /// `back` must return memory that meets the needs that it is told.
    pub(super) fn backed_by(
        device: &Arc<Device>,
        name: &str,
        size: usize,
        memory: Memory,
        back: impl FnOnce(vk::MemoryRequirements, AllocationScheme) -> Result<Arc<Backing>>,
    ) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let mut usage = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::INDIRECT_BUFFER | Usage::INDEX_BUFFER;
        usage |= Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::SHADER_DEVICE_ADDRESS;
        if device.adapter.capabilities.ray_tracing {
            usage |=
                Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR;
            usage |= Usage::SHADER_BINDING_TABLE_KHR;
        }
        let size = size.max(4).next_multiple_of(4);
        device.check_size(name, size as u64)?;
        // SAFETY: the size is not 0, the memory that is bound meets the buffer's requirements, and nothing has used
        // a buffer that gets none.
        unsafe {
            let (sharing, families) = device.sharing(memory == Memory::Streamed);
            let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
            let info = info.sharing_mode(sharing).queue_family_indices(&families);
            let raw =
                device.raw.create_buffer(&info, None).doing("creating a buffer").map_err(|error| error.within(name))?;
            let needs = device.raw.get_buffer_memory_requirements(raw);
            let backing = back(needs.alignment(needs.alignment.max(ALIGNMENT)), AllocationScheme::DedicatedBuffer(raw))
                .inspect_err(|_| device.raw.destroy_buffer(raw, None))?;
            let mut buffer = Self { raw, backing, address: Address::default(), size, device: device.clone() };
            let (memory, offset) = buffer.backing.held.place();
            device.raw.bind_buffer_memory(raw, memory, offset).doing("binding a buffer")?;
            buffer.address =
                Address::new(device.raw.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(raw)));
            device.set_name(raw, name);
            Ok(buffer)
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The address, without declaring a use: for buffers that only uploads write, and for pointers that
    /// are stored in a buffer and declared by the passes that follow them.
    pub fn address(&self) -> Address {
        self.address
    }

    /// The contents of a download buffer, once the commands that wrote it have finished.
    pub fn contents<T: Pod>(&self) -> &[T] {
        let bytes = self.backing.held.bytes().expect("the buffer is host-visible");
        bytemuck::cast_slice(&bytes[..self.size - self.size % size_of::<T>()])
    }

    /// The bytes of an upload buffer that no commands in flight use.
    pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
        let backing = Arc::get_mut(&mut self.backing).expect("only device memory is shared");
        &mut backing.held.bytes_mut().expect("the buffer is host-visible")[..self.size]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let raw = self.raw;
        // SAFETY: retired objects are destroyed once the GPU is done with them.
        self.device.retire(move |device| unsafe { device.raw.destroy_buffer(raw, None) });
    }
}
