//! Memory that several buffers and images are bound to, and take turns in.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::AllocationScheme;

use super::backing::Backing;
use super::{Buffer, Gpu, Image, ImageDesc, Memory};
use crate::error::{Result, Status, error};

/// The first resource decides its size and its kind of memory. Uses are tracked on the memory, so the rule that orders
/// the uses of one resource orders the turns too.
#[derive(Default)]
pub(crate) struct Slab(Option<(Arc<Backing>, vk::MemoryRequirements)>);

impl Slab {
    /// None if the memory will not do for it.
    pub fn buffer(&mut self, gpu: &Gpu, name: &str, size: usize) -> Result<Option<Buffer>> {
        unless_refused(Buffer::backed_by(&gpu.device, name, size, Memory::Device, |needs, _| {
            self.meeting(gpu, name, needs)
        }))
    }

    /// The same for an image, which must [take over](super::Commands::take_over) before it is used.
    pub fn image(&mut self, gpu: &Gpu, name: &str, desc: ImageDesc) -> Result<Option<Image>> {
        unless_refused(Image::backed_by(&gpu.device, name, desc, |needs, _| self.meeting(gpu, name, needs)))
    }

    fn meeting(&mut self, gpu: &Gpu, name: &str, needs: vk::MemoryRequirements) -> Result<Arc<Backing>> {
        if let Some((backing, made)) = &self.0 {
            // It lies in one of the kinds of memory that the first could take, so all of those must do.
            let fits = needs.size <= made.size
                && needs.alignment <= made.alignment
                && made.memory_type_bits & !needs.memory_type_bits == 0;
            return if fits { Ok(backing.clone()) } else { Err(error!(InvalidState, "it does not fit")) };
        }
        // Whole pages of this size may hold buffers or images, whatever lies beside them.
        let alignment = needs
            .alignment
            .max(gpu.device.adapter.properties.limits.buffer_image_granularity)
            .max(super::buffer::ALIGNMENT);
        let made = vk::MemoryRequirements { size: needs.size.next_multiple_of(alignment), alignment, ..needs };
        let backing =
            Backing::new(&gpu.device, name, made, MemoryLocation::GpuOnly, AllocationScheme::GpuAllocatorManaged)?;
        Ok(self.0.insert((backing, made)).0.clone())
    }
}

fn unless_refused<T>(made: Result<T>) -> Result<Option<T>> {
    match made {
        Err(error) if error.status() == Status::InvalidState => Ok(None),
        other => other.map(Some),
    }
}
