//! Buffers and images that only one stage of a frame needs, and that therefore share memory with other stages'.

use std::sync::{Arc, Weak};

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::AllocationScheme;

use super::backing::Backing;
use super::{Buffer, Commands, Gpu, Image, ImageDesc, Memory};
use crate::error::Result;

/// Memory that lives as long as a resource is bound to it, and what it was made to meet.
#[derive(Default)]
struct Slab {
    backing: Weak<Backing>,
    needs: vk::MemoryRequirements,
    /// Some devices keep depth images apart from all else. Such a resource has memory of its own, listed here.
    apart: Vec<Weak<Backing>>,
}

/// Every stage's first resource lies in the first slab, its second in the second, and so on. A stage asks for its
/// largest first, and for all of them in every frame. Their contents are undefined each time.
#[derive(Default)]
pub(crate) struct Transients {
    slabs: Vec<Slab>,
    taken: usize,
}

impl Slab {
    fn holds(&self, backing: &Arc<Backing>) -> bool {
        self.apart.iter().chain([&self.backing]).any(|held| held.as_ptr() == Arc::as_ptr(backing))
    }

    /// Its memory, or more of it if that will not do. Other stages then move over in their next turn.
    fn meeting(&mut self, gpu: &Gpu, name: &str, needs: vk::MemoryRequirements) -> Result<Arc<Backing>> {
        let (device, current) = (&gpu.device, self.backing.upgrade());
        let old = if current.is_some() { self.needs } else { needs };
        // Whole pages of this size may hold buffers or images, whatever lies beside them.
        let alignment =
            needs.alignment.max(old.alignment).max(device.adapter.properties.limits.buffer_image_granularity);
        let both = vk::MemoryRequirements {
            size: needs.size.max(old.size).next_multiple_of(alignment),
            alignment,
            memory_type_bits: needs.memory_type_bits & old.memory_type_bits,
        };
        let key = |needs: vk::MemoryRequirements| (needs.size, needs.alignment, needs.memory_type_bits);
        match current {
            Some(current) if key(both) == key(old) => Ok(current),
            _ => {
                let is_shared = both.memory_type_bits != 0;
                let needs = vk::MemoryRequirements { alignment, size: needs.size.next_multiple_of(alignment), ..needs };
                let needs = if is_shared { both } else { needs };
                let backing =
                    Backing::new(device, name, needs, MemoryLocation::GpuOnly, AllocationScheme::GpuAllocatorManaged)?;
                if is_shared {
                    (self.backing, self.needs) = (Arc::downgrade(&backing), both);
                } else {
                    self.apart.retain(|held| held.strong_count() > 0);
                    self.apart.push(Arc::downgrade(&backing));
                }
                Ok(backing)
            }
        }
    }
}

impl Transients {
    /// Gives all that was asked for so far over to the next stage.
    pub fn next_stage(&mut self) {
        self.taken = 0;
    }

    fn take(&mut self) -> &mut Slab {
        self.taken += 1;
        self.slabs.resize_with(self.slabs.len().max(self.taken), Slab::default);
        &mut self.slabs[self.taken - 1]
    }

    /// The buffer in `slot`, made anew unless it has this size and lies where it should.
    pub fn buffer<'a>(
        &mut self,
        slot: &'a mut Option<Buffer>,
        gpu: &Gpu,
        name: &str,
        size: usize,
    ) -> Result<&'a Buffer> {
        let slab = self.take();
        let buffer = match slot.take().filter(|buffer| buffer.size() == size && slab.holds(&buffer.backing)) {
            Some(buffer) => buffer,
            None => {
                Buffer::backed_by(&gpu.device, name, size, Memory::Device, |needs, _| slab.meeting(gpu, name, needs))?
            }
        };
        Ok(slot.insert(buffer))
    }

    /// The same for an image.
    pub fn image<'a>(
        &mut self,
        slot: &'a mut Option<Image>,
        gpu: &Gpu,
        commands: &mut Commands,
        name: &str,
        desc: ImageDesc,
    ) -> Result<&'a Image> {
        let slab = self.take();
        let image = match slot.take().filter(|image| *image.desc() == desc && slab.holds(&image.backing)) {
            Some(image) => image,
            None => Image::backed_by(gpu, name, desc, |needs, _| slab.meeting(gpu, name, needs))?,
        };
        // Leaving the undefined layout may write the memory, so it waits for the last stage that used it.
        commands.declare_write(&image.backing.last_use);
        commands.begin_pass();
        commands.change_layout(image.raw, desc.whole(), vk::ImageLayout::UNDEFINED, vk::ImageLayout::GENERAL);
        Ok(slot.insert(image))
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::gpu::{Format, GpuOptions, ImageUsage};

    #[test]
    fn stages_share_memory_and_a_stage_does_not_with_itself() {
        let options =
            GpuOptions { device: None, validation: true, ray_tracing: false, anisotropy: 1, cache_folder: None };
        let gpu = Gpu::new(&options).unwrap();
        let (mut commands, mut transients) = (Commands::new(&gpu).unwrap(), Transients::default());
        let (mut first, mut second, mut image) = (None, None, None);
        let desc = ImageDesc::new(UVec2::splat(256), Format::R32_UINT, ImageUsage::Storage);
        // The image outgrows the first buffer's memory, so the buffer moves once.
        let addresses = [(); 3].map(|()| {
            let frame = |commands: &mut Commands| {
                transients.next_stage();
                commands.fill(transients.buffer(&mut first, &gpu, "first", 1024)?, 1);
                commands.fill(transients.buffer(&mut second, &gpu, "second", 1024)?, 2);
                transients.next_stage();
                let image = transients.image(&mut image, &gpu, commands, "image", desc)?;
                commands.clear(image, [0.0; 4]);
                Ok(first.as_ref().unwrap().address())
            };
            gpu.submit(&mut commands, frame).unwrap()
        });
        gpu.wait_idle().unwrap();
        assert!(addresses[0] != addresses[1] && addresses[1] == addresses[2]);
        let [first, second] = [first, second].map(|buffer| buffer.unwrap().backing.clone());
        assert!(Arc::ptr_eq(&first, &image.unwrap().backing) && !Arc::ptr_eq(&first, &second));
        assert_eq!(gpu.validation_errors(), 0);
    }
}
