//! A ray-tracing pipeline with its shader binding table. Rays are traced from ray generation alone.

use std::sync::Arc;

use ash::{khr, vk};
use bytemuck::Pod;
use glam::UVec2;

use super::device::Device;
use super::pipelines::{Key, RayShaders};
use super::{Address, Buffer, Commands, Doing, Gpu, Memory, Program};
use crate::error::{Result, ensure};

const POINT: vk::PipelineBindPoint = vk::PipelineBindPoint::RAY_TRACING_KHR;

pub(crate) struct RayPipeline {
    raw: vk::Pipeline,
    /// Ray generation, miss and hit.
    regions: [vk::StridedDeviceAddressRegionKHR; 3],
    table: Option<Buffer>,
    max_launch: u32,
    functions: khr::ray_tracing_pipeline::Device,
    /// One of them owns the pipeline.
    _owners: (Option<Arc<Program>>, Arc<Device>),
}

impl RayPipeline {
    /// The device must have ray tracing.
    pub fn new(gpu: &Gpu, commands: &mut Commands, shaders: RayShaders) -> Result<Self> {
        let (device, kinds) = (&gpu.device, &shaders.kinds);
        assert!(gpu.capabilities().ray_tracing);
        let mut limits = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        // SAFETY: the device has the extension.
        unsafe { device.instance.raw.get_physical_device_properties2(device.adapter.raw, &mut properties) };
        let functions = khr::ray_tracing_pipeline::Device::new(&device.instance.raw, &device.raw);
        let raw = commands.pipeline(Key::Rays(shaders))?;
        let max_launch = limits.max_ray_dispatch_invocation_count;
        let mut pipeline = Self {
            raw,
            regions: Default::default(),
            table: None,
            max_launch,
            functions,
            _owners: (commands.program.clone(), device.clone()),
        };

        let (counts, handle_size) = ([1, kinds.len(), kinds.len()], limits.shader_group_handle_size as usize);
        let groups = counts.iter().sum::<usize>();
        // SAFETY: the pipeline has so many groups.
        let handles = unsafe {
            pipeline.functions.get_ray_tracing_shader_group_handles(raw, 0, groups as u32, groups * handle_size)
        };
        let handles = handles.doing("reading shader handles")?;
        let stride = handle_size.next_multiple_of(limits.shader_group_handle_alignment as usize);
        let alignment = limits.shader_group_base_alignment as usize;
        let mut bytes = vec![0; groups * stride + counts.len() * alignment];
        let table = Buffer::new(gpu, "shader binding table", bytes.len(), Memory::Device)?;
        let (base, mut at, mut handles) = (table.address().get(), 0, handles.chunks(handle_size));
        for (region, count) in pipeline.regions.iter_mut().zip(counts) {
            let device_address = (base + at as u64).next_multiple_of(alignment as u64);
            *region = vk::StridedDeviceAddressRegionKHR {
                device_address,
                stride: stride as u64,
                size: (count * stride) as u64,
            };
            at = (device_address - base) as usize;
            for handle in handles.by_ref().take(count) {
                bytes[at..][..handle_size].copy_from_slice(handle);
                at += stride;
            }
        }
        commands.update(&table, 0, &bytes)?;
        pipeline.table = Some(table);
        Ok(pipeline)
    }
}

impl Commands {
    /// Runs a pipeline's ray generation once for each point of an area.
    pub fn trace_rays<T: Pod>(&mut self, pipeline: &RayPipeline, push: &T, size: UVec2) -> Result<()> {
        let (UVec2 { x: width, y: height }, most) = (size, pipeline.max_launch);
        ensure!(
            size.element_product() <= most,
            Limit,
            "this device traces at most {most} pixels, not {width}x{height}"
        );
        let [generation, miss, hit] = self.begin_rays(pipeline, push);
        // SAFETY: a pipeline is bound, the regions lie in its table, and the size is within the limit.
        unsafe {
            pipeline.functions.cmd_trace_rays(self.raw, generation, miss, hit, &Default::default(), width, height, 1)
        };
        Ok(())
    }

    /// Runs it for as many points as three words say, whose buffer has been declared as read. Every device takes
    /// a width of 8 million.
    pub fn trace_rays_indirect<T: Pod>(&mut self, pipeline: &RayPipeline, push: &T, size: Address) {
        let [generation, miss, hit] = self.begin_rays(pipeline, push);
        // ash's own wrapper takes slices where Vulkan takes one region.
        let (record, callable) = (pipeline.functions.fp().cmd_trace_rays_indirect_khr, Default::default());
        // SAFETY: a pipeline is bound, the regions lie in its table, and the buffer is retired only after this recording.
        unsafe { record(self.raw, generation, miss, hit, &callable, size.get()) };
    }

    fn begin_rays<'a, T: Pod>(
        &mut self,
        pipeline: &'a RayPipeline,
        push: &T,
    ) -> &'a [vk::StridedDeviceAddressRegionKHR; 3] {
        self.read(pipeline.table.as_ref().expect("made with the pipeline"));
        self.begin_pass();
        self.bind_sets(POINT);
        self.push(push);
        // SAFETY: the buffer is recording, and the pipeline outlives the recording.
        unsafe { self.device.raw.cmd_bind_pipeline(self.raw, POINT, pipeline.raw) };
        &pipeline.regions
    }
}
