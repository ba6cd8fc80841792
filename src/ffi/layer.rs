//! Layers of animation, and inverse kinematics.

use super::support::*;
use crate::error::{Result, Status};
use crate::{AnimationLayer, BlendPoint, LookAt, Placement, Reach};

descriptor!(AnimationLayer: looping, additive; reserved);
descriptor!(BlendPoint);
descriptor!(Reach);
descriptor!(LookAt);

/// Fills a layer with the defaults. `size` is `sizeof *layer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_animation_layer_init(layer: *mut AnimationLayer, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_animation_layer_init", layer, size) }
}

/// Fills a point with the defaults. `size` is `sizeof *point`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_blend_point_init(point: *mut BlendPoint, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_blend_point_init", point, size) }
}

/// Fills a reach with the defaults. `size` is `sizeof *reach`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_reach_init(reach: *mut Reach, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_reach_init", reach, size) }
}

/// Fills a look with the defaults. `size` is `sizeof *look`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_look_at_init(look: *mut LookAt, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_look_at_init", look, size) }
}

/// Makes a layer over the placement's clip, or replaces every field of one. A higher index lies over a lower one. As
/// with its mask, blend space and phase, it shows from the next update on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_layer(
    placement: *mut Placement,
    index: u32,
    layer: *const AnimationLayer,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_layer", || unsafe {
        owner_mut("placement", placement)?.set_layer(index as usize, &read("layer", layer)?)
    })
}

/// Copies a layer out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_layer(
    placement: *const Placement,
    index: u32,
    out_layer: *mut AnimationLayer,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_layer", || unsafe {
        out_struct("out_layer", out_layer)?.write(owner("placement", placement)?.layer(index as usize)?);
        Ok(())
    })
}

/// Takes a layer away, with its mask and its blend space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_remove_layer(placement: *mut Placement, index: u32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_remove_layer", || unsafe { owner_mut("placement", placement)?.remove_layer(index as usize) })
}

/// Multiplies a layer's weight for a node and its descendants, by 0 to 1. The first call for a layer gives all other
/// nodes 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_layer_mask(
    placement: *mut Placement,
    index: u32,
    node: u32,
    weight: f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_layer_mask", || unsafe {
        owner_mut("placement", placement)?.set_layer_mask(index as usize, node as usize, weight)
    })
}

/// Has a layer mix the clips of `count` points by its `blend`, and keep them in step. With none, it plays its `clip`
/// again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_blend_space(
    placement: *mut Placement,
    index: u32,
    points: *const BlendPoint,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_blend_space", || unsafe {
        owner_mut("placement", placement)?
            .set_blend_space(index as usize, &read_each("points", points, count)?.collect::<Result<Vec<_>>>()?)
    })
}

/// How far a layer has played, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_layer_phase(
    placement: *const Placement,
    index: u32,
    out_phase: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_layer_phase", || unsafe {
        out("out_phase", out_phase)?.write(owner("placement", placement)?.layer_phase(index as usize)?);
        Ok(())
    })
}

/// Has a layer jump to a share of its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_layer_phase(placement: *mut Placement, index: u32, phase: f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_layer_phase", || unsafe {
        owner_mut("placement", placement)?.set_layer_phase(index as usize, phase)
    })
}

/// Bends a limb so that its end comes to a point, until the next update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_reach(placement: *mut Placement, reach: *const Reach) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_reach", || unsafe { owner_mut("placement", placement)?.reach(&read("reach", reach)?) })
}

/// Turns a node to face a point, until the next update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_look_at(placement: *mut Placement, look: *const LookAt) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_look_at", || unsafe { owner_mut("placement", placement)?.look_at(&read("look", look)?) })
}
