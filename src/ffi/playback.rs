//! Playing a model's clips on a placement.

use std::mem::MaybeUninit;

use safer_ffi::derive_ReprC;

use super::support::*;
use crate::error::{Result, Status, ensure, error};
use crate::{Model, Placement, Playback};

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

/// Sets how fast the clip runs: 1 at first, 0 to pause, and below 0 for backwards. Fades keep their pace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_speed(placement: *mut Placement, speed: f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_speed", || unsafe { owner_mut("placement", placement)?.set_speed(speed) })
}

/// Ends playing, takes all layers away, and puts what was animated back to rest.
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

/// Advances each of `count` different placements by `seconds`, on so many threads at once. With 0, that is one for each
/// core, and with 1 no thread is started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placements_update(
    placements: *const *mut Placement,
    count: usize,
    seconds: f32,
    threads: u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placements_update", || unsafe {
        let pointers = slice("placements", placements, count)?;
        let mut sorted = pointers.to_vec();
        sorted.sort_unstable();
        ensure!(sorted.windows(2).all(|pair| pair[0] != pair[1]), InvalidArgument, "placements has one of them twice");
        let mut all = pointers.iter().map(|it| owner_mut("an entry of placements", *it)).collect::<Result<Vec<_>>>()?;
        Placement::update_all(&mut all.iter_mut().map(|it| &mut **it).collect::<Vec<_>>(), seconds, threads as usize)
    })
}

/// Lets a placement play another model's clip on the nodes of the same names, with its own proportions. The clip's
/// index here follows those of its own model. `source` may be destroyed afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_add_clip(
    placement: *mut Placement,
    source: *const Model,
    clip: u32,
    out_clip: *mut u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_add_clip", || unsafe {
        out("out_clip", out_clip)?
            .write(owner_mut("placement", placement)?.add_clip(&*owner("source", source)?, clip as usize)? as u32);
        Ok(())
    })
}

/// Has updates report `event` whenever they pass a time in a clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_add_event(
    placement: *mut Placement,
    clip: u32,
    seconds: f32,
    event: u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_add_event", || unsafe {
        owner_mut("placement", placement)?.add_event(clip as usize, seconds, event)
    })
}

/// Forgets all events that were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_clear_events(placement: *mut Placement) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_clear_events", || unsafe {
        owner_mut("placement", placement)?.clear_events();
        Ok(())
    })
}

/// The `*out_count` events that the last update passed, in the order of time. The array is valid until the next update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_events(
    placement: *const Placement,
    out_events: *mut *const u32,
    out_count: *mut usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_events", || unsafe {
        let placement = owner("placement", placement)?;
        let (out_events, out_count) = (out("out_events", out_events)?, out("out_count", out_count)?);
        out_events.write(placement.events().as_ptr());
        out_count.write(placement.events().len());
        Ok(())
    })
}

/// Has clips leave a node over the spot where it starts, and with `turns` facing as it does there.
/// `fra_placement_take_root_motion` gives what they would have moved it by. With -1, they move every node again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_root_motion(
    placement: *mut Placement,
    node: i32,
    turns: MaybeUninit<bool>,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_root_motion", || unsafe {
        let index = (node != -1)
            .then(|| usize::try_from(node))
            .transpose()
            .map_err(|_| error!(InvalidArgument, "node is {node}, and must be an index or -1"))?;
        owner_mut("placement", placement)?.set_root_motion(index, checked("turns", turns)?)
    })
}

/// The root's way since the last call, as 16 floats in the model's space. Multiply the placement's transform by it,
/// from the right.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_take_root_motion(placement: *mut Placement, out_transform: *mut f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_take_root_motion", || unsafe {
        out_floats("out_transform", out_transform)?
            .write(owner_mut("placement", placement)?.take_root_motion().to_cols_array());
        Ok(())
    })
}
