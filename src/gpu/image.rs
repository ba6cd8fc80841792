//! Images. Each is used in the general layout alone, so passes need only memory barriers.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;
use gpu_allocator::vulkan::AllocationScheme;

use super::backing::Backing;
use super::bindless::Binding;
use super::device::Device;
use super::{Doing, SampledId, StorageId};
use crate::error::{Result, ensure};

/// What an image is for, besides being sampled and copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImageUsage {
    Texture,
    Storage,
    /// A colour or depth attachment.
    Attachment,
    StorageAndAttachment,
    /// `R32_SFLOAT` that shaders write as `R32_UINT`, which has atomics. It can be drawn into too.
    AtomicFloat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageDesc {
    pub size: UVec2,
    pub format: vk::Format,
    pub usage: ImageUsage,
    pub mip_levels: u32,
    /// Six layers, sampled as a cube and stored to as an array.
    pub cube: bool,
    /// With more than 0 it has three dimensions.
    pub depth: u32,
    /// With more than 0 it is an array.
    pub layers: u32,
    /// Where shaders get red, green, blue and alpha from. Only a texture may have others than its own.
    pub swizzle: [vk::ComponentSwizzle; 4],
}

impl ImageDesc {
    pub fn new(size: UVec2, format: vk::Format, usage: ImageUsage) -> Self {
        Self { size, format, usage, mip_levels: 1, cube: false, depth: 0, layers: 0, swizzle: Default::default() }
    }

    /// With every mip level down to one texel.
    #[must_use]
    pub fn with_mips(self) -> Self {
        Self { mip_levels: self.size.max_element().ilog2() + 1, ..self }
    }

    pub fn level_size(&self, level: u32) -> UVec2 {
        (self.size >> level).max(UVec2::ONE)
    }

    pub fn level_depth(&self, level: u32) -> u32 {
        (self.depth >> level).max(1)
    }

    /// Of all its texels, tightly packed. Its format must be one that frames draw into.
    pub fn bytes(&self) -> usize {
        let texel = match self.format {
            vk::Format::R32G32B32A32_UINT | vk::Format::R32G32B32A32_SFLOAT => 16,
            vk::Format::R16G16B16A16_SFLOAT | vk::Format::R32G32_UINT => 8,
            vk::Format::R32_SFLOAT | vk::Format::R32_UINT | vk::Format::D32_SFLOAT | vk::Format::R8G8B8A8_UNORM => 4,
            other => unreachable!("no frame draws into {other:?}"),
        };
        let texels: usize = (0..self.mip_levels).map(|level| self.level_size(level).element_product() as usize).sum();
        texels * (self.level_depth(0) * self.whole().layer_count) as usize * texel
    }

    pub(super) fn is_depth(&self) -> bool {
        self.format == vk::Format::D32_SFLOAT
    }

    pub(super) fn whole(&self) -> vk::ImageSubresourceRange {
        let aspect = if self.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect);
        range.level_count(self.mip_levels).layer_count(if self.cube { 6 } else { self.layers.max(1) })
    }

    pub(super) fn level(&self, level: u32) -> vk::ImageSubresourceLayers {
        let whole = self.whole();
        vk::ImageSubresourceLayers::default()
            .aspect_mask(whole.aspect_mask)
            .mip_level(level)
            .layer_count(whole.layer_count)
    }

    pub(super) fn usage_flags(&self) -> vk::ImageUsageFlags {
        use vk::ImageUsageFlags as Usage;
        let attachment = if self.is_depth() { Usage::DEPTH_STENCIL_ATTACHMENT } else { Usage::COLOR_ATTACHMENT };
        let own = match self.usage {
            ImageUsage::Texture => Usage::empty(),
            ImageUsage::Storage => Usage::STORAGE,
            ImageUsage::Attachment => attachment,
            ImageUsage::StorageAndAttachment | ImageUsage::AtomicFloat => Usage::STORAGE | attachment,
        };
        own | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST
    }
}

/// An image with its views and their slots in the bindless table. Its contents start undefined.
pub(crate) struct Image {
    pub(super) raw: vk::Image,
    /// Of all levels.
    pub(super) view: vk::ImageView,
    pub(super) backing: Arc<Backing>,
    pub(super) levels: Vec<(vk::ImageView, StorageId)>,
    sampled: SampledId,
    desc: ImageDesc,
    device: Arc<Device>,
}

impl Image {
    /// An image in the undefined layout. `back` must return memory that meets the needs that it is told.
    pub(super) fn backed_by(
        device: &Arc<Device>,
        name: &str,
        desc: ImageDesc,
        back: impl FnOnce(vk::MemoryRequirements, AllocationScheme) -> Result<Arc<Backing>>,
    ) -> Result<Self> {
        let UVec2 { x: width, y: height } = desc.size;
        let limits = &device.adapter.properties.limits;
        let limit = match desc {
            ImageDesc { depth: 1.., .. } => limits.max_image_dimension3_d,
            ImageDesc { cube: true, .. } => limits.max_image_dimension_cube,
            _ => device.adapter.capabilities.max_image_size,
        };
        let (deep, most) =
            (desc.depth.max(desc.layers), if desc.depth > 0 { limit } else { limits.max_image_array_layers });
        ensure!(deep <= most, Limit, "{name} would have a depth of {deep}, over this device's limit of {most}");
        ensure!(desc.size.min_element() > 0, InvalidArgument, "{name} would be {width}x{height}");
        ensure!(
            width.max(height) <= limit,
            Limit,
            "{name} would be {width}x{height}, over this device's limit of {limit}"
        );
        let (flags, storage_format) = match desc.usage {
            ImageUsage::AtomicFloat => (vk::ImageCreateFlags::MUTABLE_FORMAT, vk::Format::R32_UINT),
            _ if desc.cube => (vk::ImageCreateFlags::CUBE_COMPATIBLE, desc.format),
            _ => (vk::ImageCreateFlags::empty(), desc.format),
        };
        let (sharing, families) = device.sharing(desc.usage == ImageUsage::Texture);
        let info = vk::ImageCreateInfo::default()
            .sharing_mode(sharing)
            .queue_family_indices(&families)
            .flags(flags)
            .image_type(if desc.depth > 0 { vk::ImageType::TYPE_3D } else { vk::ImageType::TYPE_2D })
            .format(desc.format)
            .extent(vk::Extent3D { width, height, depth: desc.level_depth(0) })
            .mip_levels(desc.mip_levels)
            .array_layers(desc.whole().layer_count)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(desc.usage_flags());
        // SAFETY: the size is within the limits, and Fra uses only formats that the features it needs guarantee.
        let raw = unsafe { device.raw.create_image(&info, None) }
            .doing("creating an image")
            .map_err(|error| error.within(name))?;
        // SAFETY: the image is live, and nothing has used it if it gets no memory.
        let backing = unsafe {
            back(device.raw.get_image_memory_requirements(raw), AllocationScheme::DedicatedImage(raw))
                .inspect_err(|_| device.raw.destroy_image(raw, None))
        }?;
        let mut image = Self {
            raw,
            view: vk::ImageView::null(),
            backing,
            levels: Vec::new(),
            sampled: SampledId::default(),
            desc,
            device: device.clone(),
        };
        let (memory, offset) = image.backing.held.place();
        // SAFETY: the memory that is bound meets the image's requirements.
        unsafe { device.raw.bind_image_memory(raw, memory, offset) }.doing("binding an image")?;
        device.set_name(raw, name);

        let plain = if desc.depth > 0 {
            vk::ImageViewType::TYPE_3D
        } else if desc.layers > 0 {
            vk::ImageViewType::TYPE_2D_ARRAY
        } else {
            vk::ImageViewType::TYPE_2D
        };
        image.view =
            image.create_view(if desc.cube { vk::ImageViewType::CUBE } else { plain }, desc.format, desc.whole())?;
        image.sampled = SampledId(device.bindless.add(&device.raw, Binding::Sampled, image.view)?);
        if info.usage.contains(vk::ImageUsageFlags::STORAGE) {
            for level in 0..desc.mip_levels {
                let kind = if desc.cube { vk::ImageViewType::TYPE_2D_ARRAY } else { plain };
                let view =
                    image.create_view(kind, storage_format, desc.whole().base_mip_level(level).level_count(1))?;
                image.levels.push((view, StorageId::default()));
                image.levels[level as usize].1 = StorageId(device.bindless.add(&device.raw, Binding::Storage, view)?);
            }
        }
        Ok(image)
    }

    pub fn desc(&self) -> &ImageDesc {
        &self.desc
    }

    pub fn size(&self) -> UVec2 {
        self.desc.size
    }

    /// The id, without declaring a use: for images that only uploads write, and for ids that are stored
    /// in a buffer and declared by the passes that read them.
    pub fn id(&self) -> SampledId {
        self.sampled
    }

    fn create_view(
        &self,
        kind: vk::ImageViewType,
        format: vk::Format,
        range: vk::ImageSubresourceRange,
    ) -> Result<vk::ImageView> {
        let [r, g, b, a] = self.desc.swizzle;
        let info = vk::ImageViewCreateInfo::default().image(self.raw).view_type(kind).format(format);
        let info = info.subresource_range(range).components(vk::ComponentMapping { r, g, b, a });
        // SAFETY: the image has memory, and was made for this kind of view.
        unsafe { self.device.raw.create_image_view(&info, None) }.doing("creating an image view")
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        let (raw, view, sampled) = (self.raw, self.view, self.sampled);
        let levels = std::mem::take(&mut self.levels);
        self.device.retire(move |device| {
            let levels = levels.into_iter().map(|(view, id)| (view, Binding::Storage, id.0));
            for (view, binding, slot) in levels.chain([(view, Binding::Sampled, sampled.0)]) {
                // SAFETY: retired objects are destroyed once the GPU is done with them.
                unsafe { device.raw.destroy_image_view(view, None) };
                if slot != 0 {
                    device.bindless.remove(binding, slot);
                }
            }
            // SAFETY: as above.
            unsafe { device.raw.destroy_image(raw, None) };
        });
    }
}
