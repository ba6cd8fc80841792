//! A command buffer that derives its barriers from the uses declared on it.
//!
//! A pass declares each buffer and image that it uses, which gives it the address or id to hand to
//! its shader, and then records one command. A barrier goes before that command if it conflicts with
//! any since the last barrier; independent passes overlap.

use std::ffi::CStr;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::vk;
use bytemuck::Pod;
use glam::UVec2;

use super::backing::LastUse;
use super::buffer::ALIGNMENT;
use super::device::Device;
use super::pipelines::Key;
use super::program::Program;
use super::{Address, Buffer, Doing, Image, Memory, SampledId, Shader, StorageId};
use crate::error::{Result, ensure};
use crate::limits::MAX_VIEWS;

/// A multiple of any device's alignment.
const CONSTANTS_BYTES: usize = 1024;
/// Each view sets the constants once, and the world a few times.
const CONSTANTS_SLOTS: usize = 2 * MAX_VIEWS + 12;
const STAGING_BYTES: usize = 1 << 20;
/// Staging memory beyond this is let go after use: it came from a load, not from a steady frame.
const STAGING_KEPT_BYTES: usize = 16 << 20;

/// A buffer that has been declared as the source of indirect arguments.
#[derive(Clone, Copy)]
pub(crate) struct Indirect(pub(super) vk::Buffer);

/// A command buffer with the host memory that its commands read. It is recorded again and again.
pub(crate) struct Commands {
    pub(super) device: Arc<Device>,
    /// The piece that is being recorded.
    pub(super) raw: vk::CommandBuffer,
    /// A recording is submitted in pieces of so many passes.
    pub piece_passes: u32,
    /// This recording has the first `piece_count`.
    pieces: Vec<vk::CommandBuffer>,
    piece_count: usize,
    passes_in_piece: u32,
    /// The timeline value at which the last recording is done.
    pub(super) submitted: u64,
    pool: vk::CommandPool,
    descriptor_pool: vk::DescriptorPool,
    constants_set: vk::DescriptorSet,
    constants: Buffer,
    /// How many times this recording has set them.
    constants_set_count: usize,
    /// What stands in for the built-in pipelines that have hooks, for the rest of this recording.
    pub program: Option<Arc<Program>>,
    /// What others must leave alone until the last recording has run.
    pub(super) lent: Vec<Arc<Buffer>>,
    staging: Vec<Buffer>,
    /// The staging buffer in use, and how much of it is taken.
    cursor: (usize, usize),
    /// Numbers the pass being declared.
    pass: u64,
    /// The first pass after the last barrier.
    first_unordered: u64,
    needs_barrier: bool,
}

impl Commands {
    pub(super) fn on(device: &Arc<Device>) -> Result<Self> {
        let mut commands = Self {
            device: device.clone(),
            raw: vk::CommandBuffer::null(),
            piece_passes: u32::MAX,
            pieces: Vec::new(),
            piece_count: 0,
            passes_in_piece: 0,
            constants_set_count: 0,
            submitted: 0,
            pool: vk::CommandPool::null(),
            descriptor_pool: vk::DescriptorPool::null(),
            constants_set: vk::DescriptorSet::null(),
            constants: Buffer::on(device, "frame constants", CONSTANTS_SLOTS * CONSTANTS_BYTES, Memory::Upload)?,
            program: None,
            lent: Vec::new(),
            staging: Vec::new(),
            cursor: (0, 0),
            pass: 0,
            first_unordered: 0,
            needs_barrier: false,
        };
        let (vulkan, action, uniform) =
            (&device.raw, "creating a command buffer", vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC);
        // SAFETY: each object is made from live ones, and `drop` takes null handles.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.adapter.queue_family);
            commands.pool =
                vulkan.create_command_pool(&info.flags(vk::CommandPoolCreateFlags::TRANSIENT), None).doing(action)?;

            let (sizes, layouts) =
                ([vk::DescriptorPoolSize { ty: uniform, descriptor_count: 1 }], [device.bindless.constants_layout]);
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            commands.descriptor_pool = vulkan.create_descriptor_pool(&info, None).doing(action)?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(commands.descriptor_pool)
                .set_layouts(&layouts);
            commands.constants_set = vulkan.allocate_descriptor_sets(&info).doing(action)?[0];
            let buffer =
                [vk::DescriptorBufferInfo::default().buffer(commands.constants.raw).range(CONSTANTS_BYTES as u64)];
            let write = vk::WriteDescriptorSet::default().dst_set(commands.constants_set).descriptor_type(uniform);
            vulkan.update_descriptor_sets(&[write.buffer_info(&buffer)], &[]);
        }
        Ok(commands)
    }

    /// Waits until the last recording has run.
    pub fn wait(&self) -> Result<()> {
        self.device.wait(self.submitted)
    }

    /// Whether the last recording has run.
    pub fn is_done(&self) -> Result<bool> {
        Ok(self.device.completed()? >= self.submitted)
    }

    pub(super) fn begin(&mut self) -> Result<()> {
        self.wait()?;
        self.lent.clear();
        self.program = None;
        let mut kept = 0;
        let used = self.cursor.0 + 1;
        let mut index = 0;
        self.staging.retain(|buffer| {
            (kept, index) = (kept + buffer.size(), index + 1);
            index <= used || kept <= STAGING_KEPT_BYTES
        });
        (self.cursor, self.piece_count, self.constants_set_count) = ((0, 0), 0, 0);
        self.pass = self.device.recordings.fetch_add(1, Ordering::Relaxed) << 24;
        // SAFETY: the GPU is done with the buffers, and `&mut self` keeps other threads from the pool.
        unsafe { self.device.raw.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty()) }
            .doing("resetting commands")?;
        self.begin_piece()?;
        // Orders this recording after all earlier ones, uploads included.
        self.barrier();
        Ok(())
    }

    fn begin_piece(&mut self) -> Result<()> {
        let (vulkan, action) = (&self.device.raw, "beginning commands");
        // SAFETY: `&mut self` keeps other threads from the pool, which has been reset since this buffer was last begun.
        unsafe {
            if self.piece_count == self.pieces.len() {
                let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
                self.pieces.push(vulkan.allocate_command_buffers(&info).doing(action)?[0]);
            }
            let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            vulkan.begin_command_buffer(self.pieces[self.piece_count], &info).doing(action)?;
        }
        (self.raw, self.passes_in_piece) = (self.pieces[self.piece_count], 0);
        self.piece_count += 1;
        self.bind_sets(vk::PipelineBindPoint::COMPUTE);
        Ok(())
    }

    pub(super) fn end(&mut self) -> Result<()> {
        self.memory_barrier(vk::PipelineStageFlags2::HOST, vk::AccessFlags2::HOST_READ);
        // SAFETY: every piece is recording, outside any render pass.
        self.pieces()
            .iter()
            .try_for_each(|piece| unsafe { self.device.raw.end_command_buffer(*piece) })
            .doing("ending commands")
    }

    pub(super) fn bind_sets(&self, point: vk::PipelineBindPoint) {
        let (device, layout) = (&self.device.raw, self.device.pipelines.layout);
        let offset = (self.constants_set_count.saturating_sub(1) * CONSTANTS_BYTES) as u32;
        // Apart, because lavapipe 25 copies every set of a call that has a dynamic offset, and the table is large.
        // SAFETY: the buffer is recording, and the sets fit the layout.
        unsafe {
            device.cmd_bind_descriptor_sets(self.raw, point, layout, 0, &[self.device.bindless.set], &[]);
            device.cmd_bind_descriptor_sets(self.raw, point, layout, 1, &[self.constants_set], &[offset]);
        }
    }

    /// Sets what the shaders that follow see as `frame`.
    pub fn set_constants<T: Pod>(&mut self, constants: &T) -> Result<()> {
        const { assert!(size_of::<T>() <= CONSTANTS_BYTES) };
        ensure!(self.constants_set_count < CONSTANTS_SLOTS, Limit, "a frame has at most {MAX_VIEWS} views");
        self.constants.bytes_mut()[self.constants_set_count * CONSTANTS_BYTES..][..size_of::<T>()]
            .copy_from_slice(bytemuck::bytes_of(constants));
        self.constants_set_count += 1;
        self.bind_sets(vk::PipelineBindPoint::COMPUTE);
        Ok(())
    }

    /// Host memory that shaders can read during this recording. Write it in order and never read it:
    /// it may be uncached.
    pub fn scratch<T: Pod>(&mut self, count: usize) -> Result<(Address, &mut [T])> {
        let (buffer, offset) = self.reserve(count * size_of::<T>())?;
        let address = buffer.address().offset(offset);
        Ok((address, bytemuck::cast_slice_mut(&mut buffer.bytes_mut()[offset..][..count * size_of::<T>()])))
    }

    /// A copy of `values` that shaders can read during this recording.
    pub fn share<T: Pod>(&mut self, values: &[T]) -> Result<Address> {
        let (address, copy) = self.scratch(values.len())?;
        copy.copy_from_slice(values);
        Ok(address)
    }

    pub(super) fn reserve(&mut self, bytes: usize) -> Result<(&mut Buffer, usize)> {
        let (mut index, mut offset) = (self.cursor.0, self.cursor.1.next_multiple_of(ALIGNMENT as usize));
        while self.staging.get(index).is_some_and(|buffer| offset + bytes > buffer.size()) {
            (index, offset) = (index + 1, 0);
        }
        if index == self.staging.len() {
            let size = (bytes + bytes / 4).max(STAGING_BYTES);
            // Much is quicker to write into the host's own memory than across the bus.
            let memory = if size > STAGING_BYTES { Memory::Download } else { Memory::Upload };
            self.staging.push(Buffer::on(&self.device, "staging", size, memory)?);
        }
        self.cursor = (index, offset + bytes);
        Ok((&mut self.staging[index], offset))
    }

    pub(super) fn declare_read(&mut self, last: &LastUse) {
        let written = last.written.load(Ordering::Relaxed);
        self.needs_barrier |= written >= self.first_unordered && written != self.pass;
        last.read.store(self.pass, Ordering::Relaxed);
    }

    pub(super) fn declare_write(&mut self, last: &LastUse) {
        let written = last.written.swap(self.pass, Ordering::Relaxed);
        self.needs_barrier |= written >= self.first_unordered && written != self.pass;
        // A read by this very pass has hidden any earlier one, so it counts too.
        self.needs_barrier |= last.read.load(Ordering::Relaxed) >= self.first_unordered;
    }

    /// Declares that the next command reads the buffer.
    pub fn read(&mut self, buffer: &Buffer) -> Address {
        self.declare_read(&buffer.backing.last_use);
        buffer.address()
    }

    /// Declares that the next command writes the buffer, and may read it.
    pub fn write(&mut self, buffer: &Buffer) -> Address {
        self.declare_write(&buffer.backing.last_use);
        buffer.address()
    }

    /// Declares that the next command takes its arguments from the buffer.
    pub fn indirect(&mut self, buffer: &Buffer) -> Indirect {
        self.declare_read(&buffer.backing.last_use);
        Indirect(buffer.raw)
    }

    /// Declares that the next command samples or fetches from the image.
    pub fn sampled(&mut self, image: &Image) -> SampledId {
        self.declare_read(&image.backing.last_use);
        image.id()
    }

    /// As [`Self::sampled`], with the id that stands for none.
    pub fn sampled_or_none(&mut self, image: Option<&Image>) -> SampledId {
        image.map(|image| self.sampled(image)).unwrap_or_default()
    }

    /// As [`Self::storage`], with the id that stands for none.
    pub fn storage_or_none(&mut self, image: Option<&Image>) -> StorageId {
        image.map(|image| self.storage(image)).unwrap_or_default()
    }

    /// Declares that the next commands use what others have reached through pointers and stored ids, or the other way round.
    pub fn follow_pointers(&mut self) {
        self.needs_barrier = true;
    }

    /// Has an image, with undefined contents, take over memory that something else has used.
    pub fn take_over(&mut self, image: &Image) {
        // Leaving the undefined layout may write the memory, so it waits for what used that last.
        self.declare_write(&image.backing.last_use);
        if self.needs_barrier {
            self.barrier();
        }
        self.change_layout(image.raw, image.desc().whole(), vk::ImageLayout::UNDEFINED, vk::ImageLayout::GENERAL);
    }

    /// Declares that the next command stores to the image, and may load from it.
    pub fn storage(&mut self, image: &Image) -> StorageId {
        self.storage_level(image, 0)
    }

    /// As [`Self::storage`], for one mip level.
    pub fn storage_level(&mut self, image: &Image, level: u32) -> StorageId {
        self.declare_write(&image.backing.last_use);
        image.levels[level as usize].1
    }

    /// Ends the declarations of a pass. Every command that touches a resource comes right after this.
    pub(super) fn begin_pass(&mut self) {
        if self.needs_barrier {
            self.barrier();
        }
        self.pass += 1;
        // If no other piece can be begun, this one simply goes on.
        if self.passes_in_piece >= self.piece_passes {
            let _ = self.begin_piece();
        }
        self.passes_in_piece += 1;
    }

    /// How many passes this recording has.
    pub fn passes(&self) -> u32 {
        self.pass as u32 & 0xff_ffff
    }

    /// This recording's command buffers, each of which is a job of its own for the driver.
    pub(super) fn pieces(&self) -> &[vk::CommandBuffer] {
        &self.pieces[..self.piece_count]
    }

    #[cfg(test)]
    pub fn piece_count(&self) -> usize {
        self.piece_count
    }

    /// Orders all that follows after all that came before, declared or not.
    pub(super) fn barrier(&mut self) {
        self.memory_barrier(
            vk::PipelineStageFlags2::ALL_COMMANDS,
            vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE,
        );
        (self.first_unordered, self.needs_barrier) = (self.pass, false);
    }

    fn memory_barrier(&self, stages: vk::PipelineStageFlags2, access: vk::AccessFlags2) {
        let barrier = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(stages)
            .dst_access_mask(access)];
        // SAFETY: the buffer is recording, outside any render pass.
        unsafe {
            self.device.raw.cmd_pipeline_barrier2(self.raw, &vk::DependencyInfo::default().memory_barriers(&barrier))
        };
    }

    pub(super) fn change_layout(
        &self,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) {
        change_layout(&self.device.raw, self.raw, image, range, from, to);
    }

    pub(super) fn push<T: Pod>(&self, push: &T) {
        let layout = self.device.pipelines.layout;
        // SAFETY: `build.rs` keeps push constants within the layout's range.
        unsafe {
            self.device.raw.cmd_push_constants(self.raw, layout, vk::ShaderStageFlags::ALL, 0, bytemuck::bytes_of(push))
        };
    }

    /// It lives until this recording has run.
    pub(super) fn pipeline(&self, key: Key) -> Result<vk::Pipeline> {
        if !key.has_hooks() {
            return self.device.pipeline(key);
        }
        self.device.pipelines.in_use.lock().insert(key);
        self.program.as_ref().map_or_else(|| self.device.pipeline(key), |program| program.pipeline(key))
    }

    fn begin_dispatch<T: Pod>(&mut self, shader: Shader, push: &T) -> Result<()> {
        let pipeline = self.pipeline(Key::Compute(shader))?;
        self.begin_pass();
        // SAFETY: the buffer is recording, and the pipeline outlives the recording.
        unsafe { self.device.raw.cmd_bind_pipeline(self.raw, vk::PipelineBindPoint::COMPUTE, pipeline) };
        self.push(push);
        Ok(())
    }

    /// Runs a compute shader in up to 65,535 workgroups along each axis.
    pub fn dispatch<T: Pod>(&mut self, shader: Shader, push: &T, [x, y, z]: [u32; 3]) -> Result<()> {
        self.begin_dispatch(shader, push)?;
        // SAFETY: a pipeline and its sets are bound.
        unsafe { self.device.raw.cmd_dispatch(self.raw, x, y, z) };
        Ok(())
    }

    /// Runs a shader with `PIXEL_GROUP` over an area. It must check that its pixel lies inside.
    pub fn dispatch_pixels<T: Pod>(&mut self, shader: Shader, push: &T, size: UVec2) -> Result<()> {
        let group = self.device.adapter.capabilities.pixel_group();
        self.dispatch(shader.in_groups_of(group), push, [size.x.div_ceil(group.x), size.y.div_ceil(group.y), 1])
    }

    /// Runs a shader with `ITEM_GROUP` for any number of items. It must check its `item_index()`.
    pub fn dispatch_items<T: Pod>(&mut self, shader: Shader, push: &T, count: u32) -> Result<()> {
        let (groups, row) = (count.div_ceil(64), super::shaders::GROUPS_PER_ROW);
        self.dispatch(shader, push, [groups.min(row), groups.div_ceil(row), 1])
    }

    /// Runs a compute shader in as many workgroups as three words at `offset` say.
    pub fn dispatch_indirect<T: Pod>(
        &mut self,
        shader: Shader,
        push: &T,
        arguments: Indirect,
        offset: usize,
    ) -> Result<()> {
        self.begin_dispatch(shader, push)?;
        // SAFETY: a pipeline and its sets are bound, and the buffer is retired only after this recording.
        unsafe { self.device.raw.cmd_dispatch_indirect(self.raw, arguments.0, offset as u64) };
        Ok(())
    }

    /// Opens a named region for graphics debuggers, or with `None` closes the last one.
    pub fn label(&self, name: Option<&CStr>) {
        let Some(debug) = &self.device.debug else { return };
        // SAFETY: the buffer is recording.
        unsafe {
            match name {
                Some(name) => {
                    debug.cmd_begin_debug_utils_label(self.raw, &vk::DebugUtilsLabelEXT::default().label_name(name))
                }
                None => debug.cmd_end_debug_utils_label(self.raw),
            }
        }
    }
}

pub(super) fn change_layout(
    device: &ash::Device,
    commands: vk::CommandBuffer,
    image: vk::Image,
    range: vk::ImageSubresourceRange,
    from: vk::ImageLayout,
    to: vk::ImageLayout,
) {
    let barrier = [vk::ImageMemoryBarrier2::default()
        .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
        .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
        .old_layout(from)
        .new_layout(to)
        .image(image)
        .subresource_range(range)];
    // SAFETY: the buffer is recording, and callers pass a live image and its true layout.
    unsafe { device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&barrier)) };
}

impl Drop for Commands {
    fn drop(&mut self) {
        let (pool, descriptor_pool) = (self.pool, self.descriptor_pool);
        // SAFETY: retired objects are destroyed once the GPU is done with them.
        self.device.retire(move |device| unsafe {
            device.raw.destroy_command_pool(pool, None);
            device.raw.destroy_descriptor_pool(descriptor_pool, None);
        });
    }
}
