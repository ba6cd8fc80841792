//! Has the driver compile each kind of pipeline.

use ash::vk;

use super::Doing;
use super::device::Device;
use super::pipelines::{Blend, DepthTest, Formats, Graphics, Key, RayShaders};
use super::shader::{Module, Shader, Variant};
use super::shaders::FEATURE_TAPS;
use crate::error::Result;

impl Device {
    /// Compiles it unless another thread has, or is doing so.
    pub(super) fn pipeline(&self, key: Key) -> Result<vk::Pipeline> {
        self.fill(&mut self.pipelines.place_of(key, key.name()).lock(), key, &Variant::default())
    }

    /// Compiles it into its place, unless that has it.
    pub(super) fn fill(&self, place: &mut vk::Pipeline, key: Key, variant: &Variant) -> Result<vk::Pipeline> {
        if *place == vk::Pipeline::null() {
            *place = self.compile(key, variant).map_err(|error| error.within(key.name()))?;
            self.set_name(*place, key.name());
            if let (Key::Compute(shader), true) = (key, self.adapter.capabilities.reports_statistics) {
                self.log_statistics(*place, &shader.label());
            }
        }
        Ok(*place)
    }

    fn module(&self, shader: &Shader, variant: &Variant) -> Result<Module<'_>> {
        let takes_taps = self.adapter.capabilities.max_anisotropy <= 1.0;
        Module::new(&self.raw, shader, variant, if takes_taps { FEATURE_TAPS } else { 0 })
    }

    fn compile(&self, key: Key, variant: &Variant) -> Result<vk::Pipeline> {
        match key {
            Key::Compute(shader) => self.compile_compute(&self.module(&shader, variant)?, self.pipelines.layout),
            Key::Graphics(state, formats) => {
                let fragment = state.fragment.map(|shader| self.module(&shader, variant)).transpose()?;
                self.compile_graphics(&state, fragment.as_ref(), formats, self.pipelines.layout)
            }
            Key::Rays(shaders) => compile_rays(self, shaders, variant),
        }
    }

    pub(super) fn compile_compute(&self, module: &Module, layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
        let specialization = module.specialization();
        let stage = module.stage(vk::ShaderStageFlags::COMPUTE, &specialization);
        let info = vk::ComputePipelineCreateInfo::default().flags(self.pipeline_flags()).stage(stage).layout(layout);
        // SAFETY: the shader fits the layout.
        let made = unsafe { self.raw.create_compute_pipelines(self.pipelines.cache, &[info], None) };
        Ok(made.map_err(|(_, code)| code).doing("compiling a pipeline")?[0])
    }

    /// `fragment` stands in for the state's own, so that it can be a host's.
    pub(super) fn compile_graphics(
        &self,
        state: &Graphics,
        fragment: Option<&Module>,
        [color, depth]: Formats,
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline> {
        let vertex = self.module(&state.vertex, &Variant::default())?;
        let specializations = [vertex.specialization(), fragment.map(Module::specialization).unwrap_or_default()];
        let mut stages = vec![vertex.stage(vk::ShaderStageFlags::VERTEX, &specializations[0])];
        stages.extend(fragment.map(|module| module.stage(vk::ShaderStageFlags::FRAGMENT, &specializations[1])));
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

fn compile_rays(
    device: &Device,
    RayShaders { generation, kinds }: RayShaders,
    variant: &Variant,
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

    let modules = shaders.iter().map(|(shader, _)| device.module(shader, variant)).collect::<Result<Vec<_>>>()?;
    let specializations: Vec<_> = modules.iter().map(Module::specialization).collect();
    let stages: Vec<_> = (0..modules.len()).map(|at| modules[at].stage(shaders[at].1, &specializations[at])).collect();
    let info = vk::RayTracingPipelineCreateInfoKHR::default().stages(&stages).groups(&groups);
    let info = info.max_pipeline_ray_recursion_depth(1).layout(device.pipelines.layout);
    let functions = ash::khr::ray_tracing_pipeline::Device::new(&device.instance.raw, &device.raw);
    // SAFETY: every built-in shader fits the one layout, and all that `info` points at is alive.
    let made = unsafe {
        functions.create_ray_tracing_pipelines(vk::DeferredOperationKHR::null(), device.pipelines.cache, &[info], None)
    };
    Ok(made.map_err(|(_, code)| code).doing("compiling a pipeline")?[0])
}
