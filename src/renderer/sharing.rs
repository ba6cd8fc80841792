//! Hands views' pictures to a host that draws with OpenGL or with its own Vulkan device.

use safer_ffi::derive_ReprC;

use super::handle::Renderer;
use crate::error::{Result, error};
use crate::gpu::{ExportedImage, Format};
use crate::id::ViewId;
use crate::view::PICTURE_FORMAT;
use crate::view::settings::DisplayColors;

/// An image that a host imports. Each handle is a file descriptor, or on Windows an NT handle, and is the host's.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SharedImage {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// In pixels.
    pub width: u32,
    /// In pixels. The top row comes first.
    pub height: u32,
    /// A `VkFormat`: `R8G8B8A8_UNORM`, or `R16G16B16A16_SFLOAT` for HDR and for a view with a texture.
    pub format: u32,
    /// Its `VkImageUsageFlags`.
    pub usage: u32,
    /// The index of its memory's type.
    pub memory_type: u32,
    /// The size of its memory, which is dedicated to it.
    pub memory_bytes: u64,
    /// The handle of that memory.
    pub memory: i64,
    /// That of a binary semaphore that each copy signals, or -1 where the device exports none.
    pub ready: i64,
    /// That of one that the host signals when it has read a copy, or -1.
    pub released: i64,
    /// The host must use the device with this UUID.
    pub device_uuid: [u8; 16],
    /// And the driver with this one.
    pub driver_uuid: [u8; 16],
}

impl Renderer {
    /// Makes an image of a view's present size for the host to import, in place of any earlier one. For the main view it
    /// gets the renderer's whole picture, with the overlay.
    pub fn share_view(&mut self, id: ViewId) -> Result<SharedImage> {
        let (view, is_main) = (self.0.views.get(id)?.description, id == self.main_view());
        let size = if is_main { self.0.output.size } else { view.area_within(self.0.output.size).1 };
        let has_floats = view.has_texture() || (is_main && self.display_colors() != DisplayColors::Srgb);
        let format = if has_floats { Format::R16G16B16A16_SFLOAT } else { PICTURE_FORMAT };
        let (image, exported) = ExportedImage::new(self.engine().gpu(), size, format)?;
        let (usage, [ready, released]) = (image.usage(), exported.semaphores.unwrap_or([-1; 2]));
        self.0.output.shared.insert(id, image);
        Ok(SharedImage {
            size: size_of::<SharedImage>() as u32,
            width: size.x,
            height: size.y,
            format: format.as_raw() as u32,
            usage,
            memory_type: exported.memory_type,
            memory_bytes: exported.memory_bytes,
            memory: exported.memory,
            ready,
            released,
            device_uuid: exported.device_uuid,
            driver_uuid: exported.driver_uuid,
        })
    }

    /// Has the GPU copy a view's last picture into its shared image, and signal `ready`. Before the next copy the host must
    /// wait for that, and signal `released`. Without those semaphores, this waits for the copy.
    pub fn copy_to_shared(&mut self, id: ViewId) -> Result<()> {
        let (view, gpu, pools) = (self.0.views.get(id)?, self.0.engine.gpu(), self.0.engine.pools());
        let output = &mut self.0.output;
        let shared = output.shared.get_mut(&id);
        let shared = shared.ok_or_else(|| error!(InvalidState, "the view has no shared image: share it first"))?;
        let picture = match id == self.0.views.main {
            true => output.signal.as_deref().or(output.picture.as_deref()),
            false if view.description.has_texture() => Some(&**pools.textures().get(view.texture)?.image()),
            false => view.drawn.as_ref().map(|drawn| &*drawn.picture),
        };
        shared.fill(gpu, picture.ok_or_else(|| error!(InvalidState, "the view has not been drawn yet"))?)
    }

    /// Lets go of a view's shared image, if it has one. What the host has imported stays valid.
    pub fn stop_sharing(&mut self, id: ViewId) -> Result<()> {
        self.0.views.get(id)?;
        self.0.output.shared.remove(&id);
        Ok(())
    }
}
