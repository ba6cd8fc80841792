//! Vulkan's results as Fra's errors.

use ash::vk;

use crate::error::{Error, Result, Status};

/// Turns a Vulkan result into Fra's, saying what was being done.
pub(super) trait Doing<T> {
    fn doing(self, action: &str) -> Result<T>;
}

impl<T> Doing<T> for Result<T, vk::Result> {
    fn doing(self, action: &str) -> Result<T> {
        self.map_err(|code| {
            let status = match code {
                vk::Result::ERROR_OUT_OF_HOST_MEMORY
                | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY
                | vk::Result::ERROR_OUT_OF_POOL_MEMORY => Status::OutOfMemory,
                vk::Result::ERROR_DEVICE_LOST => Status::DeviceLost,
                vk::Result::ERROR_SURFACE_LOST_KHR => Status::SurfaceLost,
                _ => Status::System,
            };
            Error::new(status, format!("Vulkan failed while {action}: {code} ({code:?})"))
        })
    }
}
