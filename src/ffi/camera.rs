//! Cameras.

use super::support::*;
use crate::error::{Status, ensure};
use crate::{Camera, Renderer, check};

descriptor!(Camera: projection);

/// Fills a camera with the defaults. `size` is `sizeof *camera`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_camera_init(camera: *mut Camera, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_camera_init", camera, size) }
}

/// Moves a camera to `eye` and turns it to `target`. Each vector is 3 floats. An `up` along the line of sight is
/// replaced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_camera_look_at(
    camera: *mut Camera,
    eye: *const f32,
    target: *const f32,
    up: *const f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_camera_look_at", || unsafe {
        let moved = read("camera", camera)?.looking_at(vec3("eye", eye)?, vec3("target", target)?, vec3("up", up)?);
        let is_finite = moved.view.iter().all(|value| value.is_finite());
        ensure!(is_finite, InvalidArgument, "eye is too far from the origin for a view matrix of floats");
        out_struct("camera", camera)?.write(moved);
        Ok(())
    })
}

/// Places a camera, with its near and far planes, so that it sees all of a box from the front, a little above and
/// to the right. `min` and `max` are 3 floats each, and `aspect` is the target's width over its height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_camera_frame(
    camera: *mut Camera,
    min: *const f32,
    max: *const f32,
    aspect: f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_camera_frame", || unsafe {
        let (min, max) = (vec3("min", min)?, vec3("max", max)?);
        check::positive("aspect", aspect)?;
        ensure!(min.cmple(max).all(), InvalidArgument, "min is {min}, which is beyond max, {max}");
        let framed = read("camera", camera)?.framing(min, max, aspect);
        let is_finite = framed.view.iter().chain([&framed.z_far]).all(|value| value.is_finite());
        ensure!(is_finite, InvalidArgument, "the box from min, {min:?}, to max, {max:?}, is too large to frame");
        out_struct("camera", camera)?.write(framed);
        Ok(())
    })
}

/// Where a camera is: 3 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_camera_get_position(camera: *const Camera, out_position: *mut f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_camera_get_position", || unsafe {
        let camera = read("camera", camera)?;
        camera.checked()?;
        out_floats("out_position", out_position)?.write(camera.position().to_array());
        Ok(())
    })
}

/// Replaces the camera. After a cut to another place, call `fra_renderer_reset_history` too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_camera(renderer: *mut Renderer, camera: *const Camera) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_camera", || unsafe {
        owner_mut("renderer", renderer)?.set_camera(&read("camera", camera)?)
    })
}

/// Copies the camera out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_camera(renderer: *const Renderer, out_camera: *mut Camera) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_camera", || unsafe {
        out_struct("out_camera", out_camera)?.write(owner("renderer", renderer)?.camera());
        Ok(())
    })
}

/// World to clip space, with Y up and depth from 0 at the near plane to 1, as the culler takes it: 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_view_projection(renderer: *const Renderer, out_matrix: *mut f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_view_projection", || unsafe {
        out_floats("out_matrix", out_matrix)?.write(owner("renderer", renderer)?.view_projection().to_cols_array());
        Ok(())
    })
}

/// Has the next frame use nothing of earlier ones: for TAA, the denoiser, accumulation and exposure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_reset_history(renderer: *mut Renderer) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_reset_history", || unsafe {
        owner_mut("renderer", renderer)?.reset_history();
        Ok(())
    })
}
