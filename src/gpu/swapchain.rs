//! A window's surface and swapchain. A finished picture is copied into it.

use std::sync::Arc;
use std::time::Instant;

use ash::{khr, vk};
use glam::UVec2;

use super::adapter::format_features;
use super::device::Device;
use super::patience::Patience;
use super::submit::Handover;
use super::transfer::corners;
use super::wayland::FrameCallbacks;
use super::{Commands, Doing, Gpu, Image};
use crate::error::{Result, ensure, error};
use crate::platform::SurfaceSource;

/// Pictures are already encoded, so they need a format that stores them as they are. The best come first.
fn formats_for(colors: vk::ColorSpaceKHR) -> &'static [vk::Format] {
    use vk::Format as F;
    match colors {
        vk::ColorSpaceKHR::HDR10_ST2084_EXT => {
            &[F::A2B10G10R10_UNORM_PACK32, F::A2R10G10B10_UNORM_PACK32, F::R16G16B16A16_SFLOAT]
        }
        vk::ColorSpaceKHR::EXTENDED_SRGB_LINEAR_EXT => &[F::R16G16B16A16_SFLOAT],
        _ => &[
            F::B8G8R8A8_UNORM,
            F::R8G8B8A8_UNORM,
            F::A8B8G8R8_UNORM_PACK32,
            F::A2B10G10R10_UNORM_PACK32,
            F::A2R10G10B10_UNORM_PACK32,
        ],
    }
}

/// What a swapchain is built for.
#[derive(Clone, Copy, PartialEq)]
struct Request {
    size: UVec2,
    vsync: bool,
    colors: vk::ColorSpaceKHR,
}

pub(crate) struct Swapchain {
    device: Arc<Device>,
    surfaces: khr::surface::Instance,
    swapchains: khr::swapchain::Device,
    surface: vk::SurfaceKHR,
    raw: vk::SwapchainKHR,
    /// Each image, with the semaphore that its presentation waits for.
    images: Vec<(vk::Image, vk::Semaphore)>,
    /// Used in turn: the commands that copy a picture, and the semaphore that they wait for.
    copies: Vec<(Commands, vk::Semaphore)>,
    size: UVec2,
    /// None while it is out of date.
    built_for: Option<Request>,
    /// Those of the surface that can be copied into, as of the last build.
    formats: Vec<vk::SurfaceFormatKHR>,
    /// Whether it presents in FIFO mode, in which a driver waits for the display.
    is_fifo: bool,
    patience: Patience,
    /// On Wayland.
    callbacks: Option<FrameCallbacks>,
    source: SurfaceSource,
}

impl Swapchain {
    pub fn new(gpu: &Gpu, source: SurfaceSource) -> Result<Self> {
        let (device, name) = (&gpu.device, &gpu.capabilities().name);
        let (instance, (display, window)) = (&device.instance, source.handles());
        ensure!(gpu.capabilities().swapchain, Unsupported, "{name} cannot draw into windows");
        for extension in ash_window::enumerate_required_extensions(display).doing("looking at a window")? {
            // SAFETY: these are static C strings.
            let extension = unsafe { std::ffi::CStr::from_ptr(*extension) };
            ensure!(instance.has(extension), Unsupported, "this window needs {extension:?}, which Vulkan lacks here");
        }
        // SAFETY: `source` keeps the window alive, and the instance has the extension.
        let surface = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, window, None) };
        let mut swapchain = Self {
            surface: surface.doing("creating a surface")?,
            device: device.clone(),
            surfaces: khr::surface::Instance::new(&instance.entry, &instance.raw),
            swapchains: khr::swapchain::Device::new(&instance.raw, &device.raw),
            raw: vk::SwapchainKHR::null(),
            images: Vec::new(),
            copies: Vec::new(),
            size: UVec2::ZERO,
            built_for: None,
            formats: Vec::new(),
            is_fifo: false,
            patience: Patience::new(Instant::now()),
            callbacks: FrameCallbacks::new(&source),
            source,
        };
        let (adapter, surface) = (&device.adapter, swapchain.surface);
        // SAFETY: both handles are alive.
        let supported = unsafe {
            swapchain.surfaces.get_physical_device_surface_support(adapter.raw, adapter.queue_family, surface)
        };
        ensure!(supported.doing("looking at a surface")?, Unsupported, "{name} cannot draw into this window");
        swapchain.list_formats()?;
        for _ in 0..2 {
            swapchain.copies.push((Commands::new(gpu)?, swapchain.create_semaphore()?));
        }
        Ok(swapchain)
    }

    pub fn source(&self) -> &SurfaceSource {
        &self.source
    }

    fn list_formats(&mut self) -> Result<()> {
        let (instance, adapter) = (&self.device.instance, self.device.adapter.raw);
        // SAFETY: both handles are alive.
        let formats = unsafe { self.surfaces.get_physical_device_surface_formats(adapter, self.surface) };
        self.formats = formats.doing("looking at a surface")?;
        self.formats
            .retain(|it| format_features(instance, adapter, it.format).contains(vk::FormatFeatureFlags::BLIT_DST));
        Ok(())
    }

    fn format_for(&self, color_space: vk::ColorSpaceKHR) -> Option<vk::Format> {
        formats_for(color_space)
            .iter()
            .copied()
            .find(|&format| self.formats.contains(&vk::SurfaceFormatKHR { format, color_space }))
    }

    pub fn offers(&self, colors: vk::ColorSpaceKHR) -> bool {
        self.format_for(colors).is_some()
    }

    /// Has the next `present` build the swapchain again.
    pub fn invalidate(&mut self) {
        self.built_for = None;
        self.callbacks.iter_mut().for_each(FrameCallbacks::forget);
    }

    /// Shows a picture, stretched if the window's size has changed since it was drawn.
    pub fn present(&mut self, gpu: &Gpu, picture: &Image, vsync: bool, colors: vk::ColorSpaceKHR) -> Result<()> {
        self.copies.rotate_left(1);
        self.copies[0].0.wait()?;
        let Some(index) = self.acquire(Request { size: picture.size(), vsync, colors })? else { return Ok(()) };
        let ((image, drawn), (commands, acquired)) = (self.images[index as usize], &mut self.copies[0]);
        let submitted = gpu.submit_with(commands, Some(Handover { wait: *acquired, signal: drawn }), |commands| {
            use vk::ImageLayout as Layout;
            let (whole, level) = (picture.desc().whole(), picture.desc().level(0));
            let region = vk::ImageBlit::default().src_subresource(level).src_offsets(corners(picture.size()));
            let region = [region.dst_subresource(level).dst_offsets(corners(self.size))];
            commands.change_layout(image, whole, Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL);
            // SAFETY: the regions are both whole images, and the barrier that opens a recording covers the picture.
            unsafe {
                let (device, target) = (&self.device.raw, Layout::TRANSFER_DST_OPTIMAL);
                device.cmd_blit_image(
                    commands.raw,
                    picture.raw,
                    Layout::GENERAL,
                    image,
                    target,
                    &region,
                    vk::Filter::LINEAR,
                );
            }
            commands.change_layout(image, whole, Layout::TRANSFER_DST_OPTIMAL, Layout::PRESENT_SRC_KHR);
            Ok(())
        });
        // Nothing can take back an acquired image, or the signal that its semaphore waits for.
        submitted.inspect_err(|_| self.device.abandon())?;

        if vsync || self.is_fifo {
            self.callbacks.iter_mut().for_each(FrameCallbacks::request);
        }
        let (semaphores, swapchains, indices) = ([drawn], [self.raw], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&semaphores).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the lock gives this thread the queue, and the image has been acquired.
        let presented = unsafe { self.swapchains.queue_present(self.device.queue.lock().0, &info) };
        if presented != Ok(false) {
            // A failure may leave the image acquired, and its semaphore signalled.
            self.invalidate();
        }
        match presented {
            Ok(_) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(()),
            Err(code) => self.device.watch(Err(code).doing("presenting")),
        }
    }

    /// The next image, or `None` while the window cannot show one.
    fn acquire(&mut self, request: Request) -> Result<Option<u32>> {
        for _attempt in 0..2 {
            if self.built_for != Some(request) && !self.build(request)? {
                break;
            }
            let deadline = self.patience.deadline(Instant::now());
            let is_wanted = self.callbacks.as_mut().is_none_or(|callbacks| callbacks.wait_until(deadline));
            let timeout = deadline.saturating_duration_since(Instant::now()).as_nanos() as u64;
            // A hidden window still takes frames if that cannot block, so that it comes back with the latest.
            let acquired = if is_wanted || !self.is_fifo {
                // SAFETY: the commands that last waited for the semaphore have run.
                unsafe { self.swapchains.acquire_next_image(self.raw, timeout, self.copies[0].1, vk::Fence::null()) }
            } else {
                Err(vk::Result::NOT_READY)
            };
            let is_late = matches!(acquired, Err(vk::Result::TIMEOUT | vk::Result::NOT_READY));
            self.patience.note_wait(is_wanted && !is_late, Instant::now());
            match acquired {
                Ok((index, _suboptimal)) => return Ok(Some(index)),
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.invalidate(),
                Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => break,
                Err(code) => return self.device.watch(Err(code).doing("waiting for the window")),
            }
        }
        Ok(None)
    }

    /// Returns false while the window has no area, and if it has just lost its HDR.
    fn build(&mut self, request @ Request { size: wanted, vsync, colors }: Request) -> Result<bool> {
        self.invalidate();
        self.device.wait_idle()?;
        let (adapter, action) = (self.device.adapter.raw, "looking at a surface");
        // SAFETY: both handles are alive.
        let (modes, limits) = unsafe {
            (
                self.surfaces.get_physical_device_surface_present_modes(adapter, self.surface).doing(action)?,
                self.surfaces.get_physical_device_surface_capabilities(adapter, self.surface).doing(action)?,
            )
        };
        let vector = |extent: vk::Extent2D| UVec2::new(extent.width, extent.height);
        let size = match vector(limits.current_extent) {
            UVec2::MAX => wanted.max(vector(limits.min_image_extent)).min(vector(limits.max_image_extent)),
            fixed => fixed,
        };
        self.list_formats()?;
        if size.min_element() == 0 || (colors != vk::ColorSpaceKHR::SRGB_NONLINEAR && !self.offers(colors)) {
            return Ok(false);
        }
        let usage = vk::ImageUsageFlags::TRANSFER_DST;
        let format = self.format_for(colors).filter(|_| limits.supported_usage_flags.contains(usage));
        let format =
            format.ok_or_else(|| error!(Unsupported, "this window takes no copies in an 8-bit or 10-bit format"))?;
        let unpaced = [vk::PresentModeKHR::MAILBOX, vk::PresentModeKHR::IMMEDIATE];
        let choices = match (vsync, &self.callbacks) {
            (false, _) => &unpaced[..],
            (true, Some(_)) => &[vk::PresentModeKHR::MAILBOX],
            (true, None) => &[],
        };
        let mode = choices.iter().copied().find(|mode| modes.contains(mode)).unwrap_or(vk::PresentModeKHR::FIFO);
        self.is_fifo = mode == vk::PresentModeKHR::FIFO;
        let most = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        // The lowest bit, which is the opaque mode where there is one.
        let alpha =
            vk::CompositeAlphaFlagsKHR::from_raw(1 << limits.supported_composite_alpha.as_raw().trailing_zeros());
        let identity = vk::SurfaceTransformFlagsKHR::IDENTITY;
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(self.surface)
            .min_image_count((limits.min_image_count + 1).min(most))
            .image_format(format)
            .image_color_space(colors)
            .image_extent(vk::Extent2D { width: size.x, height: size.y })
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(if limits.supported_transforms.contains(identity) {
                identity
            } else {
                limits.current_transform
            })
            .composite_alpha(alpha)
            .present_mode(mode)
            .clipped(true)
            .old_swapchain(self.raw);
        // SAFETY: the description is within what the surface offers. The old swapchain is retired even by a
        // failure, and the queue is idle.
        let images = unsafe {
            let made = self.swapchains.create_swapchain(&info, None);
            self.destroy_images();
            if made == Err(vk::Result::ERROR_OUT_OF_DATE_KHR) {
                return Ok(false);
            }
            self.raw = self.device.watch(made.doing("creating a swapchain"))?;
            self.swapchains.get_swapchain_images(self.raw).doing("creating a swapchain")?
        };
        for image in images {
            self.images.push((image, self.create_semaphore()?));
        }
        (self.size, self.built_for) = (size, Some(request));
        Ok(true)
    }

    fn create_semaphore(&self) -> Result<vk::Semaphore> {
        // SAFETY: the description is valid on any device.
        unsafe { self.device.raw.create_semaphore(&Default::default(), None) }.doing("creating a semaphore")
    }

    unsafe fn destroy_images(&mut self) {
        // SAFETY: the caller has waited for the queue.
        unsafe {
            self.swapchains.destroy_swapchain(std::mem::take(&mut self.raw), None);
            self.images.drain(..).for_each(|(_, semaphore)| self.device.raw.destroy_semaphore(semaphore, None));
        }
    }
}

impl Drop for Swapchain {
    /// Not deferred, because the host may destroy its window as soon as this returns.
    fn drop(&mut self) {
        self.device.settle();
        // SAFETY: the queue is idle.
        unsafe {
            self.destroy_images();
            self.copies.iter().for_each(|(_, semaphore)| self.device.raw.destroy_semaphore(*semaphore, None));
            self.surfaces.destroy_surface(self.surface, None);
        }
    }
}
