//! Playing a model's clips on a placement.

use std::mem::MaybeUninit;

use safer_ffi::derive_ReprC;

use super::support::*;
use crate::error::Status;
use crate::{Placement, Playback};

/// Starts a clip from its beginning, or from its end if the speed is negative. What only the previous clip
/// moved goes back to rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_play(
    placement: *mut Placement,
    clip: u32,
    looping: MaybeUninit<bool>,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_play", || unsafe {
        owner_mut("placement", placement)?.play(clip as usize, checked("looping", looping)?)
    })
}

/// Starts a clip, and blends over to it in `seconds` from whatever is playing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_cross_fade(
    placement: *mut Placement,
    clip: u32,
    looping: MaybeUninit<bool>,
    seconds: f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_cross_fade", || unsafe {
        owner_mut("placement", placement)?.cross_fade(clip as usize, checked("looping", looping)?, seconds)
    })
}

/// Jumps to a time in the clip that is playing. Outside the clip, it wraps if the clip loops and stops at
/// the nearer end if not. With no clip, the result is `FRA_STATUS_INVALID_STATE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_seek(placement: *mut Placement, seconds: f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_seek", || unsafe { owner_mut("placement", placement)?.seek(seconds) })
}

/// Sets how fast clips run: 1 at first, 0 to pause, and below 0 for backwards. Fades keep their pace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_speed(placement: *mut Placement, speed: f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_speed", || unsafe { owner_mut("placement", placement)?.set_speed(speed) })
}

/// Ends playing, and puts what was animated back to rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_stop(placement: *mut Placement) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_stop", || unsafe {
        owner_mut("placement", placement)?.stop();
        Ok(())
    })
}

/// Advances the animation by `seconds`. It allocates nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_update(placement: *mut Placement, seconds: f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_update", || unsafe { owner_mut("placement", placement)?.update(seconds) })
}

/// The state of the clip that a placement plays.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PlaybackInfo {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The clip, or -1 if none is playing. The other fields are then zero.
    pub clip: i32,
    /// Seconds from its beginning.
    pub time: f32,
    /// How fast it runs.
    pub speed: f32,
    /// The share of the pose that is this clip's: below 1 during a cross-fade.
    pub weight: f32,
    /// Whether it starts again at its end.
    pub looping: bool,
    /// Whether it has run out, and holds its last pose.
    pub finished: bool,
    /// Zero.
    pub reserved: [u8; 2],
}

descriptor!(PlaybackInfo: looping, finished);

/// Prepares the struct to be filled. `size` is `sizeof *info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_playback_info_init(info: *mut PlaybackInfo, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_playback_info_init", info, size) }
}

/// What is playing, or being faded to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_playback_info(
    placement: *const Placement,
    out_info: *mut PlaybackInfo,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_playback_info", || unsafe {
        let none = PlaybackInfo { clip: -1, ..Default::default() };
        let info = owner("placement", placement)?.playback().map_or(
            none,
            |Playback { clip, time, speed, weight, looping, finished }| PlaybackInfo {
                clip: clip as i32,
                time,
                speed,
                weight,
                looping,
                finished,
                ..none
            },
        );
        out_struct("out_info", out_info)?.write(info);
        Ok(())
    })
}
