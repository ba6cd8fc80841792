//! Lights.

use super::support::*;
use crate::error::Status;
use crate::{Light, LightId, Placement, Renderer};

descriptor!(Light: kind, cast_shadows; reserved);

/// Fills a light with the defaults. `size` is `sizeof *light`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_light_init(light: *mut Light, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_light_init", light, size) }
}

/// Adds a light, or fails with `FRA_STATUS_LIMIT` when there are `max_lights`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_add_light(
    renderer: *mut Renderer,
    light: *const Light,
    out_id: *mut LightId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_add_light", || unsafe {
        out("out_id", out_id)?.write(owner_mut("renderer", renderer)?.add_light(&read("light", light)?)?);
        Ok(())
    })
}

/// Copies a light out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_light(
    renderer: *const Renderer,
    id: LightId,
    out_light: *mut Light,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_light", || unsafe {
        out_struct("out_light", out_light)?.write(owner("renderer", renderer)?.light(id)?);
        Ok(())
    })
}

/// Replaces every field of a light.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_update_light(
    renderer: *mut Renderer,
    id: LightId,
    light: *const Light,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_update_light", || unsafe {
        owner_mut("renderer", renderer)?.update_light(id, &read("light", light)?)
    })
}

/// Moves a light. `position` is 3 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_light_position(
    renderer: *mut Renderer,
    id: LightId,
    position: *const f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_light_position", || unsafe {
        owner_mut("renderer", renderer)?.set_light_position(id, vec3("position", position)?)
    })
}

/// Moves `count` lights, or none. `positions` is 3 floats for each id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_light_positions(
    renderer: *mut Renderer,
    ids: *const LightId,
    positions: *const f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_light_positions", || unsafe {
        let (ids, positions) = (slice("ids", ids, count)?, slice("positions", positions.cast(), count)?);
        owner_mut("renderer", renderer)?.set_light_positions(ids, positions)
    })
}

/// Removes a light.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_remove_light(renderer: *mut Renderer, id: LightId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_remove_light", || unsafe { owner_mut("renderer", renderer)?.remove_light(id) })
}

/// Removes every light.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_clear_lights(renderer: *mut Renderer) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_clear_lights", || unsafe {
        owner_mut("renderer", renderer)?.clear_lights();
        Ok(())
    })
}

/// The number of lights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_light_count(renderer: *const Renderer, out_count: *mut usize) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_light_count", || unsafe {
        out("out_count", out_count)?.write(owner("renderer", renderer)?.light_count());
        Ok(())
    })
}

/// Writes the ids of up to `count` lights, those of placed models included, and how many that was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_light_ids(
    renderer: *const Renderer,
    out_ids: *mut LightId,
    count: usize,
    out_written: *mut usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_light_ids", || unsafe {
        write_ids(&owner("renderer", renderer)?.light_ids(), out_ids, count, out_written)
    })
}

/// Gives the renderer the lights of a placed model. Each further call replaces every field of them with what the
/// placement has now, so the host's changes to them are lost; one that the host removes stays removed. Those that do
/// not fit in `max_lights` are a warning, and a later call adds them if there is room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_sync_lights(renderer: *mut Renderer, placement: *const Placement) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_sync_lights", || unsafe {
        owner_mut("renderer", renderer)?.sync_lights(&*owner("placement", placement)?)
    })
}
