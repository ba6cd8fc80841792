//! Decals.

use super::support::*;
use crate::error::Status;
use crate::{Decal, DecalId, Renderer};

descriptor!(Decal: only_instance; reserved);

/// Fills a decal with the defaults. `size` is `sizeof *decal`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_decal_init(decal: *mut Decal, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_decal_init", decal, size) }
}

/// Adds a decal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_add_decal(
    renderer: *mut Renderer,
    decal: *const Decal,
    out_id: *mut DecalId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_add_decal", || unsafe {
        out("out_id", out_id)?.write(owner_mut("renderer", renderer)?.add_decal(&read("decal", decal)?)?);
        Ok(())
    })
}

/// Copies a decal out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_decal(
    renderer: *const Renderer,
    id: DecalId,
    out_decal: *mut Decal,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_decal", || unsafe {
        out_struct("out_decal", out_decal)?.write(owner("renderer", renderer)?.decal(id)?);
        Ok(())
    })
}

/// Replaces every field of a decal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_update_decal(
    renderer: *mut Renderer,
    id: DecalId,
    decal: *const Decal,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_update_decal", || unsafe {
        owner_mut("renderer", renderer)?.update_decal(id, &read("decal", decal)?)
    })
}

/// Removes a decal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_remove_decal(renderer: *mut Renderer, id: DecalId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_remove_decal", || unsafe { owner_mut("renderer", renderer)?.remove_decal(id) })
}
