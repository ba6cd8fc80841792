//! Recording and submitting: frames, and the uploads that run before them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use parking_lot::Mutex;

use super::adapter::Capabilities;
use super::budget::Budget;
use super::compiling::{Compilers, PipelineList};
use super::copier::Copier;
use super::device::{Device, GpuOptions};
use super::garbage::Effort;
use super::{Commands, Doing, process_lock};
use crate::error::{Result, Status};

/// Unless another thread's frames take them along, uploads are sent on once this much waits.
const FLUSH_BYTES: usize = 8 << 20;
/// Or once so many objects wait to be freed, in a program that draws no frames meanwhile.
const FLUSH_OBJECTS: usize = 1024;

#[derive(Default)]
struct Uploads {
    open: Option<Commands>,
    bytes: usize,
    /// Oldest first.
    submitted: VecDeque<Commands>,
}

/// A device and its queues. Any thread may use it.
pub(crate) struct Gpu {
    /// First, so that its threads have let go of the device before the rest is dropped.
    compilers: Compilers,
    pub(super) device: Arc<Device>,
    /// Held from the start of a recording until it is submitted. What is dropped meanwhile is then sure
    /// to outlive the commands that use it.
    recording: Mutex<()>,
    uploads: Mutex<Uploads>,
    pub(super) copier: Copier,
    pub(super) budget: Budget,
    anisotropy: u32,
}

/// The binary semaphores of a submission that hands a picture to a window or a host. Either may be null.
#[derive(Clone, Copy, Default)]
pub(super) struct Handover {
    pub wait: vk::Semaphore,
    pub signal: vk::Semaphore,
}

impl Gpu {
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let (device, anisotropy) = (Arc::new(Device::new(options)?), options.anisotropy);
        let (copier, budget) = (Copier::new(&device), Budget::default());
        Ok(Self {
            compilers: Compilers::default(),
            device,
            recording: Mutex::default(),
            uploads: Mutex::default(),
            copier,
            budget,
            anisotropy,
        })
    }

    /// The most samples that a shader takes with a sampler, where the device leaves anisotropy to it.
    pub fn shader_taps(&self, sampler: u32) -> u32 {
        let is_needed = self.capabilities().max_anisotropy <= 1.0 && super::bindless::takes_anisotropy(sampler);
        if is_needed { self.anisotropy } else { 1 }
    }

    pub fn capabilities(&self) -> &Capabilities {
        &self.device.adapter.capabilities
    }

    pub fn device_name(&self) -> &std::ffi::CStr {
        self.device.adapter.properties.device_name_as_c_str().unwrap_or_default()
    }

    pub fn validation_errors(&self) -> u64 {
        self.device.instance.validation_errors() + self.device.pipelines.unlisted()
    }

    /// Starts to compile all the pipelines that these functions list, on other threads. Each function counts once.
    pub fn compile_ahead(&self, listers: &[fn(&mut PipelineList)]) {
        // A software driver generates its code at the first use all the same, and needs its cores for frames.
        self.compilers.start(&self.device, listers, !self.capabilities().software);
    }

    pub fn memory_bytes(&self) -> u64 {
        self.device.memory_bytes()
    }

    /// How much the device has for something that takes so many bytes now. A tenth of its memory is left free, and an
    /// eighth is granted whatever else is running.
    pub fn room_for(&self, bytes: u64) -> u64 {
        let [size, budget, used] = self.device.heap_bytes();
        (bytes + budget / 10 * 9).saturating_sub(used).max(size / 8)
    }

    /// Records commands that run before the next submission, without waiting for the GPU. `record` must
    /// not create images, which upload too.
    pub fn upload<R>(&self, record: impl FnOnce(&mut Commands) -> Result<R>) -> Result<R> {
        self.device.check_not_lost()?;
        let uploads = &mut *self.uploads.lock();
        let commands = match &mut uploads.open {
            Some(commands) => commands,
            open => {
                let completed = self.device.completed()?;
                let idle = uploads.submitted.pop_front_if(|commands| commands.submitted <= completed);
                let mut commands = idle.map_or_else(|| Commands::on(&self.device), Ok)?;
                commands.begin()?;
                open.insert(commands)
            }
        };
        record(commands)
    }

    /// Counts bytes that were uploaded or freed, and sends the uploads on when there are enough. It must
    /// not be called while recording.
    pub fn note_traffic(&self, bytes: usize) -> Result<()> {
        let waiting = {
            let mut uploads = self.uploads.lock();
            uploads.bytes += bytes;
            uploads.bytes
        };
        let is_due = waiting >= FLUSH_BYTES || self.device.garbage.fresh() >= FLUSH_OBJECTS;
        if is_due && !self.budget.expects_frame_soon() {
            let _beside_other_engines = process_lock::shared();
            // A frame that is being recorded will send them anyway.
            if let Some(_recording) = self.recording.try_lock() {
                self.send(None, None, Duration::MAX)?;
            }
        }
        Ok(())
    }

    /// Records into `commands`, once their last recording has run, and submits them. They are submitted
    /// also when `record` fails, so that what it did record takes effect.
    pub fn submit<R>(&self, commands: &mut Commands, record: impl FnOnce(&mut Commands) -> Result<R>) -> Result<R> {
        self.submit_with(commands, None, record)
    }

    pub(super) fn submit_with<R>(
        &self,
        commands: &mut Commands,
        handover: Option<Handover>,
        record: impl FnOnce(&mut Commands) -> Result<R>,
    ) -> Result<R> {
        commands.wait()?;
        let _beside_other_engines = process_lock::shared();
        let _recording = self.recording.lock();
        commands.begin()?;
        let recorded = record(commands);
        // Handing its picture over is the second part of a frame.
        let frame_time = if handover.is_none() { self.budget.renew() } else { Duration::ZERO };
        self.send(Some(commands), handover, frame_time)?;
        recorded
    }

    /// Waits for all that has been submitted or uploaded, and frees all that has been dropped.
    pub fn wait_idle(&self) -> Result<()> {
        let value = {
            let _beside_other_engines = process_lock::shared();
            let _recording = self.recording.lock();
            self.send(None, None, Duration::MAX)?
        };
        self.device.wait(value)?;
        let _beside_other_engines = process_lock::shared();
        self.device.collect_garbage(Effort::ALL)
    }

    /// Tries `make` again if it runs out of memory, once all that has been dropped is really freed. It must not
    /// be called while recording, or with the pools locked.
    pub fn reclaiming<R>(&self, mut make: impl FnMut() -> Result<R>) -> Result<R> {
        match make() {
            Err(error) if error.status() == Status::OutOfMemory => self.wait_idle().and_then(|()| make()),
            other => other,
        }
    }

    /// Submits the uploads, then `commands`, and spends a share of `frame_time` on destroying what has been dropped.
    /// The caller holds `self.recording`.
    fn send(&self, commands: Option<&mut Commands>, handover: Option<Handover>, frame_time: Duration) -> Result<u64> {
        self.device.check_not_lost()?;
        // Counted before the uploads are taken: what is dropped later may be in the next ones.
        let garbage = self.device.garbage.fresh();
        let mut uploads = {
            let mut uploads = self.uploads.lock();
            uploads.bytes = 0;
            uploads.open.take()
        };
        let mut buffers = [uploads.as_mut(), commands];
        let value = self.send_buffers(&mut buffers, handover).inspect_err(|_| self.device.abandon())?;
        buffers.into_iter().flatten().for_each(|commands| commands.submitted = value);
        self.uploads.lock().submitted.extend(uploads);
        self.device.garbage.date(garbage, value);
        // The commands are on their way whatever this says, and a lost device is remembered.
        let _ = self.device.collect_garbage(Effort::in_frame(garbage, frame_time));
        Ok(value)
    }

    fn send_buffers(&self, buffers: &mut [Option<&mut Commands>; 2], handover: Option<Handover>) -> Result<u64> {
        buffers.iter_mut().flatten().try_for_each(|commands| commands.end())?;
        let copied = self.copier.flush()?;
        let (queue, last_value) = &mut *self.device.queue.lock();
        let info = |semaphore| {
            vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        };
        let Handover { wait, signal } = handover.unwrap_or_default();
        let waits = [info(self.device.copy_timeline).value(copied), info(wait)];
        let signals = [info(self.device.timeline).value(*last_value + 1), info(signal)];
        let [wait_count, signal_count] = [wait, signal].map(|it| 1 + usize::from(it != vk::Semaphore::null()));
        // The uploads go with the first piece. The first submission waits for all, and the last signals for all.
        let [uploads, pieces] = buffers.each_ref().map(|commands| commands.as_ref().map_or(&[][..], |it| it.pieces()));
        let last = pieces.len().saturating_sub(1);
        for index in 0..=last {
            let (mut infos, mut count) = ([vk::CommandBufferSubmitInfo::default(); 2], 0);
            for buffer in uploads.first().filter(|_| index == 0).into_iter().chain(pieces.get(index)) {
                infos[count].command_buffer = *buffer;
                count += 1;
            }
            let submit = vk::SubmitInfo2::default()
                .wait_semaphore_infos(&waits[..if index == 0 { wait_count } else { 0 }])
                .command_buffer_infos(&infos[..count])
                .signal_semaphore_infos(&signals[..if index == last { signal_count } else { 0 }]);
            // SAFETY: the lock gives this thread the queue, and all that the commands use is retired after them.
            unsafe { self.device.raw.queue_submit2(*queue, &[submit], vk::Fence::null()) }
                .doing("submitting commands")?;
        }
        *last_value += 1;
        Ok(*last_value)
    }
}
