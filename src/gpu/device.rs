//! The logical device, with its memory and the objects that wait to be destroyed.

use std::ffi::CString;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use ash::{ext, vk};
use gpu_allocator::vulkan::{AllocationScheme, Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationError, AllocationSizes, MemoryLocation};
use parking_lot::Mutex;

use super::adapter::Adapter;
use super::bindless::Bindless;
use super::garbage::{Effort, Garbage};
use super::instance::Instance;
use super::memory::{Heap, Held};
use super::pipelines::Pipelines;
use super::{Doing, process_lock};
use crate::error::{Result, Status, ensure, error};
use crate::log::log;

/// Small, so that an engine with little in it takes little memory.
const BLOCK_BYTES: u64 = 12 << 20;

type Destroy = Box<dyn FnOnce(&Device) + Send>;

pub(crate) struct GpuOptions<'a> {
    pub device: Option<&'a str>,
    pub validation: bool,
    pub ray_tracing: bool,
    pub anisotropy: u32,
    pub cache_folder: Option<&'a Path>,
}

/// Every Vulkan object holds this, and so keeps it alive.
pub(super) struct Device {
    pub raw: ash::Device,
    pub adapter: Adapter,
    pub bindless: Bindless,
    pub pipelines: Pipelines,
    /// Counts submissions.
    pub timeline: vk::Semaphore,
    /// The queue, and the timeline value of its last submission.
    pub queue: Mutex<(vk::Queue, u64)>,
    pub transfer_queue: Option<Mutex<vk::Queue>>,
    /// Counts the submissions of copies from the host.
    pub copy_timeline: vk::Semaphore,
    pub debug: Option<ext::debug_utils::Device>,
    /// Counts recordings, so that the uses of a resource in different ones are told apart.
    pub recordings: AtomicU64,
    lost: AtomicBool,
    heap: Mutex<Option<Heap>>,
    pub garbage: Garbage<Destroy>,
    pub instance: Instance,
}

/// Some drivers offer ray tracing, and then fail to create a device that has it.
fn with_ray_tracing_if_possible<T>(wanted: bool, mut create: impl FnMut(bool) -> Result<T>) -> Result<T> {
    match create(wanted) {
        Err(error) if wanted && error.status() != Status::OutOfMemory => {
            log!(Warning, "{error}. Trying again without ray tracing");
            create(false)
        }
        other => other,
    }
}

impl Device {
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let instance = Instance::new(options.validation)?;
        let mut adapter = Adapter::choose(&instance, options.device)?;
        adapter.capabilities.ray_tracing &= options.ray_tracing;
        let raw = with_ray_tracing_if_possible(adapter.capabilities.ray_tracing, |ray_tracing| {
            adapter.capabilities.ray_tracing = ray_tracing;
            let _alone = process_lock::exclusive();
            adapter.create_device(&instance)
        })?;
        // Null handles are valid to destroy, so from here on `drop` cleans up after any failure.
        let mut device = Self {
            // SAFETY: the device was made with this queue.
            queue: Mutex::new((unsafe { raw.get_device_queue(adapter.queue_family, 0) }, 0)),
            // SAFETY: and with this one.
            transfer_queue: adapter
                .transfer_family
                .map(|family| Mutex::new(unsafe { raw.get_device_queue(family, 0) })),
            copy_timeline: vk::Semaphore::null(),
            debug: instance.has(ext::debug_utils::NAME).then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            bindless: Bindless::default(),
            pipelines: Pipelines::default(),
            timeline: vk::Semaphore::null(),
            recordings: AtomicU64::new(1),
            lost: AtomicBool::new(false),
            heap: Mutex::new(None),
            garbage: Garbage::new(),
            raw,
            adapter,
            instance,
        };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: device.instance.raw.clone(),
            device: device.raw.clone(),
            physical_device: device.adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: true,
            allocation_sizes: AllocationSizes::new(BLOCK_BYTES, BLOCK_BYTES),
        });
        *device.heap.get_mut() =
            Some(Heap::new(allocator.map_err(|cause| error!(System, "cannot manage GPU memory: {cause}"))?));

        device.timeline = device.create_timeline()?;
        device.copy_timeline = device.create_timeline()?;
        let anisotropy = (options.anisotropy as f32).min(device.adapter.capabilities.max_anisotropy);
        device.bindless.create(&device.raw, anisotropy)?;
        device.pipelines.create(&device.raw, &device.bindless, &device.adapter.properties, options.cache_folder)?;
        Ok(device)
    }

    fn create_timeline(&self) -> Result<vk::Semaphore> {
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        // SAFETY: the device has timeline semaphores.
        unsafe { self.raw.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None) }
            .doing("creating a timeline")
    }

    /// The sharing mode and queue families of a resource, which is either filled by the copier or not.
    pub fn sharing(&self, is_streamed: bool) -> (vk::SharingMode, Vec<u32>) {
        match self.transfer_queue.as_ref().filter(|_| is_streamed) {
            Some(_) => (vk::SharingMode::CONCURRENT, self.adapter.families()),
            None => (vk::SharingMode::EXCLUSIVE, Vec::new()),
        }
    }

    pub fn set_name(&self, handle: impl vk::Handle, name: &str) {
        if let (Some(debug), Ok(name)) = (&self.debug, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
            // SAFETY: the handle was just made, so no other thread has it. A name that is lost does no harm.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
    }

    /// Vulkan guarantees only 1 GiB for one buffer or one allocation.
    pub fn check_size(&self, name: &str, bytes: u64) -> Result<()> {
        let limit = self.adapter.capabilities.max_object_bytes;
        ensure!(bytes <= limit, Limit, "{name} would take {bytes} bytes, over this device's limit of {limit}");
        Ok(())
    }

    /// [`Heap::allocate`], with errors that name what it is for.
    pub fn allocate(
        &self,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        user: AllocationScheme,
    ) -> Result<Held> {
        self.check_size(name, requirements.size)?;
        let held =
            self.heap.lock().as_mut().expect("made with the device").allocate(name, requirements, location, user);
        held.map_err(|cause| match cause {
            // The allocator has no variant for it.
            AllocationError::Internal(text) if text.contains("ERROR_OUT_OF_HOST_MEMORY") => {
                error!(OutOfMemory, "the driver has no memory left for {name} ({} bytes)", requirements.size)
            }
            AllocationError::OutOfMemory
            | AllocationError::NoCompatibleMemoryTypeFound
            | AllocationError::FailedToMap(_) => {
                error!(OutOfMemory, "no GPU memory is left for {name} ({} bytes)", requirements.size)
            }
            cause => error!(System, "cannot allocate {name}: {cause}"),
        })
    }

    pub fn free(&self, held: Held) {
        if let Some(Err(cause)) = self.heap.lock().as_mut().map(|heap| heap.free(held)) {
            log!(Error, "cannot free GPU memory: {cause}");
        }
    }

    pub fn memory_bytes(&self) -> u64 {
        self.heap.lock().as_ref().map_or(0, Heap::bytes)
    }

    /// The size of the device's largest heap, how much of it this process may use, and how much it does.
    pub fn heap_bytes(&self) -> [u64; 3] {
        let (mut reported, is_reported) =
            (vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default(), self.adapter.capabilities.memory_budget);
        let chain = vk::PhysicalDeviceMemoryProperties2::default();
        let mut chain = if is_reported { chain.push_next(&mut reported) } else { chain };
        // SAFETY: the device knows every struct in the chain.
        unsafe { self.instance.raw.get_physical_device_memory_properties2(self.adapter.raw, &mut chain) };
        let memory = chain.memory_properties;
        let heaps = memory.memory_heaps_as_slice().iter().enumerate();
        let own = heaps.max_by_key(|(_, heap)| (heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL), heap.size));
        let (index, size) = own.map(|(index, heap)| (index, heap.size)).unwrap_or_default();
        if is_reported {
            [size, reported.heap_budget[index], reported.heap_usage[index]]
        } else {
            [size, size, self.memory_bytes()]
        }
    }

    /// Runs `destroy` once the GPU has finished all that has been recorded so far.
    pub fn retire(&self, destroy: impl FnOnce(&Device) + Send + 'static) {
        self.garbage.add(Box::new(destroy));
    }

    pub fn collect_garbage(&self, effort: Effort) -> Result<()> {
        self.garbage.collect(self.completed()?, effort, |destroy| destroy(self));
        Ok(())
    }

    /// Passes a result on, and remembers a lost device so that nothing waits for it again.
    pub fn watch<T>(&self, result: Result<T>) -> Result<T> {
        result.inspect_err(|error| {
            self.lost.fetch_or(error.status() == Status::DeviceLost, Ordering::Relaxed);
        })
    }

    pub fn check_not_lost(&self) -> Result<()> {
        ensure!(!self.lost.load(Ordering::Relaxed), DeviceLost, "the device is lost: make a new engine");
        Ok(())
    }

    /// Gives the device up after commands were lost, since what it holds is no longer known.
    pub fn abandon(&self) {
        self.lost.store(true, Ordering::Relaxed);
    }

    pub fn completed(&self) -> Result<u64> {
        self.check_not_lost()?;
        // SAFETY: the semaphore is a timeline of this device.
        self.watch(unsafe { self.raw.get_semaphore_counter_value(self.timeline) }.doing("reading the timeline"))
    }

    pub fn wait(&self, value: u64) -> Result<()> {
        self.wait_on(self.timeline, value)
    }

    pub fn wait_on(&self, timeline: vk::Semaphore, value: u64) -> Result<()> {
        self.check_not_lost()?;
        let (semaphores, values) = ([timeline], [value]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        // SAFETY: `value` has been submitted, so the wait ends.
        self.watch(unsafe { self.raw.wait_semaphores(&info, u64::MAX) }.doing("waiting for the GPU"))
    }

    /// Waits for the queue, presentation included.
    pub fn wait_idle(&self) -> Result<()> {
        let queue = self.queue.lock();
        // SAFETY: the lock gives this thread the queue.
        self.watch(unsafe { self.raw.queue_wait_idle(queue.0) }.doing("waiting for the GPU"))
    }

    fn wait_for_copies(&self) -> Result<()> {
        let Some(queue) = &self.transfer_queue else { return Ok(()) };
        // SAFETY: the lock gives this thread the queue.
        self.watch(unsafe { self.raw.queue_wait_idle(*queue.lock()) }.doing("waiting for the GPU"))
    }

    /// Waits before something is destroyed, where nobody can be told of a failure. A lost device counts as idle.
    pub fn settle(&self) {
        for _attempt in 0..100 {
            if !self.wait_for_copies().and(self.wait_idle()).is_err_and(|error| error.status() == Status::OutOfMemory) {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.settle();
        let _alone = process_lock::exclusive();
        self.garbage.date(self.garbage.fresh(), 0);
        self.garbage.collect(u64::MAX, Effort::ALL, |destroy| destroy(self));
        *self.heap.get_mut() = None;
        // SAFETY: the GPU is idle, and every object that held the device has been destroyed.
        unsafe {
            self.pipelines.destroy(&self.raw);
            self.bindless.destroy(&self.raw);
            self.raw.destroy_semaphore(self.timeline, None);
            self.raw.destroy_semaphore(self.copy_timeline, None);
            self.raw.destroy_device(None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_that_fails_with_ray_tracing_is_made_without() {
        let picky = |ray_tracing| if ray_tracing { Err(error!(System, "no room for rays")) } else { Ok("plain") };
        assert_eq!(with_ray_tracing_if_possible(true, picky).unwrap(), "plain");
        let mut messages = std::iter::from_fn(crate::log::poll);
        assert!(messages.any(|message| message.text == "no room for rays. Trying again without ray tracing"));
        assert!(with_ray_tracing_if_possible(true, Ok).unwrap());
        assert!(with_ray_tracing_if_possible::<()>(true, |_| Err(error!(System, "no device"))).is_err());
    }
}
