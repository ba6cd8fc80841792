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
mod create_pipeline;
mod device;
mod garbage;
mod handles;
mod host_pipeline;
mod image;
mod instance;
mod memory;
mod outbox;
mod patience;
mod pipelines;
mod polling;
mod process_lock;
mod program;
mod ray_pipeline;
mod render_pass;
mod resources;
mod result;
mod shader;
pub(crate) mod shaders;
mod sharing;
mod slab;
mod statistics;
mod streaming;
mod submit;
mod swapchain;
mod timer;
mod transfer;
mod wayland;

pub(crate) use ash::vk::{ColorSpaceKHR as SurfaceColors, ComponentSwizzle, Format, PrimitiveTopology};

pub(crate) use self::acceleration::{Builder, CompactedSizes, Contents, Structure};
pub(crate) use self::adapter::Strength;
pub(crate) use self::bindless::sampler_index;
pub(crate) use self::buffer::{Buffer, Memory};
pub(crate) use self::commands::Commands;
pub(crate) use self::compiling::{Compilers, PipelineList};
pub(crate) use self::device::GpuOptions;
pub(crate) use self::handles::{Address, SampledId, StorageId};
pub(crate) use self::host_pipeline::{Bound, HostPipeline};
pub(crate) use self::image::{Image, ImageDesc, ImageUsage};
pub(crate) use self::outbox::Outbox;
pub(crate) use self::pipelines::{Blend, DepthTest, Graphics, RayKind, RayShaders};
pub(crate) use self::program::Program;
pub(crate) use self::ray_pipeline::RayPipeline;
pub(crate) use self::render_pass::{Attachments, Load};
use self::result::Doing;
pub(crate) use self::shader::{Shader, Variant};
pub(crate) use self::sharing::ExportedImage;
pub(crate) use self::slab::Slab;
pub(crate) use self::submit::Gpu;
pub(crate) use self::swapchain::Swapchain;
pub(crate) use self::timer::Timer;
pub(crate) use self::transfer::{Region, Texels};
