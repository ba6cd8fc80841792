//! A renderer's views.

use super::support::*;
use crate::error::Status;
use crate::{Camera, RenderSettings, Renderer, TextureId, View, ViewId};

descriptor!(View: target, enabled, transparent, custom_stages, annotations);

/// Fills a view with the defaults. `size` is `sizeof *view`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_view_init(view: *mut View, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_view_init", view, size) }
}

/// The view that a renderer starts with, which has its camera and its settings. It cannot be removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_main_view(renderer: *const Renderer, out_id: *mut ViewId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_main_view", || unsafe {
        out("out_id", out_id)?.write(owner("renderer", renderer)?.main_view());
        Ok(())
    })
}

/// Adds a view. It starts with the main view's camera, and follows the renderer's settings until it is given its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_add_view(
    renderer: *mut Renderer,
    view: *const View,
    out_id: *mut ViewId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_add_view", || unsafe {
        out("out_id", out_id)?.write(owner_mut("renderer", renderer)?.add_view(&read("view", view)?)?);
        Ok(())
    })
}

/// Copies a view out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_view(renderer: *const Renderer, id: ViewId, out_view: *mut View) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_view", || unsafe {
        out_struct("out_view", out_view)?.write(owner("renderer", renderer)?.view(id)?);
        Ok(())
    })
}

/// Replaces every field of a view. Its texture keeps its id for as long as the view has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_update_view(renderer: *mut Renderer, id: ViewId, view: *const View) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_update_view", || unsafe {
        owner_mut("renderer", renderer)?.update_view(id, &read("view", view)?)
    })
}

/// Removes a view, and destroys its texture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_remove_view(renderer: *mut Renderer, id: ViewId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_remove_view", || unsafe { owner_mut("renderer", renderer)?.remove_view(id) })
}

/// Copies a view's camera out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_view_camera(
    renderer: *const Renderer,
    id: ViewId,
    out_camera: *mut Camera,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_view_camera", || unsafe {
        out_struct("out_camera", out_camera)?.write(owner("renderer", renderer)?.view_camera(id)?);
        Ok(())
    })
}

/// Replaces a view's camera. After a cut to another place, call `fra_renderer_reset_view_history` too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_view_camera(
    renderer: *mut Renderer,
    id: ViewId,
    camera: *const Camera,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_view_camera", || unsafe {
        owner_mut("renderer", renderer)?.set_view_camera(id, &read("camera", camera)?)
    })
}

/// Copies a view's settings out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_view_settings(
    renderer: *const Renderer,
    id: ViewId,
    out_settings: *mut RenderSettings,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_view_settings", || unsafe {
        out_struct("out_settings", out_settings)?.write(owner("renderer", renderer)?.view_settings(id)?);
        Ok(())
    })
}

/// Gives a view settings of its own. `settings` may be null, to have it follow the renderer's again. `max_lights`,
/// `vsync`, `physical` and the maps of spot and point lights are always the renderer's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_view_settings(
    renderer: *mut Renderer,
    id: ViewId,
    settings: *const RenderSettings,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_view_settings", || unsafe {
        let settings = (!settings.is_null()).then(|| read("settings", settings)).transpose()?;
        owner_mut("renderer", renderer)?.set_view_settings(id, settings.as_ref())
    })
}

/// A view's texture, for materials and the overlay. It is clear until the view is drawn, and 0 for a rectangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_view_texture(
    renderer: *const Renderer,
    id: ViewId,
    out_texture: *mut TextureId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_view_texture", || unsafe {
        out("out_texture", out_texture)?.write(owner("renderer", renderer)?.view_texture(id)?);
        Ok(())
    })
}

/// As `fra_renderer_get_view_projection`, for any view. `out_matrix` is 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_view_projection_of(
    renderer: *const Renderer,
    id: ViewId,
    out_matrix: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_view_projection_of", || unsafe {
        out("out_matrix", out_matrix.cast::<[f32; 16]>())?
            .write(owner("renderer", renderer)?.view_projection_of(id)?.to_cols_array());
        Ok(())
    })
}

/// Has one view be drawn in the next frame, and use nothing of earlier ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_reset_view_history(renderer: *mut Renderer, id: ViewId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_reset_view_history", || unsafe { owner_mut("renderer", renderer)?.reset_view_history(id) })
}
