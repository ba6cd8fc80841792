//! Timestamps between the stages of a frame.

use std::sync::Arc;

use ash::vk;

use super::device::Device;
use super::{Commands, Doing, Gpu};
use crate::error::Result;

const MAX_MARKS: usize = 128;

pub(crate) struct Timer {
    device: Arc<Device>,
    pool: vk::QueryPool,
    marks: usize,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(MAX_MARKS as u32);
        // SAFETY: the description is valid on any device.
        let pool = unsafe { gpu.device.raw.create_query_pool(&info, None) }.doing("creating timestamps")?;
        Ok(Self { device: gpu.device.clone(), pool, marks: 0 })
    }

    /// Forgets the last recording's marks, and sets the first of this one.
    pub fn start(&mut self, commands: &Commands) {
        // SAFETY: the commands are recording, and a timer is used with only one `Commands`.
        unsafe { self.device.raw.cmd_reset_query_pool(commands.raw, self.pool, 0, MAX_MARKS as u32) };
        self.marks = 0;
        self.mark(commands);
    }

    /// Notes when all the commands so far have finished.
    pub fn mark(&mut self, commands: &Commands) {
        if self.marks < MAX_MARKS && self.device.adapter.capabilities.timestamp_bits > 0 {
            let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: the query has been reset, and the queue has timestamps.
            unsafe { self.device.raw.cmd_write_timestamp2(commands.raw, stage, self.pool, self.marks as u32) };
            self.marks += 1;
        }
    }

    /// The milliseconds between each mark and the next, once, after the commands have run.
    pub fn take_intervals(&mut self) -> Result<impl Iterator<Item = f32> + use<>> {
        let (mut ticks, marks) = ([0u64; MAX_MARKS], std::mem::take(&mut self.marks));
        if marks > 0 {
            // SAFETY: these queries have been written.
            let read = unsafe {
                self.device.raw.get_query_pool_results(self.pool, 0, &mut ticks[..marks], vk::QueryResultFlags::TYPE_64)
            };
            if read != Err(vk::Result::NOT_READY) {
                self.device.watch(read.doing("reading timestamps"))?;
            }
        }
        let capabilities = &self.device.adapter.capabilities;
        let (period, mask) = (capabilities.timestamp_period, u64::MAX >> (64 - capabilities.timestamp_bits.max(1)));
        Ok((1..marks).map(move |mark| (ticks[mark].wrapping_sub(ticks[mark - 1]) & mask) as f32 * period * 1e-6))
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        let pool = self.pool;
        // SAFETY: retired objects are destroyed once the GPU is done with them.
        self.device.retire(move |device| unsafe { device.raw.destroy_query_pool(pool, None) });
    }
}
