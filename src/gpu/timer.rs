//! Timestamps between the stages of a frame.

use std::sync::Arc;

use ash::vk;

use super::device::Device;
use super::{Commands, Doing, Gpu};
use crate::error::Result;

/// Enough for every view to run every stage. Later marks are left out.
const MAX_MARKS: usize = 4096;

pub(crate) struct Timer {
    device: Arc<Device>,
    pool: vk::QueryPool,
    marks: usize,
    /// How many queries may hold something.
    used: usize,
    ticks: Vec<u64>,
    intervals: Vec<f32>,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(MAX_MARKS as u32);
        // SAFETY: the description is valid on any device.
        let pool = unsafe { gpu.device.raw.create_query_pool(&info, None) }.doing("creating timestamps")?;
        Ok(Self {
            device: gpu.device.clone(),
            pool,
            marks: 0,
            used: MAX_MARKS,
            ticks: Vec::new(),
            intervals: Vec::new(),
        })
    }

    /// Forgets the last recording's marks, and sets the first of this one.
    pub fn start(&mut self, commands: &Commands) {
        // SAFETY: the commands are recording, and a timer is used with only one `Commands`.
        unsafe { self.device.raw.cmd_reset_query_pool(commands.raw, self.pool, 0, self.used.max(1) as u32) };
        (self.marks, self.used) = (0, 0);
        self.mark(commands);
    }

    /// Notes when all the commands so far have finished, and returns whether it could.
    pub fn mark(&mut self, commands: &Commands) -> bool {
        let can_mark = self.marks < MAX_MARKS && self.device.adapter.capabilities.timestamp_bits > 0;
        if can_mark {
            let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: the query has been reset, and the queue has timestamps.
            unsafe { self.device.raw.cmd_write_timestamp2(commands.raw, stage, self.pool, self.marks as u32) };
            self.marks += 1;
            self.used = self.marks;
        }
        can_mark
    }

    /// The milliseconds between each mark and the next, once, after the commands have run.
    pub fn take_intervals(&mut self) -> Result<&[f32]> {
        let (ticks, marks) = (&mut self.ticks, std::mem::take(&mut self.marks));
        ticks.resize(marks, 0);
        if marks > 0 {
            // SAFETY: these queries have been written.
            let read =
                unsafe { self.device.raw.get_query_pool_results(self.pool, 0, ticks, vk::QueryResultFlags::TYPE_64) };
            if read != Err(vk::Result::NOT_READY) {
                self.device.watch(read.doing("reading timestamps"))?;
            }
        }
        let capabilities = &self.device.adapter.capabilities;
        let (period, mask) = (capabilities.timestamp_period, u64::MAX >> (64 - capabilities.timestamp_bits.max(1)));
        self.intervals.clear();
        self.intervals
            .extend(ticks.array_windows().map(|[from, to]| (to.wrapping_sub(*from) & mask) as f32 * period * 1e-6));
        Ok(&self.intervals)
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        let pool = self.pool;
        // SAFETY: retired objects are destroyed once the GPU is done with them.
        self.device.retire(move |device| unsafe { device.raw.destroy_query_pool(pool, None) });
    }
}
