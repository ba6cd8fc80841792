//! Has the driver compile each kind of pipeline.

use ash::vk;

use super::Doing;
use super::device::Device;
use super::pipelines::{Blend, DepthTest, Formats, Graphics, Key, RayShaders};
use super::shader::{Module, Shader};
use crate::error::Result;

impl Device {
    /// Compiles it unless another thread has, or is doing so.
    pub(super) fn pipeline(&self, key: Key) -> Result<vk::Pipeline> {
        let name = match key {
            Key::Compute(shader) | Key::Rays(RayShaders { generation: shader, .. }) => shader.name,
            Key::Graphics(state, _) => state.fragment.unwrap_or(state.vertex).name,
        };
        let place = self.pipelines.place_of(key, name);
        let mut pipeline = place.lock();
        if *pipeline == vk::Pipeline::null() {
            *pipeline = self.compile(key).map_err(|error| error.within(name))?;
            self.set_name(*pipeline, name);
        }
        Ok(*pipeline)
    }

    fn compile(&self, key: Key) -> Result<vk::Pipeline> {
        match key {
            Key::Compute(shader) => {
                let module = Module::new(&self.raw, &shader)?;
                let stage = module.stage(vk::ShaderStageFlags::COMPUTE);
                let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.pipelines.layout);
                // SAFETY: every built-in shader fits the one layout.
                let made = unsafe { self.raw.create_compute_pipelines(self.pipelines.cache, &[info], None) };
                Ok(made.map_err(|(_, code)| code).doing("compiling a pipeline")?[0])
            }
            Key::Graphics(state, formats) => {
                let fragment = state.fragment.as_ref().map(|shader| Module::new(&self.raw, shader)).transpose()?;
                self.compile_graphics(&state, fragment.as_ref(), formats, self.pipelines.layout)
            }
            Key::Rays(shaders) => compile_rays(self, shaders),
        }
    }

    /// `fragment` stands in for the state's own, so that it can be a host's.
    pub(super) fn compile_graphics(
        &self,
        state: &Graphics,
        fragment: Option<&Module>,
        [color, depth]: Formats,
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline> {
        let vertex = Module::new(&self.raw, &state.vertex)?;
        let mut stages = vec![vertex.stage(vk::ShaderStageFlags::VERTEX)];
        stages.extend(fragment.map(|module| module.stage(vk::ShaderStageFlags::FRAGMENT)));
        let (one, rest) = (vk::BlendFactor::ONE, vk::BlendFactor::ONE_MINUS_SRC_ALPHA);
        let blend = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(state.blend != Blend::Replace)
            .color_blend_op(if state.blend == Blend::Max { vk::BlendOp::MAX } else { vk::BlendOp::ADD })
            .src_color_blend_factor(one)
            .dst_color_blend_factor(rest)
            .src_alpha_blend_factor(one)
            .dst_alpha_blend_factor(rest)];
        let (colors, color_count) = ([color], usize::from(color != vk::Format::UNDEFINED));

        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(state.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(if state.cull_back_faces { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE })
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let test = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(state.depth == DepthTest::NearerWins)
            .depth_write_enable(state.depth == DepthTest::NearerWins)
            .depth_compare_op(vk::CompareOp::GREATER);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blend[..color_count]);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colors[..color_count])
            .depth_attachment_format(depth);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&test)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout)
            .push_next(&mut rendering);
        // SAFETY: the shaders fit the layout, and all that `info` points at is alive.
        let made = unsafe { self.raw.create_graphics_pipelines(self.pipelines.cache, &[info], None) };
        Ok(made.map_err(|(_, code)| code).doing("compiling a pipeline")?[0])
    }
}

fn compile_rays(device: &Device, RayShaders { generation, kinds }: RayShaders) -> Result<vk::Pipeline> {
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
    let functions = ash::khr::ray_tracing_pipeline::Device::new(&device.instance.raw, &device.raw);
    // SAFETY: every built-in shader fits the one layout, and all that `info` points at is alive.
    let made = unsafe {
        functions.create_ray_tracing_pipelines(vk::DeferredOperationKHR::null(), device.pipelines.cache, &[info], None)
    };
    Ok(made.map_err(|(_, code)| code).doing("compiling a pipeline")?[0])
}
