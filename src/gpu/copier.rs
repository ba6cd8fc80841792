//! Copies from the host through a ring of staging buffers, on the device's transfer queue where it has one.
//!
//! The copies have a timeline of their own. The main queue waits on it only for resources that are complete.

use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;

use super::device::Device;
use super::{Buffer, Doing, Memory, process_lock};
use crate::error::Result;

/// The most that one copy takes.
pub(super) const SEGMENT_BYTES: usize = 2 << 20;
const SEGMENTS: usize = 4;
/// Of a copy's source: the largest block of texels.
const ALIGNMENT: usize = 16;

/// A staging buffer, and the commands that read it.
struct Segment {
    device: Arc<Device>,
    staging: Buffer,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
}

#[derive(Default)]
struct Ring {
    /// Each is made at its first use.
    segments: [Option<Segment>; SEGMENTS],
    /// How many segments have been sent, which is the timeline value of the last. The next in turn is filled.
    sent: u64,
    /// How much of that one is taken, once it is recording.
    filled: Option<usize>,
    /// The value after which every complete resource has its contents.
    needed: u64,
}

pub(super) struct Copier {
    device: Arc<Device>,
    ring: Mutex<Ring>,
}

/// The copies into one resource. Once this is dropped, what the main queue is sent waits for them.
pub(super) struct Copies<'a> {
    copier: &'a Copier,
    done_at: u64,
}

impl Segment {
    fn new(device: &Arc<Device>) -> Result<Self> {
        let (staging, action) = (Buffer::on(device, "staging", SEGMENT_BYTES, Memory::Upload)?, "preparing to upload");
        let family = device.adapter.transfer_family.unwrap_or(device.adapter.queue_family);
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        // SAFETY: the device has a queue of that family, and the pool is new.
        unsafe {
            let pool = device.raw.create_command_pool(&info.flags(vk::CommandPoolCreateFlags::TRANSIENT), None);
            let mut segment =
                Self { pool: pool.doing(action)?, device: device.clone(), staging, commands: Default::default() };
            let info = vk::CommandBufferAllocateInfo::default().command_pool(segment.pool).command_buffer_count(1);
            segment.commands = device.raw.allocate_command_buffers(&info).doing(action)?[0];
            Ok(segment)
        }
    }

    /// Its last commands must have run.
    fn begin(&mut self) -> Result<()> {
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the GPU is done with the buffer, and `&mut self` keeps other threads from the pool.
        unsafe {
            self.device.raw.reset_command_pool(self.pool, Default::default()).doing("resetting commands")?;
            self.device.raw.begin_command_buffer(self.commands, &info).doing("beginning commands")
        }
    }

    fn send(&mut self, value: u64) -> Result<()> {
        let (device, commands) = (&self.device, [vk::CommandBufferSubmitInfo::default().command_buffer(self.commands)]);
        let signal = vk::SemaphoreSubmitInfo::default().semaphore(device.copy_timeline).value(value);
        let signal = [signal.stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)];
        let submit = [vk::SubmitInfo2::default().command_buffer_infos(&commands).signal_semaphore_infos(&signal)];
        // SAFETY: the buffer is recording, the lock gives this thread the queue, and a target is retired only after a
        // submission of the main queue that waits for its copies.
        unsafe {
            device.raw.end_command_buffer(self.commands).doing("ending commands")?;
            match &device.transfer_queue {
                Some(queue) => device.raw.queue_submit2(*queue.lock(), &submit, vk::Fence::null()),
                None => device.raw.queue_submit2(device.queue.lock().0, &submit, vk::Fence::null()),
            }
        }
        .doing("submitting uploads")
    }
}

impl Drop for Segment {
    fn drop(&mut self) {
        let pool = self.pool;
        // SAFETY: a segment that was sent goes only with its device, which waits for both queues first.
        self.device.retire(move |device| unsafe { device.raw.destroy_command_pool(pool, None) });
    }
}

impl Ring {
    fn current(&mut self) -> &mut Option<Segment> {
        &mut self.segments[self.sent as usize % SEGMENTS]
    }

    fn send(&mut self) -> Result<()> {
        let value = self.sent + 1;
        let segment = self.current().as_mut().expect("it is recording");
        segment.send(value).inspect_err(|_| segment.device.abandon())?;
        (self.sent, self.filled) = (value, None);
        Ok(())
    }
}

impl Copier {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), ring: Mutex::default() }
    }

    pub fn start(&self) -> Copies<'_> {
        Copies { copier: self, done_at: 0 }
    }

    /// Sends what complete resources still need, and gives the timeline value to wait for. The caller holds the
    /// process's lock.
    pub fn flush(&self) -> Result<u64> {
        let mut ring = self.ring.lock();
        if ring.needed > ring.sent {
            self.device.check_not_lost()?;
            ring.send()?;
        }
        Ok(ring.needed)
    }
}

impl Copies<'_> {
    /// Stages the bytes, and has `record` copy them from their offset in the staging buffer. It waits while the ring
    /// is full, so no lock must be held.
    pub fn add(&mut self, bytes: &[u8], record: impl FnOnce(vk::CommandBuffer, vk::Buffer, u64)) -> Result<()> {
        assert!(bytes.len() <= SEGMENT_BYTES);
        let (device, mut finished) = (&self.copier.device, 0);
        loop {
            let shared = process_lock::shared();
            let mut ring = self.copier.ring.lock();
            device.check_not_lost()?;
            if ring.filled.is_some_and(|filled| filled + bytes.len() > SEGMENT_BYTES) {
                ring.send()?;
            }
            let free_at = (ring.sent + 1).saturating_sub(SEGMENTS as u64);
            if ring.filled.is_none() && finished < free_at {
                drop((ring, shared));
                device.wait_on(device.copy_timeline, free_at)?;
                finished = free_at;
                continue;
            }
            let filled = ring.filled;
            let segment = match ring.current() {
                Some(segment) => segment,
                none => none.insert(Segment::new(device)?),
            };
            let at = filled.map_or_else(|| segment.begin().map(|()| 0), Ok)?;
            segment.staging.bytes_mut()[at..][..bytes.len()].copy_from_slice(bytes);
            record(segment.commands, segment.staging.raw, at as u64);
            (ring.filled, self.done_at) = (Some((at + bytes.len()).next_multiple_of(ALIGNMENT)), ring.sent + 1);
            return Ok(());
        }
    }
}

impl Drop for Copies<'_> {
    /// Also after a failure, since the target must outlive the copies that were recorded.
    fn drop(&mut self) {
        let mut ring = self.copier.ring.lock();
        ring.needed = ring.needed.max(self.done_at);
    }
}
