//! Cameras.

use super::support::*;
use crate::Camera;
use crate::error::Status;

descriptor!(Camera: projection);

/// Fills a camera with the defaults. `size` is `sizeof *camera`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_camera_init(camera: *mut Camera, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_camera_init", camera, size) }
}
