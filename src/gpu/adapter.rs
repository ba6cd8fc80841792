//! Chooses a physical device, and creates the logical one with the features that Fra uses.

use std::ffi::CStr;

use ash::{ext, khr, vk};

use super::Doing;
use super::instance::Instance;
use crate::error::{Result, error};

const RAY_TRACING_EXTENSIONS: [&CStr; 3] =
    [khr::acceleration_structure::NAME, khr::ray_tracing_pipeline::NAME, khr::deferred_host_operations::NAME];
/// A transfer queue may copy only whole tiles. One is used if this many rows of blocks are a whole number of them.
pub(super) const BAND_ROWS: u32 = 16;
const NVIDIA: u32 = 0x10de;
/// The system's own kind of handle, and the extensions that export memory and semaphores as such.
pub(super) const MEMORY_HANDLE: vk::ExternalMemoryHandleTypeFlags = if cfg!(windows) {
    vk::ExternalMemoryHandleTypeFlags::OPAQUE_WIN32
} else {
    vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD
};
pub(super) const SEMAPHORE_HANDLE: vk::ExternalSemaphoreHandleTypeFlags = if cfg!(windows) {
    vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_WIN32
} else {
    vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD
};
const MEMORY_EXPORT: &CStr =
    if cfg!(windows) { khr::external_memory_win32::NAME } else { khr::external_memory_fd::NAME };
const SEMAPHORE_EXPORT: &CStr =
    if cfg!(windows) { khr::external_semaphore_win32::NAME } else { khr::external_semaphore_fd::NAME };

/// Roughly how much a device gets done in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strength {
    Low,
    Medium,
    High,
}

impl Strength {
    /// A software driver is for pictures, not frames, and so counts as strong. Cards of 6 GB report a little less.
    fn of(kind: vk::PhysicalDeviceType, memory_bytes: u64, has_ray_tracing: bool) -> Self {
        match (kind, memory_bytes >> 30) {
            (vk::PhysicalDeviceType::CPU, _) => Self::High,
            (vk::PhysicalDeviceType::INTEGRATED_GPU, _) | (_, ..3) => Self::Low,
            (_, 5..) if has_ray_tracing => Self::High,
            _ => Self::Medium,
        }
    }
}

/// What a device can do beyond what Fra requires.
#[derive(Clone, Debug)]
pub(crate) struct Capabilities {
    pub name: String,
    pub software: bool,
    pub strength: Strength,
    pub ray_tracing: bool,
    pub bc_textures: bool,
    /// The compute rasterizer needs them for depth and id in one word.
    pub int64_atomics: bool,
    /// Compare samplers work on `R32_SFLOAT`, which the compute rasterizer's shadow maps are.
    pub float_depth_compare: bool,
    /// `R32_SFLOAT` can be blended, so the graphics pipeline can draw into those maps too.
    pub float_blend: bool,
    /// NVIDIA's Hopper and Blackwell data-centre chips rasterize on a few of their cores, and fill
    /// pixels tens of times slower than they compute.
    pub small_graphics_pipeline: bool,
    pub max_image_size: u32,
    pub(super) max_object_bytes: u64,
    pub(super) max_anisotropy: f32,
    pub(super) swapchain: bool,
    pub(super) memory_budget: bool,
    pub(super) exports_memory: bool,
    pub(super) exports_semaphores: bool,
    /// See `statistics.rs`.
    pub(super) reports_statistics: bool,
    /// Nanoseconds, or 0 where the queue has no timestamps.
    pub(super) timestamp_period: f32,
    pub(super) timestamp_bits: u32,
}

impl Capabilities {
    /// The shape of the workgroups of a shader that runs over pixels. A CPU's images lie in rows, and its caches fetch
    /// ahead along them.
    pub(super) fn pixel_group(&self) -> glam::UVec2 {
        if self.software { glam::UVec2::new(128, 1) } else { glam::UVec2::splat(8) }
    }
}

pub(super) struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub queue_family: u32,
    /// A family that only copies, and so runs beside frames.
    pub transfer_family: Option<u32>,
    pub capabilities: Capabilities,
    pub device_uuid: [u8; 16],
    pub driver_uuid: [u8; 16],
    /// What a driver over another API, such as MoltenVK, has of the features that it may leave out.
    portability: Option<vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>>,
    missing: Vec<&'static str>,
}

#[derive(Default)]
struct Features {
    core: vk::PhysicalDeviceFeatures,
    v12: vk::PhysicalDeviceVulkan12Features<'static>,
    v13: vk::PhysicalDeviceVulkan13Features<'static>,
    acceleration: vk::PhysicalDeviceAccelerationStructureFeaturesKHR<'static>,
    tracing: vk::PhysicalDeviceRayTracingPipelineFeaturesKHR<'static>,
}

impl Features {
    /// The features without which Fra cannot run, under their names in the specification.
    fn required(&mut self) -> [(&'static str, &mut vk::Bool32); 22] {
        let Self { core, v12, v13, .. } = self;
        [
            ("multiDrawIndirect", &mut core.multi_draw_indirect),
            ("drawIndirectFirstInstance", &mut core.draw_indirect_first_instance),
            ("fragmentStoresAndAtomics", &mut core.fragment_stores_and_atomics),
            // Every shader declares the table's storage images.
            ("vertexPipelineStoresAndAtomics", &mut core.vertex_pipeline_stores_and_atomics),
            ("shaderClipDistance", &mut core.shader_clip_distance),
            ("shaderStorageImageExtendedFormats", &mut core.shader_storage_image_extended_formats),
            ("shaderSampledImageArrayDynamicIndexing", &mut core.shader_sampled_image_array_dynamic_indexing),
            ("shaderStorageImageArrayDynamicIndexing", &mut core.shader_storage_image_array_dynamic_indexing),
            ("bufferDeviceAddress", &mut v12.buffer_device_address),
            ("timelineSemaphore", &mut v12.timeline_semaphore),
            ("scalarBlockLayout", &mut v12.scalar_block_layout),
            ("runtimeDescriptorArray", &mut v12.runtime_descriptor_array),
            ("descriptorBindingPartiallyBound", &mut v12.descriptor_binding_partially_bound),
            ("descriptorBindingUpdateUnusedWhilePending", &mut v12.descriptor_binding_update_unused_while_pending),
            (
                "descriptorBindingSampledImageUpdateAfterBind",
                &mut v12.descriptor_binding_sampled_image_update_after_bind,
            ),
            (
                "descriptorBindingStorageImageUpdateAfterBind",
                &mut v12.descriptor_binding_storage_image_update_after_bind,
            ),
            ("shaderSampledImageArrayNonUniformIndexing", &mut v12.shader_sampled_image_array_non_uniform_indexing),
            ("dynamicRendering", &mut v13.dynamic_rendering),
            ("synchronization2", &mut v13.synchronization2),
            ("maintenance4", &mut v13.maintenance4),
            ("shaderDemoteToHelperInvocation", &mut v13.shader_demote_to_helper_invocation),
            ("shaderTerminateInvocation", &mut v13.shader_terminate_invocation),
        ]
    }

    fn chain(&mut self, ray_tracing: bool) -> vk::PhysicalDeviceFeatures2<'_> {
        let chain = vk::PhysicalDeviceFeatures2::default()
            .features(self.core)
            .push_next(&mut self.v12)
            .push_next(&mut self.v13);
        if ray_tracing { chain.push_next(&mut self.acceleration).push_next(&mut self.tracing) } else { chain }
    }
}

/// What a device can do with optimally tiled images of a format.
pub(super) fn format_features(
    instance: &Instance,
    device: vk::PhysicalDevice,
    format: vk::Format,
) -> vk::FormatFeatureFlags {
    // SAFETY: the device came from this instance.
    unsafe { instance.raw.get_physical_device_format_properties(device, format) }.optimal_tiling_features
}

impl Adapter {
    /// The device with this index or part of a name, or else the best that will do.
    pub fn choose(instance: &Instance, wanted: Option<&str>) -> Result<Self> {
        // SAFETY: the instance is alive.
        let devices = match unsafe { instance.raw.enumerate_physical_devices() } {
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            other => other.doing("listing devices")?,
        };
        let adapters = devices.into_iter().map(|raw| Self::inspect(instance, raw)).collect::<Result<Vec<_>>>()?;
        let found: Vec<_> = adapters.iter().enumerate().map(|(index, adapter)| adapter.describe(index)).collect();
        let found = if found.is_empty() { "none".to_owned() } else { found.join("; ") };
        let is_wanted = |index: usize, adapter: &Self| match wanted.map(|text| (text, text.parse::<usize>())) {
            Some((_, Ok(number))) if number < 16 => number == index,
            Some((text, _)) => adapter.capabilities.name.to_lowercase().contains(&text.to_lowercase()),
            None => true,
        };
        let usable =
            adapters.into_iter().enumerate().filter(|(index, it)| it.missing.is_empty() && is_wanted(*index, it));
        usable.map(|(_, adapter)| adapter).min_by_key(Self::rank).ok_or_else(|| match wanted {
            Some(text) => error!(Unsupported, "device {text:?} is not a usable Vulkan device. Devices: {found}"),
            None => error!(Unsupported, "no Vulkan device will do. Devices: {found}"),
        })
    }

    fn describe(&self, index: usize) -> String {
        match self.missing.join(", ") {
            missing if missing.is_empty() => format!("{index}: {}", self.capabilities.name),
            missing => format!("{index}: {}, which lacks {missing}", self.capabilities.name),
        }
    }

    fn rank(&self) -> (usize, bool) {
        use vk::PhysicalDeviceType as Kind;
        let order = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::OTHER];
        let place = order.iter().position(|kind| *kind == self.properties.device_type);
        (place.unwrap_or(order.len()), !self.capabilities.ray_tracing)
    }

    fn inspect(instance: &Instance, raw: vk::PhysicalDevice) -> Result<Self> {
        let vulkan = &instance.raw;
        // SAFETY: `raw` came from this instance.
        let (properties, memory, families, extensions) = unsafe {
            (
                vulkan.get_physical_device_properties(raw),
                vulkan.get_physical_device_memory_properties(raw),
                vulkan.get_physical_device_queue_family_properties(raw),
                vulkan.enumerate_device_extension_properties(raw).doing("listing device extensions")?,
            )
        };
        let has = |name: &CStr| extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let ray_tracing = RAY_TRACING_EXTENSIONS.into_iter().all(has);

        let (mut features, mut float, mut missing) =
            (Features::default(), vk::FormatProperties3::default(), Vec::new());
        let mut limits_11 = vk::PhysicalDeviceVulkan11Properties::default();
        let mut limits_12 = vk::PhysicalDeviceVulkan12Properties::default();
        let mut limits_13 = vk::PhysicalDeviceVulkan13Properties::default();
        let mut portability =
            has(khr::portability_subset::NAME).then(vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default);
        let mut semaphores = vk::ExternalSemaphoreProperties::default();
        if properties.api_version >= vk::API_VERSION_1_3 {
            let mut chain = features.chain(ray_tracing);
            if let Some(portability) = &mut portability {
                chain = chain.push_next(portability);
            }
            let semaphore = vk::PhysicalDeviceExternalSemaphoreInfo::default().handle_type(SEMAPHORE_HANDLE);
            let mut format = vk::FormatProperties2::default().push_next(&mut float);
            let mut limits = vk::PhysicalDeviceProperties2::default()
                .push_next(&mut limits_11)
                .push_next(&mut limits_12)
                .push_next(&mut limits_13);
            // SAFETY: the device knows every struct in these chains.
            unsafe {
                vulkan.get_physical_device_properties2(raw, &mut limits);
                vulkan.get_physical_device_features2(raw, &mut chain);
                vulkan.get_physical_device_format_properties2(raw, vk::Format::R32_SFLOAT, &mut format);
                vulkan.get_physical_device_external_semaphore_properties(raw, &semaphore, &mut semaphores);
            }
            features.core = chain.features;
            missing.extend(features.required().into_iter().filter(|(_, on)| **on == vk::FALSE).map(|(name, _)| name));
            let has_arithmetic = limits_11.subgroup_supported_operations.contains(vk::SubgroupFeatureFlags::ARITHMETIC);
            missing.extend((!has_arithmetic).then_some("subgroup arithmetic"));
            let keeps_nans = limits_12.shader_signed_zero_inf_nan_preserve_float32 == vk::TRUE;
            missing.extend((!keeps_nans).then_some("shaderSignedZeroInfNanPreserveFloat32"));
        } else {
            missing.push("Vulkan 1.3");
        }
        // Of the formats that Fra draws into, only this one is optional.
        let has_depth = format_features(instance, raw, vk::Format::D32_SFLOAT)
            .contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT);
        missing.extend((!has_depth).then_some("32-bit depth buffers"));
        let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family = families.iter().position(|family| family.queue_flags.contains(both));
        missing.extend(family.is_none().then_some("a graphics and compute queue"));
        let transfer_family = families.iter().position(|family| {
            family.queue_flags & !vk::QueueFlags::SPARSE_BINDING == vk::QueueFlags::TRANSFER
                && BAND_ROWS.is_multiple_of(family.min_image_transfer_granularity.height)
        });
        let timestamp_bits = family.map_or(0, |family| families[family].timestamp_valid_bits);

        // Lavapipe builds acceleration structures with a sort that crashes unless subgroups have 8 threads.
        let building_crashes = limits_12.driver_id == vk::DriverId::MESA_LLVMPIPE && limits_11.subgroup_size != 8;

        let own_heaps =
            memory.memory_heaps_as_slice().iter().filter(|it| it.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let limits = &properties.limits;
        let capabilities = Capabilities {
            name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
            software: properties.device_type == vk::PhysicalDeviceType::CPU,
            ray_tracing: features.acceleration.acceleration_structure & features.tracing.ray_tracing_pipeline
                == vk::TRUE
                && !building_crashes,
            strength: Strength::of(properties.device_type, own_heaps.map(|it| it.size).max().unwrap_or(0), ray_tracing),
            bc_textures: features.core.texture_compression_bc == vk::TRUE,
            int64_atomics: features.core.shader_int64 & features.v12.shader_buffer_int64_atomics == vk::TRUE,
            float_depth_compare: float
                .optimal_tiling_features
                .contains(vk::FormatFeatureFlags2::SAMPLED_IMAGE_DEPTH_COMPARISON),
            float_blend: float.optimal_tiling_features.contains(vk::FormatFeatureFlags2::COLOR_ATTACHMENT_BLEND),
            small_graphics_pipeline: properties.vendor_id == NVIDIA
                && matches!(properties.device_id, 0x2300..=0x237f | 0x2900..=0x297f),
            max_image_size: limits
                .max_image_dimension2_d
                .min(limits.max_framebuffer_width)
                .min(limits.max_framebuffer_height),
            max_object_bytes: limits_11.max_memory_allocation_size.min(limits_13.max_buffer_size),
            // With anisotropy, lavapipe ignores a shader's gradients and compares neighbouring threads, which in compute
            // may be on other triangles.
            max_anisotropy: if features.core.sampler_anisotropy == vk::TRUE
                && properties.device_type != vk::PhysicalDeviceType::CPU
            {
                limits.max_sampler_anisotropy
            } else {
                1.0
            },
            memory_budget: has(ext::memory_budget::NAME),
            exports_memory: has(MEMORY_EXPORT),
            exports_semaphores: has(SEMAPHORE_EXPORT)
                && semaphores.external_semaphore_features.contains(vk::ExternalSemaphoreFeatureFlags::EXPORTABLE),
            reports_statistics: has(khr::pipeline_executable_properties::NAME)
                && std::env::var_os("FRA_PIPELINE_STATISTICS").is_some(),
            swapchain: has(khr::swapchain::NAME) && instance.has(khr::surface::NAME),
            timestamp_period: if timestamp_bits > 0 { limits.timestamp_period } else { 0.0 },
            timestamp_bits,
        };
        let (queue_family, transfer_family) = (family.unwrap_or(0) as u32, transfer_family.map(|family| family as u32));
        let (device_uuid, driver_uuid) = (limits_11.device_uuid, limits_11.driver_uuid);
        let portability =
            portability.map(|it| vk::PhysicalDevicePortabilitySubsetFeaturesKHR { p_next: std::ptr::null_mut(), ..it });
        Ok(Self {
            raw,
            properties,
            queue_family,
            transfer_family,
            capabilities,
            device_uuid,
            driver_uuid,
            portability,
            missing,
        })
    }

    /// Every family that Fra has a queue of.
    pub fn families(&self) -> Vec<u32> {
        [self.queue_family].into_iter().chain(self.transfer_family).collect()
    }

    /// Creates the device with all of `self.capabilities`.
    pub fn create_device(&self, instance: &Instance) -> Result<ash::Device> {
        let capabilities = &self.capabilities;
        let mut features = Features::default();
        for (_, on) in features.required() {
            *on = vk::TRUE;
        }
        features.core.texture_compression_bc = capabilities.bc_textures.into();
        features.core.sampler_anisotropy = (capabilities.max_anisotropy > 1.0).into();
        features.core.shader_int64 = capabilities.int64_atomics.into();
        features.v12.shader_buffer_int64_atomics = capabilities.int64_atomics.into();
        features.acceleration.acceleration_structure = vk::TRUE;
        features.tracing.ray_tracing_pipeline = vk::TRUE;
        // It comes with the extension.
        features.tracing.ray_tracing_pipeline_trace_rays_indirect = vk::TRUE;

        let optional = [
            (capabilities.swapchain, khr::swapchain::NAME),
            (capabilities.memory_budget, ext::memory_budget::NAME),
            (capabilities.exports_memory, MEMORY_EXPORT),
            (capabilities.exports_semaphores, SEMAPHORE_EXPORT),
            (capabilities.reports_statistics, khr::pipeline_executable_properties::NAME),
            (self.portability.is_some(), khr::portability_subset::NAME),
        ];
        let extensions =
            optional.into_iter().chain(RAY_TRACING_EXTENSIONS.map(|name| (capabilities.ray_tracing, name)));
        let extensions: Vec<_> = extensions.filter_map(|(is_on, name)| is_on.then_some(name.as_ptr())).collect();
        let queue = |family| vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0]);
        let queues: Vec<_> = self.families().into_iter().map(queue).collect();
        let mut statistics =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        let (mut chain, mut portability) = (features.chain(capabilities.ray_tracing), self.portability);
        if let Some(portability) = &mut portability {
            chain = chain.push_next(portability);
        }
        if capabilities.reports_statistics {
            chain = chain.push_next(&mut statistics);
        }
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut chain);
        // SAFETY: only what `inspect` found is asked for, and `info` points at live values.
        unsafe { instance.raw.create_device(self.raw, &info, None) }.doing("creating the device")
    }
}

#[cfg(test)]
mod tests {
    use vk::PhysicalDeviceType as Kind;

    use super::*;

    #[test]
    fn strength_follows_the_kind_the_memory_and_ray_tracing() {
        let of = |kind, mebibytes: u64, has_ray_tracing| Strength::of(kind, mebibytes << 20, has_ray_tracing);
        assert_eq!(of(Kind::DISCRETE_GPU, 5900, true), Strength::High);
        assert_eq!(of(Kind::DISCRETE_GPU, 4096, true), Strength::Medium);
        assert_eq!(of(Kind::DISCRETE_GPU, 8192, false), Strength::Medium);
        assert_eq!(of(Kind::DISCRETE_GPU, 2048, false), Strength::Low);
        assert_eq!(of(Kind::INTEGRATED_GPU, 16384, true), Strength::Low);
        assert_eq!(of(Kind::CPU, 2048, false), Strength::High);
    }
}
