//! Vulkan, behind safe types. It knows no scene.
//!
//! Shaders reach images through one bindless table and buffers through their addresses. Both come
//! only from declaring a use on [`Commands`], which derives the barriers from those declarations.

mod acceleration;
mod adapter;
mod backing;
mod bindless;
mod budget;
mod buffer;
mod commands;
mod compiling;
mod copier;
mod device;
mod garbage;
mod host_pipeline;
mod image;
mod instance;
mod memory;
mod patience;
mod pipelines;
mod polling;
mod process_lock;
mod ray_pipeline;
mod render_pass;
pub(crate) mod shaders;
mod slab;
mod streaming;
mod submit;
mod swapchain;
mod timer;
mod transfer;
mod wayland;

pub(crate) use ash::vk::{Format, PrimitiveTopology};

pub(crate) use self::acceleration::{Builder, CompactedSizes, Contents, Structure};
pub(crate) use self::bindless::{SampledId, StorageId, sampler_index};
pub(crate) use self::buffer::{Address, Buffer, Memory};
pub(crate) use self::commands::Commands;
pub(crate) use self::compiling::PipelineList;
pub(crate) use self::host_pipeline::HostPipeline;
pub(crate) use self::image::{Image, ImageDesc, ImageUsage};
pub(crate) use self::pipelines::{Blend, DepthTest, Graphics, RayKind, RayShaders, Shader};
pub(crate) use self::ray_pipeline::RayPipeline;
pub(crate) use self::render_pass::{Attachments, Load};
pub(crate) use self::slab::Slab;
pub(crate) use self::submit::{Gpu, GpuOptions};
pub(crate) use self::swapchain::Swapchain;
pub(crate) use self::timer::Timer;
pub(crate) use self::transfer::Region;

use ash::vk;

use crate::error::{Error, Result, Status};

/// Turns a Vulkan result into Fra's, saying what was being done.
trait Doing<T> {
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
