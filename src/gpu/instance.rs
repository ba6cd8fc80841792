//! The Vulkan loader and instance, with the validation layer.

use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicU64, Ordering};

use ash::{ext, khr, vk};

use super::{Doing, process_lock};
use crate::error::{Result, ensure, error};
use crate::log::log;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// An engine is made before any window, so it takes every kind of surface that there is.
const OPTIONAL_EXTENSIONS: [&CStr; 9] = [
    khr::surface::NAME,
    khr::xlib_surface::NAME,
    khr::xcb_surface::NAME,
    khr::wayland_surface::NAME,
    khr::win32_surface::NAME,
    ext::metal_surface::NAME,
    ext::swapchain_colorspace::NAME,
    // Without it, the loader hides MoltenVK.
    khr::portability_enumeration::NAME,
    ext::debug_utils::NAME,
];

pub(super) struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    extensions: Vec<&'static CStr>,
    pub validates: bool,
    messenger: vk::DebugUtilsMessengerEXT,
    /// Boxed, because the layer holds its address.
    validation_errors: Box<AtomicU64>,
}

impl Instance {
    pub fn new(validation: bool) -> Result<Self> {
        let alone = process_lock::exclusive();
        // SAFETY: loading the system's Vulkan loader runs only its own initializers.
        let entry = unsafe { ash::Entry::load() }.map_err(|cause| {
            error!(Unsupported, "cannot load Vulkan ({cause}): install a Vulkan driver and its loader")
        })?;
        // SAFETY: these queries take no handles.
        let (version, offered) =
            unsafe { (entry.try_enumerate_instance_version(), entry.enumerate_instance_extension_properties(None)) };
        let version = version.doing("asking for its version")?;
        ensure!(version.is_some(), Unsupported, "the Vulkan loader has version 1.0, and Fra needs 1.3");
        let offered = offered.doing("listing instance extensions")?;
        let mut extensions: Vec<_> = OPTIONAL_EXTENSIONS
            .into_iter()
            .filter(|name| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name)))
            .collect();
        if validation {
            extensions.push(ext::layer_settings::NAME);
        }

        let validation_errors = Box::new(AtomicU64::new(0));
        let messenger_info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(
                vk::DebugUtilsMessageSeverityFlagsEXT::WARNING | vk::DebugUtilsMessageSeverityFlagsEXT::ERROR,
            )
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(on_message))
            .user_data((&raw const *validation_errors).cast_mut().cast());
        let on = vk::TRUE.to_ne_bytes();
        let mut synchronization =
            vk::LayerSettingEXT::default().layer_name(VALIDATION_LAYER).setting_name(c"validate_sync").values(&on);
        synchronization.value_count = 1;
        let settings = [synchronization.ty(vk::LayerSettingTypeEXT::BOOL32)];
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);

        let application = vk::ApplicationInfo::default().engine_name(c"Fra").api_version(vk::API_VERSION_1_3);
        let (names, layers): (Vec<_>, _) =
            (extensions.iter().map(|name| name.as_ptr()).collect(), [VALIDATION_LAYER.as_ptr()]);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&names);
        if extensions.contains(&khr::portability_enumeration::NAME) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        if validation {
            info = info.enabled_layer_names(&layers).push_next(&mut settings);
        }
        // SAFETY: all that `info` points at outlives the call.
        let raw = match unsafe { entry.create_instance(&info, None) } {
            Err(vk::Result::ERROR_LAYER_NOT_PRESENT | vk::Result::ERROR_EXTENSION_NOT_PRESENT) if validation => {
                // An older loader refuses the layer's settings.
                return Err(error!(
                    Unsupported,
                    "validation needs the Khronos layer and a Vulkan loader, both 1.3.272 or later"
                ));
            }
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => {
                return Err(error!(Unsupported, "no Vulkan driver is installed"));
            }
            other => other.doing("creating an instance")?,
        };
        drop(alone);
        let mut instance = Self {
            entry,
            validates: validation,
            raw,
            extensions,
            messenger: vk::DebugUtilsMessengerEXT::null(),
            validation_errors,
        };
        if validation {
            ensure!(instance.has(ext::debug_utils::NAME), Unsupported, "validation needs VK_EXT_debug_utils");
            // SAFETY: the counter is dropped after the messenger.
            let messenger = unsafe { instance.debug().create_debug_utils_messenger(&messenger_info, None) };
            instance.messenger = messenger.doing("listening to the validation layer")?;
        }
        Ok(instance)
    }

    pub fn has(&self, extension: &CStr) -> bool {
        self.extensions.contains(&extension)
    }

    pub fn validation_errors(&self) -> u64 {
        self.validation_errors.load(Ordering::Relaxed)
    }

    fn debug(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let _alone = process_lock::exclusive();
        // SAFETY: the device, which owns this value, has destroyed all that was made from the instance.
        unsafe {
            if self.messenger != vk::DebugUtilsMessengerEXT::null() {
                self.debug().destroy_debug_utils_messenger(self.messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

unsafe extern "system" fn on_message(
    _severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _kind: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    counter: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes a valid message, and the counter that `Instance::new` gave it.
    let (message, counter) = unsafe { ((*data).message_as_c_str(), &*counter.cast::<AtomicU64>()) };
    counter.fetch_add(1, Ordering::Relaxed);
    log!(Error, "validation: {}", message.unwrap_or_default().to_string_lossy());
    vk::FALSE
}
