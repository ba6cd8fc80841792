//! A ray-tracing pipeline with its shader binding table. Rays are traced from ray generation alone.

use std::sync::Arc;

use ash::{khr, vk};
use bytemuck::Pod;
use glam::UVec2;

use super::device::Device;
use super::pipelines::Module;
use super::{Address, Buffer, Commands, Doing, Gpu, Memory, Shader};
use crate::error::{Result, ensure};

const POINT: vk::PipelineBindPoint = vk::PipelineBindPoint::RAY_TRACING_KHR;

/// The shaders of one kind of ray. Its place in a pipeline's list is both its miss index and its hit group.
#[derive(Clone, Copy)]
pub(crate) struct RayKind {
    pub miss: Shader,
    pub closest_hit: Option<Shader>,
    pub any_hit: Option<Shader>,
}

pub(crate) struct RayPipeline {
    raw: vk::Pipeline,
    /// Ray generation, miss and hit.
    regions: [vk::StridedDeviceAddressRegionKHR; 3],
    table: Option<Buffer>,
    max_launch: u32,
    functions: khr::ray_tracing_pipeline::Device,
    device: Arc<Device>,
}

impl RayPipeline {
    /// The device must have ray tracing.
    pub fn new(gpu: &Gpu, commands: &mut Commands, generation: Shader, kinds: &[RayKind]) -> Result<Self> {
        let device = &gpu.device;
        assert!(gpu.capabilities().ray_tracing);
        let mut limits = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        // SAFETY: the device has the extension.
        unsafe { device.instance.raw.get_physical_device_properties2(device.adapter.raw, &mut properties) };
        let functions = khr::ray_tracing_pipeline::Device::new(&device.instance.raw, &device.raw);
        let raw = compile(device, &functions, generation, kinds).map_err(|error| error.within(generation.name))?;
        device.set_name(raw, generation.name);
        let max_launch = limits.max_ray_dispatch_invocation_count;
        let mut pipeline =
            Self { raw, regions: Default::default(), table: None, max_launch, functions, device: device.clone() };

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

fn compile(
    device: &Device,
    functions: &khr::ray_tracing_pipeline::Device,
    generation: Shader,
    kinds: &[RayKind],
) -> Result<vk::Pipeline> {
    use vk::{RayTracingShaderGroupTypeKHR as Type, ShaderStageFlags as Stage};
    let mut shaders = Vec::new();
    let mut add = |shader: Option<Shader>, stage| {
        shaders.extend(shader.map(|shader| (shader, stage)));
        shader.map_or(vk::SHADER_UNUSED_KHR, |_| shaders.len() as u32 - 1)
    };
    let none = vk::SHADER_UNUSED_KHR;
    let group = |kind, general, closest_hit, any_hit| {
        let group = vk::RayTracingShaderGroupCreateInfoKHR::default().ty(kind).general_shader(general);
        group.closest_hit_shader(closest_hit).any_hit_shader(any_hit).intersection_shader(none)
    };
    let mut groups = vec![group(Type::GENERAL, add(Some(generation), Stage::RAYGEN_KHR), none, none)];
    groups.extend(kinds.iter().map(|kind| group(Type::GENERAL, add(Some(kind.miss), Stage::MISS_KHR), none, none)));
    groups.extend(kinds.iter().map(|kind| {
        group(
            Type::TRIANGLES_HIT_GROUP,
            none,
            add(kind.closest_hit, Stage::CLOSEST_HIT_KHR),
            add(kind.any_hit, Stage::ANY_HIT_KHR),
        )
    }));

    let modules = shaders.iter().map(|(shader, _)| Module::new(&device.raw, shader)).collect::<Result<Vec<_>>>()?;
    let stages: Vec<_> = modules.iter().zip(&shaders).map(|(module, (_, stage))| module.stage(*stage)).collect();
    let info = vk::RayTracingPipelineCreateInfoKHR::default().stages(&stages).groups(&groups);
    let info = info.max_pipeline_ray_recursion_depth(1).layout(device.pipelines.layout);
    // SAFETY: every built-in shader fits the one layout, and all that `info` points at is alive.
    let made = unsafe {
        functions.create_ray_tracing_pipelines(vk::DeferredOperationKHR::null(), device.pipelines.cache, &[info], None)
    };
    Ok(made.map_err(|(_, code)| code).doing("compiling a pipeline")?[0])
}

impl Drop for RayPipeline {
    fn drop(&mut self) {
        let raw = self.raw;
        // SAFETY: retired objects are destroyed once the GPU is done with them.
        self.device.retire(move |device| unsafe { device.raw.destroy_pipeline(raw, None) });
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
        // SAFETY: the buffer is recording, and the pipeline is retired only after this recording.
        unsafe { self.device.raw.cmd_bind_pipeline(self.raw, POINT, pipeline.raw) };
        &pipeline.regions
    }
}
