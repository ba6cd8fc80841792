//! What a pixel shows.

use safer_ffi::derive_ReprC;

use super::support::*;
use crate::error::Status;
use crate::{InstanceId, Pick, Renderer};

/// What a pixel showed: the nearest surface, a translucent one included.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PickResult {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The instance's place in the list, if the frame showed one from `fra_renderer_upload_instances`.
    pub index: u32,
    /// 0 where the pixel showed the background. It may have been removed since.
    pub instance: InstanceId,
    /// The pixel that was asked about, from the left.
    pub x: u32,
    /// And from the top.
    pub y: u32,
    /// The point of its surface, in the world.
    pub position: [f32; 3],
    /// False, with all else zero, when no answer has arrived.
    pub ready: bool,
    /// Zero.
    pub reserved: [u8; 3],
}

descriptor!(PickResult: ready);

/// Readies a pick result to be written. `size` is `sizeof *result`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_pick_result_init(result: *mut PickResult, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_pick_result_init", result, size) }
}

/// Asks what a pixel, counted from the top left, shows in the next frame that is sent to the GPU. The answer can be
/// polled once that frame has finished, and at the latest after the second `fra_renderer_begin_frame` that follows it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_request_pick(renderer: *mut Renderer, x: u32, y: u32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_request_pick", || unsafe { owner_mut("renderer", renderer) }?.request_pick(x, y))
}

/// Takes the oldest answer that has not been polled, or says with `ready` that none has arrived. It never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_poll_pick(renderer: *mut Renderer, out_result: *mut PickResult) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_poll_pick", || unsafe {
        let (out_result, none) = (out_struct("out_result", out_result)?, PickResult::default());
        out_result.write(owner_mut("renderer", renderer)?.poll_pick().map_or(
            none,
            |Pick { x, y, instance, index, position }| PickResult {
                index,
                instance,
                x,
                y,
                position: position.into(),
                ready: true,
                ..none
            },
        ));
        Ok(())
    })
}
