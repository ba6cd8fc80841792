//! Renderers: making them, and their frames.

use std::ffi::c_char;

use super::host_window::{HostWindowDesc, read_host_window};
use super::support::*;
use crate::error::{Result, Status, ensure};
use crate::{DisplayColors, Engine, Instance, RenderSettings, Renderer, Scene, Window};

/// Makes a renderer without a window, whose pictures are read back. `settings` may be null for the defaults. One
/// thread at a time may use a renderer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_create_offscreen(
    engine: *mut Engine,
    width: u32,
    height: u32,
    settings: *const RenderSettings,
    out_renderer: *mut *mut Renderer,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_create_offscreen", || unsafe {
        let (engine, settings) = (owner("engine", engine)?, read_or_default("settings", settings)?);
        out("out_renderer", out_renderer)?.write(give(Renderer::offscreen(&engine, width, height, &settings)?));
        Ok(())
    })
}

/// Makes the renderer of one of Fra's windows, which follows the window's size. A window takes one renderer at a
/// time. `settings` may be null for the defaults. One thread at a time may use a renderer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_create_for_window(
    engine: *mut Engine,
    window: *mut Window,
    settings: *const RenderSettings,
    out_renderer: *mut *mut Renderer,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_create_for_window", || unsafe {
        let (engine, settings) = (owner("engine", engine)?, read_or_default("settings", settings)?);
        let window = owner("window", window)?;
        out("out_renderer", out_renderer)?.write(give(Renderer::for_window(&engine, &window, &settings)?));
        Ok(())
    })
}

/// Makes a renderer for a window that the host owns, and destroys only after the renderer. The size is in pixels:
/// call `fra_renderer_resize` when it changes. `settings` may be null for the defaults. One thread at a time may
/// use a renderer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_create_for_host_window(
    engine: *mut Engine,
    window: *const HostWindowDesc,
    width: u32,
    height: u32,
    settings: *const RenderSettings,
    out_renderer: *mut *mut Renderer,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_create_for_host_window", || unsafe {
        let (engine, settings) = (owner("engine", engine)?, read_or_default("settings", settings)?);
        let window = read_host_window("window", window)?;
        out("out_renderer", out_renderer)?
            .write(give(Renderer::for_host_window(&engine, &window, width, height, &settings)?));
        Ok(())
    })
}

/// Destroys a renderer with its lights, at any moment of a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_destroy(renderer: *mut Renderer) {
    // SAFETY: the header's rule for pointers.
    unsafe { destroy("fra_renderer_destroy", renderer) }
}

/// Sets the size in pixels of an off-screen renderer, or of one in the host's window. That may be 0, as when the
/// window is minimised, and its frames are then skipped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_resize(renderer: *mut Renderer, width: u32, height: u32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_resize", || unsafe { owner_mut("renderer", renderer)?.resize(width, height) })
}

/// The size of the frames, in pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_size(
    renderer: *const Renderer,
    out_width: *mut u32,
    out_height: *mut u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_size", || unsafe {
        let (out_width, out_height) = (out("out_width", out_width)?, out("out_height", out_height)?);
        let (width, height) = owner("renderer", renderer)?.size();
        out_width.write(width);
        out_height.write(height);
        Ok(())
    })
}

/// Has the next frame build the window's swapchain again. Fra does so itself when it must.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_rebuild_swapchain(renderer: *mut Renderer) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_rebuild_swapchain", || unsafe {
        owner_mut("renderer", renderer)?.rebuild_swapchain();
        Ok(())
    })
}

/// Shows a scene as it is now, until the next upload. Only what changed since this renderer last uploaded it is
/// sent. A new instance whose mesh or material is stale or another engine's is an error, once; the rest of the
/// scene is uploaded all the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_upload_scene(renderer: *mut Renderer, scene: *const Scene) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_upload_scene", || unsafe {
        owner_mut("renderer", renderer)?.upload_scene(&*owner("scene", scene)?)
    })
}

/// Shows `count` instances in place of a scene. An instance's place in the list is its identity from frame to
/// frame. It costs time for every instance, changed or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_upload_instances(
    renderer: *mut Renderer,
    instances: *const Instance,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_upload_instances", || unsafe {
        let mut renderer = owner_mut("renderer", renderer)?;
        renderer.upload_each(count, || read_each("instances", instances, count))?;
        Ok(())
    })
}

/// Starts a frame. It waits until at most one earlier frame is still on the GPU.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_begin_frame(renderer: *mut Renderer) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_begin_frame", || unsafe { owner_mut("renderer", renderer)?.begin_frame() })
}

/// Sends the frame to the GPU, without waiting for it. A failure ends the frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_end_scene(renderer: *mut Renderer) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_end_scene", || unsafe { owner_mut("renderer", renderer)?.end_scene() })
}

/// Shows the frame in the window, if there is one, and ends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_present(renderer: *mut Renderer) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_present", || unsafe { owner_mut("renderer", renderer)?.present() })
}

/// `fra_renderer_end_scene`, then `fra_renderer_present`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_end_frame(renderer: *mut Renderer) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_end_frame", || unsafe { owner_mut("renderer", renderer)?.end_frame() })
}

/// Waits until the GPU has finished this renderer's frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_wait_idle(renderer: *mut Renderer) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_wait_idle", || unsafe { owner_mut("renderer", renderer)?.wait_idle() })
}

/// Reads a picture back into the start of the caller's array.
unsafe fn read_back<T: Copy>(
    renderer: *mut Renderer,
    out_pixels: *mut T,
    count: usize,
    read: impl FnOnce(&mut Renderer) -> Result<Vec<T>>,
) -> Result<()> {
    // SAFETY: the caller's promise.
    let (mut renderer, out_pixels) =
        unsafe { (owner_mut("renderer", renderer)?, out_slice("out_pixels", out_pixels, count)?) };
    let (width, height) = renderer.size();
    let needed = width as usize * height as usize * 4;
    ensure!(count >= needed, InvalidArgument, "count is {count}, and a {width}x{height} picture needs {needed}");
    out_pixels[..needed].write_copy_of_slice(&read(&mut renderer)?);
    Ok(())
}

/// Waits for the last frame, and copies out its finished picture: sRGB with straight alpha, top row first.
/// `count` is the room in bytes, at least width * height * 4.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_read_rgba8(renderer: *mut Renderer, out_pixels: *mut u8, count: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_read_rgba8", || unsafe { read_back(renderer, out_pixels, count, Renderer::read_rgba8) })
}

/// Waits for the last frame, and copies out its linear radiance before bloom, exposure and tone mapping: RGBA
/// with premultiplied alpha, top row first. `count` is the room in floats, at least width * height * 4.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_read_radiance(
    renderer: *mut Renderer,
    out_pixels: *mut f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_read_radiance", || unsafe { read_back(renderer, out_pixels, count, Renderer::read_radiance) })
}

/// The colour space of the frames that follow: the settings', or the nearest that the window has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_display_colors(
    renderer: *const Renderer,
    out_display_colors: *mut DisplayColors,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_display_colors", || unsafe {
        out("out_display_colors", out_display_colors)?.write(owner("renderer", renderer)?.display_colors());
        Ok(())
    })
}

/// Waits for the last frame, and copies out its finished picture in its colour space: RGBA with straight alpha, top row
/// first. `count` is the room in floats, at least width * height * 4.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_read_signal(
    renderer: *mut Renderer,
    out_pixels: *mut f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_read_signal", || unsafe { read_back(renderer, out_pixels, count, Renderer::read_signal) })
}

/// Waits for the last frame, and writes its finished picture to a PNG file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_save_png(renderer: *mut Renderer, path: *const c_char) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_save_png", || unsafe {
        owner_mut("renderer", renderer)?.save_png(super::support::path("path", path)?)
    })
}
