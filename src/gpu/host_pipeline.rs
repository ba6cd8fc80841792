//! A host's fragment or compute shader, run over a whole image. It has plain bindings in a set of its own.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::device::Device;
use super::pipelines::PUSH_BYTES;
use super::shader::Module;
use super::shaders::STAGES_WHOLE_PICTURE_VERT;
use super::{Attachments, Buffer, Commands, Doing, Gpu, Graphics, Image, Load};
use crate::error::{Result, ensure};

/// What a binding holds.
#[derive(Clone, Copy)]
pub(crate) enum Bound<I, B> {
    /// With its sampler's slot.
    Sampled(I, u32),
    Buffer(B),
    /// The image that a compute shader fills.
    Target,
}

pub(crate) struct HostPipeline {
    device: Arc<Device>,
    raw: vk::Pipeline,
    layout: vk::PipelineLayout,
    set_layout: vk::DescriptorSetLayout,
    /// One for each run that may be in flight, each in a pool of its own.
    sets: Vec<(vk::DescriptorPool, vk::DescriptorSet)>,
    bindings: Vec<vk::DescriptorType>,
    format: vk::Format,
    /// The shape of a compute shader's workgroups.
    group: Option<UVec2>,
}

impl<I, B> Bound<I, B> {
    fn kind(&self) -> vk::DescriptorType {
        match self {
            Self::Sampled(..) => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::Buffer(_) => vk::DescriptorType::STORAGE_BUFFER,
            Self::Target => vk::DescriptorType::STORAGE_IMAGE,
        }
    }
}

impl HostPipeline {
    /// `code` must be a valid shader that keeps to these bindings of set 0.
    pub fn new(
        gpu: &Gpu,
        code: &[u32],
        bindings: &[Bound<(), ()>],
        group: Option<UVec2>,
        format: vk::Format,
    ) -> Result<Self> {
        let (device, action) = (&gpu.device, "creating a stage's layout");
        device.check_not_lost()?;
        let limits = &device.adapter.properties.limits;
        let [width, height, _] = limits.max_compute_work_group_size;
        let fits = |it: UVec2| {
            it.element_product() <= limits.max_compute_work_group_invocations && it.x <= width && it.y <= height
        };
        ensure!(group.is_none_or(fits), Limit, "its workgroups are larger than this device allows");
        let mut pipeline = Self {
            device: device.clone(),
            raw: vk::Pipeline::null(),
            layout: vk::PipelineLayout::null(),
            set_layout: vk::DescriptorSetLayout::null(),
            sets: Vec::new(),
            bindings: bindings.iter().map(Bound::kind).collect(),
            format,
            group,
        };
        let one = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(pipeline.stage());
        let all: Vec<_> =
            (0..).zip(&pipeline.bindings).map(|(index, kind)| one.binding(index).descriptor_type(*kind)).collect();
        let push = [vk::PushConstantRange::default().stage_flags(pipeline.stage()).size(PUSH_BYTES)];
        // SAFETY: each object is made from live ones, and `drop` takes null handles.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&all);
            pipeline.set_layout = device.raw.create_descriptor_set_layout(&info, None).doing(action)?;
            let layouts = [pipeline.set_layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&push);
            pipeline.layout = device.raw.create_pipeline_layout(&info, None).doing(action)?;
        }
        let (state, module) = (Graphics::new(STAGES_WHOLE_PICTURE_VERT, None), Module::from_words(&device.raw, code)?);
        pipeline.raw = match group {
            Some(_) => device.compile_compute(&module, pipeline.layout)?,
            None => device.compile_graphics(&state, Some(&module), [format, vk::Format::UNDEFINED], pipeline.layout)?,
        };
        Ok(pipeline)
    }

    fn stage(&self) -> vk::ShaderStageFlags {
        if self.group.is_some() { vk::ShaderStageFlags::COMPUTE } else { vk::ShaderStageFlags::FRAGMENT }
    }

    fn add_set(&mut self) -> Result<()> {
        let (vulkan, action) = (&self.device.raw, "creating a stage's descriptors");
        // A pool must have room for something.
        let kinds = self.bindings.iter().chain([&vk::DescriptorType::COMBINED_IMAGE_SAMPLER]);
        let sizes: Vec<_> = kinds.map(|ty| vk::DescriptorPoolSize { ty: *ty, descriptor_count: 1 }).collect();
        let layouts = [self.set_layout];
        // SAFETY: each object is made from live ones, and nothing has used a pool that gives no set.
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = vulkan.create_descriptor_pool(&info, None).doing(action)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let sets =
                vulkan.allocate_descriptor_sets(&info).inspect_err(|_| vulkan.destroy_descriptor_pool(pool, None));
            self.sets.push((pool, sets.doing(action)?[0]));
        }
        Ok(())
    }

    /// Writes `target`, but for the pixels that the shader leaves. The last commands that used this `slot` must have run.
    pub fn run(
        &mut self,
        commands: &mut Commands,
        slot: usize,
        bindings: &[Bound<&Image, &Buffer>],
        push: &[u8; PUSH_BYTES as usize],
        target: &Image,
    ) -> Result<()> {
        assert!(
            bindings.iter().map(Bound::kind).eq(self.bindings.iter().copied()) && target.desc().format == self.format
        );
        while self.sets.len() <= slot {
            self.add_set()?;
        }
        let (vulkan, set) = (&self.device.raw, self.sets[slot].1);
        for (binding, bound) in (0..).zip(bindings) {
            let (mut image, mut buffer) = (
                [vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL)],
                [vk::DescriptorBufferInfo::default()],
            );
            match *bound {
                Bound::Sampled(it, sampler) => {
                    commands.sampled(it);
                    (image[0].image_view, image[0].sampler) =
                        (it.view, self.device.bindless.samplers[sampler as usize]);
                }
                Bound::Buffer(it) => {
                    commands.read(it);
                    (buffer[0].buffer, buffer[0].range) = (it.raw, vk::WHOLE_SIZE);
                }
                Bound::Target => {
                    commands.storage(target);
                    image[0].image_view = target.view;
                }
            }
            let write =
                vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(bound.kind());
            let write =
                if matches!(bound, Bound::Buffer(_)) { write.buffer_info(&buffer) } else { write.image_info(&image) };
            // SAFETY: no commands in flight use this slot's set, and `&mut self` keeps other threads from it.
            unsafe { vulkan.update_descriptor_sets(&[write], &[]) };
        }
        // SAFETY: the pipeline was made for this format and layout. Every other pass has its own sets bound again.
        let bind = |raw, point| unsafe {
            vulkan.cmd_bind_pipeline(raw, point, self.raw);
            vulkan.cmd_bind_descriptor_sets(raw, point, self.layout, 0, &[set], &[]);
            vulkan.cmd_push_constants(raw, self.layout, self.stage(), 0, push);
        };
        let Some(group) = self.group else {
            return commands.render(
                Attachments { size: target.size(), color: Some((target, Load::Keep)), depth: None },
                |pass| {
                    bind(pass.commands.raw, vk::PipelineBindPoint::GRAPHICS);
                    pass.draw(3, 1);
                    Ok(())
                },
            );
        };
        commands.begin_pass();
        bind(commands.raw, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: a pipeline and its set are bound, and no picture is 65,535 pixels wide.
        unsafe {
            vulkan.cmd_dispatch(commands.raw, target.size().x.div_ceil(group.x), target.size().y.div_ceil(group.y), 1)
        };
        commands.bind_sets(vk::PipelineBindPoint::COMPUTE);
        Ok(())
    }
}

impl Drop for HostPipeline {
    fn drop(&mut self) {
        let (sets, Self { raw, layout, set_layout, .. }) = (std::mem::take(&mut self.sets), &*self);
        let (raw, layout, set_layout) = (*raw, *layout, *set_layout);
        // SAFETY: retired objects are destroyed once the GPU is done with them.
        self.device.retire(move |device| unsafe {
            device.raw.destroy_pipeline(raw, None);
            device.raw.destroy_pipeline_layout(layout, None);
            sets.into_iter().for_each(|(pool, _)| device.raw.destroy_descriptor_pool(pool, None));
            device.raw.destroy_descriptor_set_layout(set_layout, None);
        });
    }
}
