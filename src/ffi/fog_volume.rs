//! Fog volumes.

use super::support::*;
use crate::error::Status;
use crate::{FogVolume, FogVolumeId, Renderer};

descriptor!(FogVolume: is_round; reserved);

/// Fills a fog volume with the defaults. `size` is `sizeof *volume`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_fog_volume_init(volume: *mut FogVolume, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_fog_volume_init", volume, size) }
}

/// Adds a fog volume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_add_fog_volume(
    renderer: *mut Renderer,
    volume: *const FogVolume,
    out_id: *mut FogVolumeId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_add_fog_volume", || unsafe {
        out("out_id", out_id)?.write(owner_mut("renderer", renderer)?.add_fog_volume(&read("volume", volume)?)?);
        Ok(())
    })
}

/// Copies a fog volume out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_fog_volume(
    renderer: *const Renderer,
    id: FogVolumeId,
    out_volume: *mut FogVolume,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_fog_volume", || unsafe {
        out_struct("out_volume", out_volume)?.write(owner("renderer", renderer)?.fog_volume(id)?);
        Ok(())
    })
}

/// Replaces every field of a fog volume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_update_fog_volume(
    renderer: *mut Renderer,
    id: FogVolumeId,
    volume: *const FogVolume,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_update_fog_volume", || unsafe {
        owner_mut("renderer", renderer)?.update_fog_volume(id, &read("volume", volume)?)
    })
}

/// Removes a fog volume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_remove_fog_volume(renderer: *mut Renderer, id: FogVolumeId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_remove_fog_volume", || unsafe { owner_mut("renderer", renderer)?.remove_fog_volume(id) })
}
