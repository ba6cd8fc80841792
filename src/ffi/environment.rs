//! A renderer's environment.

use std::ffi::{c_char, c_void};

use super::support::*;
use crate::error::Status;
use crate::{Atmosphere, Environment, Renderer};

descriptor!(Atmosphere);

/// Surrounds the scene with the procedural sky, which a renderer starts with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_environment_sky(renderer: *mut Renderer) -> Status {
    guard("fra_renderer_set_environment_sky", || {
        // SAFETY: the header's rule for pointers.
        unsafe { owner_mut("renderer", renderer) }?.set_environment(&Environment::Sky)
    })
}

/// Surrounds the scene with black.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_environment_none(renderer: *mut Renderer) -> Status {
    guard("fra_renderer_set_environment_none", || {
        // SAFETY: the header's rule for pointers.
        unsafe { owner_mut("renderer", renderer) }?.set_environment(&Environment::None)
    })
}

/// Surrounds the scene with an equirectangular Radiance .hdr or OpenEXR file, whose centre lies along -Z.
/// A missing file gives the sky and a warning in the log. A failure leaves the environment as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_environment_from_file(
    renderer: *mut Renderer,
    path: *const c_char,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_environment_from_file", || unsafe {
        owner_mut("renderer", renderer)?.set_environment(&Environment::File(super::support::path("path", path)?))
    })
}

/// As `fra_renderer_set_environment_from_file`, from the `byte_count` bytes of such a file. They are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_environment_from_memory(
    renderer: *mut Renderer,
    bytes: *const c_void,
    byte_count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_environment_from_memory", || unsafe {
        owner_mut("renderer", renderer)?.set_environment(&Environment::Memory(slice(
            "bytes",
            bytes.cast(),
            byte_count,
        )?))
    })
}

/// Fills an atmosphere with the defaults. `size` is `sizeof *atmosphere`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_atmosphere_init(atmosphere: *mut Atmosphere, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_atmosphere_init", atmosphere, size) }
}

/// Surrounds the scene with a physical sky, lights it with that sky's sun, and adds haze in the distance. It may be
/// called in every frame. `atmosphere` may be null for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_environment_atmosphere(
    renderer: *mut Renderer,
    atmosphere: *const Atmosphere,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_environment_atmosphere", || unsafe {
        owner_mut("renderer", renderer)?
            .set_environment(&Environment::Atmosphere(read_or_default("atmosphere", atmosphere)?))
    })
}

/// Turns the environment map, or the default sky, counter-clockwise as seen from above. It holds for later maps too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_environment_rotation(renderer: *mut Renderer, radians: f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_environment_rotation", || unsafe {
        owner_mut("renderer", renderer)?.set_environment_rotation(radians)
    })
}

/// Takes on the sky, environment, fog, exposure and grading that a model was saved with. What it does not name stays as it
/// is, and so does everything after a failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_apply_look(renderer: *mut Renderer, model: *const crate::Model) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_apply_look", || unsafe {
        owner_mut("renderer", renderer)?.apply_look(&*owner("model", model)?)
    })
}
