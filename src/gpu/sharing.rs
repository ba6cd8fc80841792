//! An image that another API or device imports, with the semaphores that hand it back and forth.

use std::sync::Arc;

use ash::{khr, vk};
use glam::UVec2;

use super::adapter::{MEMORY_HANDLE, SEMAPHORE_HANDLE};
use super::device::Device;
use super::submit::Handover;
use super::transfer::corners;
use super::{Commands, Doing, Gpu, Image, ImageDesc, ImageUsage};
use crate::error::{Result, ensure, error};

/// What an importer must know. The handles are file descriptors, or on Windows NT handles.
pub(crate) struct Exported {
    pub memory: i64,
    pub memory_bytes: u64,
    pub memory_type: u32,
    /// The one that a copy signals, and the one that the next waits for.
    pub semaphores: Option<[i64; 2]>,
    pub device_uuid: [u8; 16],
    pub driver_uuid: [u8; 16],
}

pub(crate) struct ExportedImage {
    device: Arc<Device>,
    desc: ImageDesc,
    raw: vk::Image,
    memory: vk::DeviceMemory,
    /// Null where the device exports none.
    ready: vk::Semaphore,
    released: vk::Semaphore,
    is_lent: bool,
    commands: Commands,
}

impl ExportedImage {
    pub fn new(gpu: &Gpu, size: UVec2, format: vk::Format) -> Result<(Self, Exported)> {
        let (device, capabilities) = (&gpu.device, gpu.capabilities());
        ensure!(capabilities.exports_memory, Unsupported, "{} cannot share its images", capabilities.name);
        let fits = size.min_element() > 0 && size.max_element() <= capabilities.max_image_size;
        ensure!(fits, InvalidState, "an image of {}x{} cannot be shared", size.x, size.y);
        let mut image = Self {
            device: device.clone(),
            desc: ImageDesc::new(size, format, ImageUsage::Attachment),
            raw: vk::Image::null(),
            memory: vk::DeviceMemory::null(),
            ready: vk::Semaphore::null(),
            released: vk::Semaphore::null(),
            is_lent: false,
            commands: Commands::new(gpu)?,
        };
        let (memory_bytes, memory_type) = image.allocate()?;
        if capabilities.exports_semaphores {
            image.ready = image.create_semaphore()?;
            image.released = image.create_semaphore()?;
        }
        let exported = Exported {
            semaphores: match capabilities.exports_semaphores {
                true => Some([image.export_semaphore(image.ready)?, image.export_semaphore(image.released)?]),
                false => None,
            },
            memory: image.export_memory()?,
            memory_bytes,
            memory_type,
            device_uuid: device.adapter.device_uuid,
            driver_uuid: device.adapter.driver_uuid,
        };
        Ok((image, exported))
    }

    pub fn usage(&self) -> u32 {
        self.desc.usage_flags().as_raw()
    }

    /// Returns the memory's size and type.
    fn allocate(&mut self) -> Result<(u64, u32)> {
        let (device, size) = (&self.device, self.desc.size);
        let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(MEMORY_HANDLE);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(self.desc.format)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(self.desc.usage_flags())
            .push_next(&mut external);
        // SAFETY: the device exports such images, and the memory is made to this one's needs.
        unsafe {
            self.raw = device.raw.create_image(&info, None).doing("creating an image to share")?;
            let needs = device.raw.get_image_memory_requirements(self.raw);
            let kinds = device.instance.raw.get_physical_device_memory_properties(device.adapter.raw);
            let is_local = |kind: u32| {
                kinds.memory_types[kind as usize].property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
            };
            let kind =
                (0..kinds.memory_type_count).find(|kind| needs.memory_type_bits >> kind & 1 != 0 && is_local(*kind));
            let kind = kind.ok_or_else(|| error!(Unsupported, "no memory can hold an image to share"))?;
            let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(MEMORY_HANDLE);
            let mut dedicated = vk::MemoryDedicatedAllocateInfo::default().image(self.raw);
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
            let info = info.push_next(&mut export).push_next(&mut dedicated);
            self.memory = device.raw.allocate_memory(&info, None).doing("allocating an image to share")?;
            device.raw.bind_image_memory(self.raw, self.memory, 0).doing("binding an image")?;
            Ok((needs.size, kind))
        }
    }

    fn create_semaphore(&self) -> Result<vk::Semaphore> {
        let mut export = vk::ExportSemaphoreCreateInfo::default().handle_types(SEMAPHORE_HANDLE);
        // SAFETY: the device exports such semaphores.
        unsafe { self.device.raw.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut export), None) }
            .doing("creating a semaphore")
    }

    fn export_memory(&self) -> Result<i64> {
        let (instance, device) = (&self.device.instance.raw, &self.device.raw);
        // SAFETY: the memory was made for this kind of handle, and is exported once.
        let handle = unsafe {
            if cfg!(windows) {
                let info = vk::MemoryGetWin32HandleInfoKHR::default().memory(self.memory).handle_type(MEMORY_HANDLE);
                khr::external_memory_win32::Device::new(instance, device)
                    .get_memory_win32_handle(&info)
                    .map(|it| it as i64)
            } else {
                let info = vk::MemoryGetFdInfoKHR::default().memory(self.memory).handle_type(MEMORY_HANDLE);
                khr::external_memory_fd::Device::new(instance, device).get_memory_fd(&info).map(i64::from)
            }
        };
        handle.doing("exporting memory")
    }

    fn export_semaphore(&self, semaphore: vk::Semaphore) -> Result<i64> {
        let (instance, device) = (&self.device.instance.raw, &self.device.raw);
        // SAFETY: the semaphore was made for this kind of handle, and is exported once.
        let handle = unsafe {
            if cfg!(windows) {
                let info = vk::SemaphoreGetWin32HandleInfoKHR::default().semaphore(semaphore);
                let functions = khr::external_semaphore_win32::Device::new(instance, device);
                functions.get_semaphore_win32_handle(&info.handle_type(SEMAPHORE_HANDLE)).map(|it| it as i64)
            } else {
                let info = vk::SemaphoreGetFdInfoKHR::default().semaphore(semaphore).handle_type(SEMAPHORE_HANDLE);
                khr::external_semaphore_fd::Device::new(instance, device).get_semaphore_fd(&info).map(i64::from)
            }
        };
        handle.doing("exporting a semaphore")
    }

    /// Copies a picture in, stretched if need be, and hands the image over in the general layout.
    pub fn fill(&mut self, gpu: &Gpu, picture: &Image) -> Result<()> {
        let wait = if self.is_lent { self.released } else { vk::Semaphore::null() };
        let (device, image, desc) = (&self.device, self.raw, self.desc);
        gpu.submit_with(&mut self.commands, Some(Handover { wait, signal: self.ready }), |commands| {
            use vk::ImageLayout as Layout;
            // What the importer leaves is not wanted, so the image need not be taken back from it.
            commands.change_layout(image, desc.whole(), Layout::UNDEFINED, Layout::GENERAL);
            let region = vk::ImageBlit::default().src_subresource(desc.level(0)).src_offsets(corners(picture.size()));
            let region = [region.dst_subresource(desc.level(0)).dst_offsets(corners(desc.size))];
            let release = [vk::ImageMemoryBarrier2::default()
                .src_stage_mask(vk::PipelineStageFlags2::BLIT)
                .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
                .old_layout(Layout::GENERAL)
                .new_layout(Layout::GENERAL)
                .src_queue_family_index(device.adapter.queue_family)
                .dst_queue_family_index(vk::QUEUE_FAMILY_EXTERNAL)
                .image(image)
                .subresource_range(desc.whole())];
            // SAFETY: the regions are both whole images, and the barrier that opens a recording covers the picture.
            unsafe {
                let (layout, filter) = (Layout::GENERAL, vk::Filter::LINEAR);
                device.raw.cmd_blit_image(commands.raw, picture.raw, layout, image, layout, &region, filter);
                device.raw.cmd_pipeline_barrier2(
                    commands.raw,
                    &vk::DependencyInfo::default().image_memory_barriers(&release),
                );
            }
            Ok(())
        })?;
        self.is_lent = true;
        if gpu.capabilities().exports_semaphores { Ok(()) } else { self.commands.wait() }
    }
}

impl Drop for ExportedImage {
    fn drop(&mut self) {
        let (image, memory, semaphores) = (self.raw, self.memory, [self.ready, self.released]);
        // SAFETY: retired objects are destroyed once the GPU is done with them. An importer has references of its own.
        self.device.retire(move |device| unsafe {
            semaphores.into_iter().for_each(|semaphore| device.raw.destroy_semaphore(semaphore, None));
            device.raw.destroy_image(image, None);
            device.raw.free_memory(memory, None);
        });
    }
}
