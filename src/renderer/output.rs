//! Where a renderer's pictures go: a window, or memory.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use half::f16;
use half::slice::HalfFloatSliceExt;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::error::{Result, ensure, error};
use crate::gpu::{ExportedImage, Gpu, Image, Swapchain};
use crate::graph::read_image;
use crate::id::ViewId;
use crate::limits::MAX_TARGET_SIZE;
use crate::view::Drawn;
use crate::view::settings::DisplayColors;

pub(super) struct Output {
    pub size: UVec2,
    pub swapchain: Option<Swapchain>,
    /// The last frame's.
    pub picture: Option<Arc<Image>>,
    /// The same in its colour space, unless that is sRGB.
    pub signal: Option<Arc<Image>>,
    pub display_colors: DisplayColors,
    pub shared: HashMap<ViewId, ExportedImage>,
}

/// A window may have no area, as when it is minimised.
pub(super) fn checked_size(width: u32, height: u32, is_window: bool) -> Result<UVec2> {
    let has_area = width > 0 && height > 0;
    ensure!(has_area || is_window, InvalidArgument, "width and height are {width}x{height}, and must not be 0");
    let fits = width.max(height) <= MAX_TARGET_SIZE;
    ensure!(fits, Limit, "width and height are {width}x{height}, over the limit of {MAX_TARGET_SIZE}");
    Ok(UVec2::new(width, height))
}

impl Output {
    pub fn new(size: UVec2, swapchain: Option<Swapchain>) -> Self {
        Self {
            size,
            swapchain,
            picture: None,
            signal: None,
            display_colors: DisplayColors::Srgb,
            shared: HashMap::new(),
        }
    }

    pub fn nearest_to(&self, wanted: DisplayColors) -> DisplayColors {
        wanted.among(|it| self.swapchain.as_ref().is_none_or(|swapchain| swapchain.offers(it.of_surface())))
    }

    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        ensure!(
            self.window_size().is_none(),
            InvalidState,
            "this renderer follows its window's size: resize the window"
        );
        self.size = checked_size(width, height, self.swapchain.is_some())?;
        Ok(())
    }

    /// Of one of Fra's own windows.
    fn window_size(&self) -> Option<(u32, u32)> {
        self.swapchain.as_ref()?.source().size()
    }

    pub fn follow_window(&mut self) {
        self.size = self.window_size().map_or(self.size, |size| UVec2::from(size).min(UVec2::splat(MAX_TARGET_SIZE)));
    }

    /// False for a window that is minimised or closed.
    pub fn has_area(&self) -> bool {
        self.size.min_element() > 0 && !self.swapchain.as_ref().is_some_and(|swapchain| swapchain.source().is_closed())
    }

    pub fn present(&mut self, gpu: &Gpu, vsync: bool) -> Result<()> {
        match (self.has_area(), &mut self.swapchain, self.signal.as_ref().or(self.picture.as_ref())) {
            (true, Some(swapchain), Some(picture)) => {
                swapchain.present(gpu, picture, vsync, self.display_colors.of_surface())
            }
            _ => Ok(()),
        }
    }

    pub fn last_picture(&self) -> Result<&Image> {
        let picture = self.picture.as_deref().filter(|picture| picture.size() == self.size);
        picture.ok_or_else(|| error!(InvalidState, "no frame has been rendered at this size yet"))
    }

    pub fn read_signal(&self, gpu: &Gpu) -> Result<Vec<f32>> {
        match &self.signal {
            Some(signal) => read_image(gpu, signal, <[f16]>::to_f32_vec),
            None => read_image(gpu, self.last_picture()?, |bytes: &[u8]| {
                bytes.iter().map(|it| f32::from(*it) / 255.0).collect()
            }),
        }
    }

    /// The radiance of the rectangles, each laid over those before it.
    pub fn read_radiance<'a>(&self, gpu: &Gpu, rectangles: impl Iterator<Item = &'a Drawn>) -> Result<Vec<f32>> {
        let mut whole = vec![[0.0; 4]; self.size.element_product() as usize];
        for Drawn { corner, radiance, .. } in rectangles {
            let texels = read_image(gpu, radiance, <[f16]>::to_f32_vec)?;
            let rows = whole.chunks_mut(self.size.x as usize).skip(corner.y as usize);
            for (row, over) in rows.zip(texels.as_chunks::<4>().0.chunks(radiance.size().x as usize)) {
                for (below, over) in row[corner.x as usize..].iter_mut().zip(over) {
                    *below = std::array::from_fn(|channel| over[channel] + below[channel] * (1.0 - over[3]));
                }
            }
        }
        Ok(whole.into_flattened())
    }

    pub fn save_png(&self, path: &Path, pixels: &[u8]) -> Result<()> {
        let (mut file, failed) =
            (Vec::new(), |cause: &dyn std::error::Error| error!(File, "cannot write {}: {cause}", path.display()));
        let encoded =
            PngEncoder::new(&mut file).write_image(pixels, self.size.x, self.size.y, ExtendedColorType::Rgba8);
        encoded.map_err(|cause| failed(&cause))?;
        crate::whole_file::write(path, |out| out.write_all(&file)).map_err(|cause| failed(&cause))
    }
}
