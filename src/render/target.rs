//! Where a renderer's pictures go: a window, or memory.

use std::io::Write;
use std::path::Path;

use glam::UVec2;
use half::f16;
use half::slice::HalfFloatSliceExt;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::renderer::Renderer;
use super::settings::RenderSettings;
use super::targets::Targets;
use crate::assets::engine::Engine;
use crate::error::{Result, ensure, error};
use crate::gpu::{Buffer, Commands, Image, Memory, Swapchain};
use crate::limits::MAX_TARGET_SIZE;
use crate::platform::api::{HostWindow, Window};

fn checked_size(width: u32, height: u32) -> Result<UVec2> {
    let fits = width.max(height) <= MAX_TARGET_SIZE;
    ensure!(fits, Limit, "width and height are {width}x{height}, over the limit of {MAX_TARGET_SIZE}");
    Ok(UVec2::new(width, height))
}

fn checked_area(width: u32, height: u32) -> Result<UVec2> {
    ensure!(width > 0 && height > 0, InvalidArgument, "width and height are {width}x{height}, and must not be 0");
    checked_size(width, height)
}

impl Renderer {
    /// A renderer without a window, whose pictures are read back.
    pub fn offscreen(engine: &Engine, width: u32, height: u32, settings: &RenderSettings) -> Result<Self> {
        Self::new(engine, checked_area(width, height)?, None, settings)
    }

    /// A renderer for one of Fra's windows, which follows the window's size. A window takes one renderer
    /// at a time.
    pub fn for_window(engine: &Engine, window: &Window, settings: &RenderSettings) -> Result<Self> {
        let source = window.surface_source().ok_or_else(|| error!(InvalidState, "the window is closed"))?;
        let (width, height) = source.size().unwrap_or_default();
        Self::new(engine, checked_size(width, height)?, Some(Swapchain::new(engine.gpu(), source)?), settings)
    }

    /// A renderer for a window that the host owns, which must outlive it. The size is in pixels, and the
    /// host calls [`Self::resize`] when it changes.
    pub fn for_host_window(
        engine: &Engine,
        window: &HostWindow,
        width: u32,
        height: u32,
        settings: &RenderSettings,
    ) -> Result<Self> {
        Self::new(
            engine,
            checked_size(width, height)?,
            Some(Swapchain::new(engine.gpu(), window.surface_source())?),
            settings,
        )
    }

    /// Sets the size of the frames that follow. A host's window may have none, as when it is minimised,
    /// and its frames are then skipped.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let follows_window = self.swapchain.as_ref().is_some_and(|swapchain| swapchain.source().size().is_some());
        ensure!(!follows_window, InvalidState, "this renderer follows its window's size: resize the window");
        self.size = if self.swapchain.is_some() { checked_size(width, height)? } else { checked_area(width, height)? };
        Ok(())
    }

    /// The width and height of the frames, in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size.into()
    }

    /// Has the next frame build the window's swapchain again. Fra does so itself when it must.
    pub fn rebuild_swapchain(&mut self) {
        self.swapchain.iter_mut().for_each(Swapchain::invalidate);
    }

    pub(super) fn follow_window(&mut self) {
        if let Some(size) = self.swapchain.as_ref().and_then(|swapchain| swapchain.source().size()) {
            self.size = UVec2::from(size).min(UVec2::splat(MAX_TARGET_SIZE));
        }
    }

    /// False for a window that is minimised or closed.
    pub(super) fn has_area(&self) -> bool {
        self.size.min_element() > 0 && !self.swapchain.as_ref().is_some_and(|swapchain| swapchain.source().is_closed())
    }

    /// Waits for the last frame, and returns its finished picture: RGBA bytes in sRGB, top row first.
    pub fn read_rgba8(&mut self) -> Result<Vec<u8>> {
        Ok(self.read_back(4, |targets| &targets.picture)?.contents().to_vec())
    }

    /// Waits for the last frame, and returns its linear radiance, before bloom, exposure and tone mapping:
    /// RGBA floats with premultiplied alpha, top row first.
    pub fn read_radiance(&mut self) -> Result<Vec<f32>> {
        Ok(self.read_back(8, |targets| &targets.color)?.contents::<f16>().to_f32_vec())
    }

    /// Waits for the last frame, and writes its finished picture to a PNG file, whole or not at all.
    pub fn save_png(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let (path, pixels, mut file) = (path.as_ref(), self.read_rgba8()?, Vec::new());
        let failed = |cause: &dyn std::error::Error| error!(File, "cannot write {}: {cause}", path.display());
        let encoded =
            PngEncoder::new(&mut file).write_image(&pixels, self.size.x, self.size.y, ExtendedColorType::Rgba8);
        encoded.map_err(|cause| failed(&cause))?;
        crate::whole_file::write(path, |out| out.write_all(&file)).map_err(|cause| failed(&cause))
    }

    fn read_back(&mut self, pixel_bytes: usize, image: impl FnOnce(&Targets) -> &Image) -> Result<Buffer> {
        let has_frame = self.targets.as_ref().is_some_and(|targets| targets.size() == self.size);
        ensure!(has_frame, InvalidState, "no frame has been rendered at this size yet");
        self.complete_last_frame()?;
        let (gpu, image) = (self.engine.gpu(), image(self.targets.as_ref().expect("checked above")));
        let buffer =
            Buffer::new(gpu, "read-back", self.size.element_product() as usize * pixel_bytes, Memory::Download)?;
        let mut commands = Commands::new(gpu)?;
        gpu.submit(&mut commands, |commands| {
            commands.copy_to_buffer(image, &buffer);
            Ok(())
        })?;
        self.wait_idle()?;
        Ok(buffer)
    }
}
