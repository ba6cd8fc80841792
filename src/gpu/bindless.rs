//! The one descriptor set through which shaders reach every image and sampler.

use ash::vk;
use parking_lot::Mutex;

use super::Doing;
use super::shaders::{
    SAMPLER_COUNT, SAMPLER_LINEAR, SAMPLER_NEAREST, SAMPLER_ONE_LEVEL, SAMPLER_PANORAMA, SAMPLER_SHADOW,
};
use crate::error::{Result, ensure};
use crate::limits::MAX_TEXTURES;

/// Render targets take slots too, and so do textures that wait to be destroyed.
/// A texture may have two images.
const SAMPLED_SLOTS: u32 = 2 * MAX_TEXTURES as u32 + 16_384;
const STORAGE_SLOTS: u32 = 32_768;

/// The slot of a material's sampler. Wraps count repeat, mirror, clamp; filters count linear, nearest,
/// and for mips, none.
pub(crate) fn sampler_index(wrap_u: u32, wrap_v: u32, magnify: u32, minify: u32, mip: u32) -> u32 {
    wrap_u + 3 * (wrap_v + 3 * (magnify + 2 * (minify + 2 * mip)))
}

/// Whether a sampler filters linearly and between levels. Some drivers filter linearly whenever anisotropy is on,
/// which would blur pixel art.
pub(super) fn takes_anisotropy(index: u32) -> bool {
    (0..2).any(|mip| (sampler_index(0, 0, 0, 0, mip)..=sampler_index(2, 2, 0, 0, mip)).contains(&index))
}

#[derive(Clone, Copy)]
pub(super) enum Binding {
    Sampled = 0,
    Storage = 1,
}

#[derive(Default)]
struct Slots {
    highest: u32,
    free: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Bindless {
    pub set: vk::DescriptorSet,
    pub layout: vk::DescriptorSetLayout,
    /// Of set 1, which holds a frame's constants.
    pub constants_layout: vk::DescriptorSetLayout,
    pub samplers: Vec<vk::Sampler>,
    pool: vk::DescriptorPool,
    /// Also keeps two threads from writing the set at once.
    slots: Mutex<[Slots; 2]>,
}

impl Bindless {
    pub fn create(&mut self, device: &ash::Device, anisotropy: f32) -> Result<()> {
        for index in 0..SAMPLER_COUNT {
            // SAFETY: the description is within the device's limits.
            let sampler = unsafe { device.create_sampler(&describe_sampler(index, anisotropy), None) };
            self.samplers.push(sampler.doing("creating a sampler")?);
        }
        let sizes = [
            (vk::DescriptorType::SAMPLED_IMAGE, SAMPLED_SLOTS),
            (vk::DescriptorType::STORAGE_IMAGE, STORAGE_SLOTS),
            (vk::DescriptorType::SAMPLER, SAMPLER_COUNT),
        ]
        .map(|(ty, descriptor_count)| vk::DescriptorPoolSize { ty, descriptor_count });
        let binding = |index: usize, ty, count| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(index as u32).descriptor_type(ty);
            binding.descriptor_count(count).stage_flags(vk::ShaderStageFlags::ALL)
        };
        let bindings: [_; 3] =
            std::array::from_fn(|index| binding(index, sizes[index].ty, sizes[index].descriptor_count));
        let flags = [vk::DescriptorBindingFlags::PARTIALLY_BOUND
            | vk::DescriptorBindingFlags::UPDATE_AFTER_BIND
            | vk::DescriptorBindingFlags::UPDATE_UNUSED_WHILE_PENDING; 3];
        let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let layout = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL)
            .bindings(&bindings)
            .push_next(&mut flags);
        let constants = [binding(0, vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC, 1)];
        let constants = vk::DescriptorSetLayoutCreateInfo::default().bindings(&constants);
        let pool = vk::DescriptorPoolCreateInfo::default().flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND);
        let samplers: Vec<_> = self.samplers.iter().map(|it| vk::DescriptorImageInfo::default().sampler(*it)).collect();

        let action = "creating the table of images";
        // SAFETY: the device is asked whether it takes so many descriptors, and the set is new.
        unsafe {
            let mut support = vk::DescriptorSetLayoutSupport::default();
            device.get_descriptor_set_layout_support(&layout, &mut support);
            let is_supported = support.supported == vk::TRUE;
            ensure!(is_supported, Unsupported, "this device cannot hold {SAMPLED_SLOTS} images in one table");
            self.layout = device.create_descriptor_set_layout(&layout, None).doing(action)?;
            self.constants_layout = device.create_descriptor_set_layout(&constants, None).doing(action)?;
            self.pool = device.create_descriptor_pool(&pool.max_sets(1).pool_sizes(&sizes), None).doing(action)?;
            let layouts = [self.layout];
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool).set_layouts(&layouts);
            self.set = device.allocate_descriptor_sets(&info).doing(action)?[0];
            let write = vk::WriteDescriptorSet::default().dst_set(self.set).dst_binding(2);
            device.update_descriptor_sets(
                &[write.descriptor_type(vk::DescriptorType::SAMPLER).image_info(&samplers)],
                &[],
            );
        }
        Ok(())
    }

    /// Puts a view of an image in the general layout into a free slot.
    pub fn add(&self, device: &ash::Device, binding: Binding, view: vk::ImageView) -> Result<u32> {
        let (kind, capacity) = match binding {
            Binding::Sampled => (vk::DescriptorType::SAMPLED_IMAGE, SAMPLED_SLOTS),
            Binding::Storage => (vk::DescriptorType::STORAGE_IMAGE, STORAGE_SLOTS),
        };
        let slots = &mut self.slots.lock()[binding as usize];
        let slot = match slots.free.pop() {
            Some(slot) => slot,
            None => {
                ensure!(slots.highest + 1 < capacity, Limit, "an engine holds at most {capacity} images");
                slots.highest += 1;
                slots.highest
            }
        };
        let image = [vk::DescriptorImageInfo::default().image_view(view).image_layout(vk::ImageLayout::GENERAL)];
        let write =
            vk::WriteDescriptorSet::default().dst_set(self.set).dst_binding(binding as u32).dst_array_element(slot);
        // SAFETY: slots are freed only once the GPU is done with them, and the lock is held.
        unsafe { device.update_descriptor_sets(&[write.descriptor_type(kind).image_info(&image)], &[]) };
        Ok(slot)
    }

    pub fn remove(&self, binding: Binding, slot: u32) {
        self.slots.lock()[binding as usize].free.push(slot);
    }

    pub unsafe fn destroy(&mut self, device: &ash::Device) {
        // SAFETY: the caller has waited for the GPU.
        unsafe {
            device.destroy_descriptor_pool(self.pool, None);
            device.destroy_descriptor_set_layout(self.layout, None);
            device.destroy_descriptor_set_layout(self.constants_layout, None);
            self.samplers.iter().for_each(|sampler| device.destroy_sampler(*sampler, None));
        }
    }
}

fn describe_sampler(index: u32, anisotropy: f32) -> vk::SamplerCreateInfo<'static> {
    use vk::SamplerAddressMode as Mode;
    let like = match index {
        SAMPLER_LINEAR => sampler_index(2, 2, 0, 0, 0),
        SAMPLER_NEAREST => sampler_index(2, 2, 1, 1, 1),
        SAMPLER_SHADOW | SAMPLER_ONE_LEVEL => sampler_index(2, 2, 0, 0, 1),
        SAMPLER_PANORAMA => sampler_index(0, 2, 0, 0, 0),
        _ => index,
    };
    let wrap = |digit: u32| [Mode::REPEAT, Mode::MIRRORED_REPEAT, Mode::CLAMP_TO_EDGE][digit as usize % 3];
    let filter = |digit: u32| [vk::Filter::LINEAR, vk::Filter::NEAREST][digit as usize % 2];
    let (magnify, minify, mip) = (filter(like / 9), filter(like / 18), like / 36);
    vk::SamplerCreateInfo::default()
        .address_mode_u(wrap(like))
        .address_mode_v(wrap(like / 3))
        .address_mode_w(wrap(like / 3))
        .mag_filter(magnify)
        .min_filter(minify)
        .mipmap_mode(if mip == 0 { vk::SamplerMipmapMode::LINEAR } else { vk::SamplerMipmapMode::NEAREST })
        // The specification's way to use one level and still tell minifying from magnifying.
        .max_lod(if mip == 2 { 0.25 } else { vk::LOD_CLAMP_NONE })
        .anisotropy_enable(takes_anisotropy(index) && anisotropy > 1.0)
        .max_anisotropy(anisotropy)
        .compare_enable(index == SAMPLER_SHADOW)
        .compare_op(vk::CompareOp::GREATER_OR_EQUAL)
}
