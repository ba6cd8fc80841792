//! A host's fragment shader, drawn over a whole image. It has plain combined samplers in a set of its own.

use std::sync::Arc;

use ash::vk;

use super::device::Device;
use super::pipelines::{Module, PUSH_BYTES};
use super::shaders::{CUSTOM_WHOLE_PICTURE_VERT, SAMPLER_LINEAR, SAMPLER_NEAREST};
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
    pool: vk::DescriptorPool,
    /// One for each frame in flight.
    sets: Vec<vk::DescriptorSet>,
    bindings: usize,
    format: vk::Format,
}

impl HostPipeline {
    /// `code` must be a valid fragment shader that keeps to the first `bindings` of set 0.
    pub fn new(gpu: &Gpu, code: &[u32], bindings: usize, format: vk::Format, frames: usize) -> Result<Self> {
        let (device, action) = (&gpu.device, "creating a stage's layout");
        device.check_not_lost()?;
        let mut pipeline = Self {
            device: device.clone(),
            raw: vk::Pipeline::null(),
            layout: vk::PipelineLayout::null(),
            set_layout: vk::DescriptorSetLayout::null(),
            pool: vk::DescriptorPool::null(),
            sets: Vec::new(),
            bindings,
            format,
        };
        let sampler = vk::DescriptorSetLayoutBinding::default().descriptor_type(COMBINED).descriptor_count(1);
        let samplers: Vec<_> = (0..bindings as u32).map(|index| sampler.binding(index).stage_flags(FRAGMENT)).collect();
        let sizes = [vk::DescriptorPoolSize { ty: COMBINED, descriptor_count: (bindings * frames).max(1) as u32 }];
        let push = [vk::PushConstantRange::default().stage_flags(FRAGMENT).size(PUSH_BYTES)];
        // SAFETY: each object is made from live ones, and `drop` takes null handles.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&samplers);
            pipeline.set_layout = device.raw.create_descriptor_set_layout(&info, None).doing(action)?;
            let layouts = vec![pipeline.set_layout; frames];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts[..1]).push_constant_ranges(&push);
            pipeline.layout = device.raw.create_pipeline_layout(&info, None).doing(action)?;
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(frames as u32).pool_sizes(&sizes);
            pipeline.pool = device.raw.create_descriptor_pool(&info, None).doing(action)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pipeline.pool).set_layouts(&layouts);
            pipeline.sets = device.raw.allocate_descriptor_sets(&info).doing(action)?;
        }
        let (state, fragment) =
            (Graphics::new(CUSTOM_WHOLE_PICTURE_VERT, None), Module::from_words(&device.raw, code)?);
        pipeline.raw =
            device.compile_graphics(&state, Some(&fragment), [format, vk::Format::UNDEFINED], pipeline.layout)?;
        Ok(pipeline)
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
        commands.clear(target, UNTOUCHED);
        let (vulkan, set) = (&self.device.raw, self.sets[slot]);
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
        let Self { raw, layout, set_layout, pool, .. } = *self;
        // SAFETY: retired objects are destroyed once the GPU is done with them.
        self.device.retire(move |device| unsafe {
            device.raw.destroy_pipeline(raw, None);
            device.raw.destroy_pipeline_layout(layout, None);
            device.raw.destroy_descriptor_pool(pool, None);
            device.raw.destroy_descriptor_set_layout(set_layout, None);
        });
    }
}
