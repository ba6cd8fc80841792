//! Views' pictures, for hosts with graphics of their own.

use super::support::*;
use crate::error::Status;
use crate::{Renderer, SharedImage, ViewId};

descriptor!(SharedImage);

/// Readies a shared image's description to be written. `size` is `sizeof *image`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_shared_image_init(image: *mut SharedImage, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_shared_image_init", image, size) }
}

/// Makes an image of a view's present size for OpenGL or another Vulkan device to import, in place of any earlier one.
/// For the main view it gets the renderer's whole picture, with the overlay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_share_view(
    renderer: *mut Renderer,
    id: ViewId,
    out_image: *mut SharedImage,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_share_view", || unsafe {
        out_struct("out_image", out_image)?.write(owner_mut("renderer", renderer)?.share_view(id)?);
        Ok(())
    })
}

/// Has the GPU copy a view's last picture into its shared image, and signal `ready`. Before the next copy the host must
/// wait for that, and signal `released`. Without those semaphores, this waits for the copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_copy_to_shared(renderer: *mut Renderer, id: ViewId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_copy_to_shared", || unsafe { owner_mut("renderer", renderer) }?.copy_to_shared(id))
}

/// Lets go of a view's shared image, if it has one. What the host has imported stays valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_stop_sharing(renderer: *mut Renderer, id: ViewId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_stop_sharing", || unsafe { owner_mut("renderer", renderer) }?.stop_sharing(id))
}
