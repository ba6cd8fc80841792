//! A host's fragment shader, drawn over a whole image. It has plain combined samplers in a set of its own.

use std::sync::Arc;

use ash::vk;

use super::device::Device;
use super::pipelines::PUSH_BYTES;
use super::shader::Module;
use super::shaders::{SAMPLER_LINEAR, SAMPLER_NEAREST, STAGES_WHOLE_PICTURE_VERT};
use super::{Attachments, Commands, Doing, Gpu, Graphics, Image, Load};
use crate::error::Result;

const COMBINED: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;
const FRAGMENT: vk::ShaderStageFlags = vk::ShaderStageFlags::FRAGMENT;

/// A colour whose alpha no shader is meant to give. It is left in the pixels that a shader discards.
const UNTOUCHED: [f32; 4] = [0.0, 0.0, 0.0, super::shaders::CUSTOM_UNTOUCHED];

pub(crate) struct HostPipeline {
    device: Arc<Device>,
    raw: vk::Pipeline,
    layout: vk::PipelineLayout,
    set_layout: vk::DescriptorSetLayout,
    /// One for each draw that may be in flight, each in a pool of its own.
    sets: Vec<(vk::DescriptorPool, vk::DescriptorSet)>,
    bindings: usize,
    format: vk::Format,
}

impl HostPipeline {
    /// `code` must be a valid fragment shader that keeps to the first `bindings` of set 0.
    pub fn new(gpu: &Gpu, code: &[u32], bindings: usize, format: vk::Format) -> Result<Self> {
        let (device, action) = (&gpu.device, "creating a stage's layout");
        device.check_not_lost()?;
        let mut pipeline = Self {
            device: device.clone(),
            raw: vk::Pipeline::null(),
            layout: vk::PipelineLayout::null(),
            set_layout: vk::DescriptorSetLayout::null(),
            sets: Vec::new(),
            bindings,
            format,
        };
        let sampler = vk::DescriptorSetLayoutBinding::default().descriptor_type(COMBINED).descriptor_count(1);
        let samplers: Vec<_> = (0..bindings as u32).map(|index| sampler.binding(index).stage_flags(FRAGMENT)).collect();
        let push = [vk::PushConstantRange::default().stage_flags(FRAGMENT).size(PUSH_BYTES)];
        // SAFETY: each object is made from live ones, and `drop` takes null handles.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&samplers);
            pipeline.set_layout = device.raw.create_descriptor_set_layout(&info, None).doing(action)?;
            let layouts = [pipeline.set_layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&push);
            pipeline.layout = device.raw.create_pipeline_layout(&info, None).doing(action)?;
        }
        let (state, fragment) =
            (Graphics::new(STAGES_WHOLE_PICTURE_VERT, None), Module::from_words(&device.raw, code)?);
        pipeline.raw =
            device.compile_graphics(&state, Some(&fragment), [format, vk::Format::UNDEFINED], pipeline.layout)?;
        Ok(pipeline)
    }

    fn add_set(&mut self) -> Result<()> {
        let (vulkan, action) = (&self.device.raw, "creating a stage's descriptors");
        let (sizes, layouts) = (
            [vk::DescriptorPoolSize { ty: COMBINED, descriptor_count: self.bindings.max(1) as u32 }],
            [self.set_layout],
        );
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

    /// Fills `target`, with an image for each binding. The last commands that used this `slot` must have run.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        slot: usize,
        images: &[&Image],
        push: &[u8; PUSH_BYTES as usize],
        target: &Image,
    ) -> Result<()> {
        assert!(images.len() == self.bindings && target.desc().format == self.format);
        while self.sets.len() <= slot {
            self.add_set()?;
        }
        commands.clear(target, UNTOUCHED);
        let (vulkan, set) = (&self.device.raw, self.sets[slot].1);
        for (binding, image) in (0..).zip(images) {
            commands.sampled(image);
            // Devices need not filter the formats with 32-bit channels.
            let filter =
                if image.desc().format == vk::Format::R16G16B16A16_SFLOAT { SAMPLER_LINEAR } else { SAMPLER_NEAREST };
            let sampler = self.device.bindless.samplers[filter as usize];
            let info =
                [vk::DescriptorImageInfo { sampler, image_view: image.view, image_layout: vk::ImageLayout::GENERAL }];
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(COMBINED);
            // SAFETY: no commands in flight use this slot's set, and `&mut self` keeps other threads from it.
            unsafe { vulkan.update_descriptor_sets(&[write.image_info(&info)], &[]) };
        }
        commands.render(Attachments { size: target.size(), color: Some((target, Load::Keep)), depth: None }, |pass| {
            let (raw, point) = (pass.commands.raw, vk::PipelineBindPoint::GRAPHICS);
            // SAFETY: the pipeline was made for this format and layout. Every other pass binds its own sets again.
            unsafe {
                vulkan.cmd_bind_pipeline(raw, point, self.raw);
                vulkan.cmd_bind_descriptor_sets(raw, point, self.layout, 0, &[set], &[]);
                vulkan.cmd_push_constants(raw, self.layout, FRAGMENT, 0, push);
            }
            pass.draw(3, 1);
            Ok(())
        })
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
