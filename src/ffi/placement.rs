//! Models in scenes.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::model_info::or_none;
use super::support::*;
use crate::assets::model::entry;
use crate::error::Status;
use crate::{Camera, Engine, InstanceId, Light, MaterialId, Model, Placement, Scene};

/// Adds the instances of a model's scene to `scene`. `transform` is 16 floats, from model to world. The
/// model is uploaded first, if it has not been. Instances are static until they are moved, unless the model
/// can animate them. Lights belong to a renderer, so the model's shine only after `fra_renderer_sync_lights`.
/// One thread at a time may call a placement's functions, and each change reaches the scene before its call
/// returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_place(
    model: *const Model,
    engine: *const Engine,
    scene: *mut Scene,
    transform: *const f32,
    out_placement: *mut *mut Placement,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_place", || unsafe {
        let (out_placement, transform) = (out("out_placement", out_placement)?, mat4("transform", transform)?);
        let (engine, scene) = (owner("engine", engine)?, owner("scene", scene)?);
        out_placement.write(give(owner("model", model)?.place(&engine, &scene, transform)?));
        Ok(())
    })
}

/// Lets go of a placement. Unless it was removed, its instances and lights stay as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_destroy(placement: *mut Placement) {
    // SAFETY: the header's rule for pointers.
    unsafe { destroy("fra_placement_destroy", placement) }
}

/// Takes a placement's instances out of the scene, for good. Each renderer drops its lights at its next frame
/// or `fra_renderer_sync_lights`. It must still be destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_remove(placement: *mut Placement) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_remove", || unsafe {
        owner_mut("placement", placement)?.remove();
        Ok(())
    })
}

/// Model to world. `out_transform` is 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_transform(placement: *const Placement, out_transform: *mut f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_transform", || unsafe {
        out_floats("out_transform", out_transform)?.write(owner("placement", placement)?.transform().to_cols_array());
        Ok(())
    })
}

/// Moves the whole model. `transform` is 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_transform(placement: *mut Placement, transform: *const f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_transform", || unsafe {
        owner_mut("placement", placement)?.set_transform(mat4("transform", transform)?)
    })
}

/// Node to parent, as it is now. `out_transform` is 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_node_transform(
    placement: *const Placement,
    node: u32,
    out_transform: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_node_transform", || unsafe {
        let transform = owner("placement", placement)?.node_transform(node as usize)?;
        out_floats("out_transform", out_transform)?.write(transform.to_cols_array());
        Ok(())
    })
}

/// Node to world, as it is now. `out_transform` is 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_node_world_transform(
    placement: *const Placement,
    node: u32,
    out_transform: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_node_world_transform", || unsafe {
        let transform = owner("placement", placement)?.node_world_transform(node as usize)?;
        out_floats("out_transform", out_transform)?.write(transform.to_cols_array());
        Ok(())
    })
}

/// Moves a node within its parent, and its descendants with it. A joint deforms its skin. A clip that moves
/// the node overrides this at the next update. `transform` is 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_node_transform(
    placement: *mut Placement,
    node: u32,
    transform: *const f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_node_transform", || unsafe {
        owner_mut("placement", placement)?.set_node_transform(node as usize, mat4("transform", transform)?)
    })
}

/// Moves `count` nodes, or none. `transforms` is 16 floats for each node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_node_transforms(
    placement: *mut Placement,
    nodes: *const u32,
    transforms: *const f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_node_transforms", || unsafe {
        let nodes = slice("nodes", nodes, count)?.iter().map(|node| *node as usize);
        owner_mut("placement", placement)?.move_nodes(nodes, slice("transforms", transforms.cast(), count)?)
    })
}

/// Sets `count` weights of a node's morph targets. A target past the end has weight 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_node_weights(
    placement: *mut Placement,
    node: u32,
    weights: *const f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_node_weights", || unsafe {
        owner_mut("placement", placement)?.set_node_weights(node as usize, slice("weights", weights, count)?)
    })
}

/// The weight of one of a node's morph targets, as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_node_weight(
    placement: *const Placement,
    node: u32,
    morph_target: u32,
    out_weight: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_node_weight", || unsafe {
        out("out_weight", out_weight)?
            .write(owner("placement", placement)?.node_weight(node as usize, morph_target as usize)?);
        Ok(())
    })
}

/// Whether a node is set to be shown. It is seen only if its ancestors are too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_node_visible(
    placement: *const Placement,
    node: u32,
    out_visible: *mut bool,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_node_visible", || unsafe {
        out("out_visible", out_visible)?.write(owner("placement", placement)?.node_visible(node as usize)?);
        Ok(())
    })
}

/// Shows or hides a node, with its descendants and their lights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_node_visible(
    placement: *mut Placement,
    node: u32,
    visible: MaybeUninit<bool>,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_node_visible", || unsafe {
        owner_mut("placement", placement)?.set_node_visible(node as usize, checked("visible", visible)?)
    })
}

/// All of a placement's instances. The array is valid until the placement is removed or destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_instances(
    placement: *const Placement,
    out_ids: *mut *const InstanceId,
    out_count: *mut usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_instances", || unsafe {
        let placement = owner("placement", placement)?;
        let (out_ids, out_count) = (out("out_ids", out_ids)?, out("out_count", out_count)?);
        let ids = placement.instances();
        out_ids.write(ids.as_ptr());
        out_count.write(ids.len());
        Ok(())
    })
}

/// A node's own instances: for each of its copies, one for each primitive that draws something. The array
/// is valid until the placement is removed or destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_node_instances(
    placement: *const Placement,
    node: u32,
    out_ids: *mut *const InstanceId,
    out_count: *mut usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_node_instances", || unsafe {
        let placement = owner("placement", placement)?;
        let (out_ids, out_count) = (out("out_ids", out_ids)?, out("out_count", out_count)?);
        let ids = placement.node_instances(node as usize)?;
        out_ids.write(ids.as_ptr());
        out_count.write(ids.len());
        Ok(())
    })
}

/// The node that an instance was made for, or -1 if it is not one of this placement's. Any id may be asked
/// about.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_find_node(
    placement: *const Placement,
    id: InstanceId,
    out_node: *mut i32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_find_node", || unsafe {
        out("out_node", out_node)?.write(or_none(owner("placement", placement)?.node_of(id)));
        Ok(())
    })
}

/// One of the model's lights, in the world as it is now. One that is hidden or removed has no intensity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_light(
    placement: *const Placement,
    light: u32,
    out_light: *mut Light,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_light", || unsafe {
        let placement = owner("placement", placement)?;
        let light = entry("light", placement.unplaced_lights(), light as usize)?;
        out_struct("out_light", out_light)?.write(placement.light_now(light));
        Ok(())
    })
}

/// One of the model's cameras, in the world as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_camera(
    placement: *const Placement,
    camera: u32,
    out_camera: *mut Camera,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_camera", || unsafe {
        let placement = owner("placement", placement)?;
        let camera = entry("camera", placement.unplaced_cameras(), camera as usize)?;
        out_struct("out_camera", out_camera)?.write(placement.camera_now(camera));
        Ok(())
    })
}

/// Shows the materials of one of the model's variants. `variant` may be null, for those that the file has without one.
/// An instance to which the host has given another material keeps it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_set_variant(placement: *mut Placement, variant: *const c_char) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_set_variant", || unsafe {
        owner_mut("placement", placement)?.set_variant(optional_text("variant", variant)?)
    })
}

/// The id with which a placement draws a material of the file. That is the model's, until a clip plays in a model that
/// animates the material: the placement then has a copy of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_placement_get_material_id(
    placement: *const Placement,
    material: u32,
    out_material: *mut MaterialId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_placement_get_material_id", || unsafe {
        let placement = owner("placement", placement)?;
        out("out_material", out_material)?.write(*entry(
            "material",
            placement.assets().materials(),
            material as usize,
        )?);
        Ok(())
    })
}
