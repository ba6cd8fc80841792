//! Lights.

use super::support::*;
use crate::Light;
use crate::error::Status;

descriptor!(Light: kind, cast_shadows);

/// Fills a light with the defaults. `size` is `sizeof *light`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_light_init(light: *mut Light, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_light_init", light, size) }
}
