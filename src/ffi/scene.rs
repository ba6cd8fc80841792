//! Scenes and their instances.

use std::mem::MaybeUninit;

use super::support::*;
use crate::error::{Result, Status};
use crate::{Instance, InstanceId, MaterialId, MeshId, Mobility, Scene};

descriptor!(Instance: mobility, visible, cast_shadows; reserved);

/// Fills an instance with the defaults. `size` is `sizeof *instance`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_instance_init(instance: *mut Instance, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_instance_init", instance, size) }
}

/// Makes an empty scene. Any thread may call a scene's functions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_create(out_scene: *mut *mut Scene) -> Status {
    guard("fra_scene_create", || {
        // SAFETY: the header's rule for pointers.
        unsafe { out("out_scene", out_scene) }?.write(give(Scene::new()));
        Ok(())
    })
}

/// Lets go of a scene. Renderers go on showing what they have uploaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_destroy(scene: *mut Scene) {
    // SAFETY: the header's rule for pointers.
    unsafe { destroy("fra_scene_destroy", scene) }
}

/// Adds an instance. Whether its mesh and material are alive is checked when the scene is uploaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_add(
    scene: *mut Scene,
    instance: *const Instance,
    out_id: *mut InstanceId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_add", || unsafe {
        out("out_id", out_id)?.write(owner("scene", scene)?.add(&read("instance", instance)?)?);
        Ok(())
    })
}

/// Adds `count` instances, or none, and writes `count` ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_add_many(
    scene: *mut Scene,
    instances: *const Instance,
    count: usize,
    out_ids: *mut InstanceId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_add_many", || unsafe {
        let (scene, out_ids) = (owner("scene", scene)?, out_slice("out_ids", out_ids, count)?);
        scene.lock().check_room(count)?;
        let instances = read_each("instances", instances, count)?.collect::<Result<Vec<_>>>()?;
        out_ids.write_copy_of_slice(&scene.add_many(&instances)?);
        Ok(())
    })
}

/// Removes an instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_remove(scene: *mut Scene, id: InstanceId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_remove", || unsafe { owner("scene", scene)?.remove(id) })
}

/// Removes `count` instances, or none. An id may be listed more than once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_remove_many(scene: *mut Scene, ids: *const InstanceId, count: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_remove_many", || unsafe { owner("scene", scene)?.remove_many(slice("ids", ids, count)?) })
}

/// Removes every instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_clear(scene: *mut Scene) -> Status {
    guard("fra_scene_clear", || {
        // SAFETY: the header's rule for pointers.
        unsafe { owner("scene", scene) }?.clear();
        Ok(())
    })
}

/// The number of instances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_get_count(scene: *const Scene, out_count: *mut usize) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_get_count", || unsafe {
        out("out_count", out_count)?.write(owner("scene", scene)?.len());
        Ok(())
    })
}

/// Writes the ids of up to `count` instances, and how many that was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_get_ids(
    scene: *const Scene,
    out_ids: *mut InstanceId,
    count: usize,
    out_written: *mut usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_get_ids", || unsafe { write_ids(&owner("scene", scene)?.ids(), out_ids, count, out_written) })
}

/// Whether `id` names an instance of this scene. Any id may be asked about.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_contains(scene: *const Scene, id: InstanceId, out_contains: *mut bool) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_contains", || unsafe {
        out("out_contains", out_contains)?.write(owner("scene", scene)?.contains(id));
        Ok(())
    })
}

/// Copies an instance out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_get(scene: *const Scene, id: InstanceId, out_instance: *mut Instance) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_get", || unsafe {
        out_struct("out_instance", out_instance)?.write(owner("scene", scene)?.get(id)?);
        Ok(())
    })
}

/// Replaces every field of an instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_update(scene: *mut Scene, id: InstanceId, instance: *const Instance) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_update", || unsafe { owner("scene", scene)?.update(id, &read("instance", instance)?) })
}

/// Moves one instance. `transform` is 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_transform(scene: *mut Scene, id: InstanceId, transform: *const f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_transform", || unsafe {
        owner("scene", scene)?.set_transform(id, mat4("transform", transform)?)
    })
}

/// Moves `count` instances, or none. `transforms` is 16 floats for each id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_transforms(
    scene: *mut Scene,
    ids: *const InstanceId,
    transforms: *const f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_transforms", || unsafe {
        owner("scene", scene)?.set_transforms(slice("ids", ids, count)?, slice("transforms", transforms.cast(), count)?)
    })
}

/// Shows or hides an instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_visible(
    scene: *mut Scene,
    id: InstanceId,
    visible: MaybeUninit<bool>,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_visible", || unsafe { owner("scene", scene)?.set_visible(id, checked("visible", visible)?) })
}

/// Shows or hides `count` instances, or none. `visibilities` is a bool for each id, as `fra_culler_test_boxes`
/// writes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_visibilities(
    scene: *mut Scene,
    ids: *const InstanceId,
    visibilities: *const bool,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_visibilities", || unsafe {
        owner("scene", scene)?.set_visibilities(slice("ids", ids, count)?, bools("visibilities", visibilities, count)?)
    })
}

/// Gives `count` instances, or none, a colour and an alpha that multiply their material's. `tints` is 4 floats for each
/// id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_tints(
    scene: *mut Scene,
    ids: *const InstanceId,
    tints: *const f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_tints", || unsafe {
        owner("scene", scene)?.set_tints(slice("ids", ids, count)?, slice("tints", tints.cast(), count)?)
    })
}

/// Gives `count` instances, or none, a factor for what their material emits. `emissions` is a float for each id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_emissions(
    scene: *mut Scene,
    ids: *const InstanceId,
    emissions: *const f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_emissions", || unsafe {
        owner("scene", scene)?.set_emissions(slice("ids", ids, count)?, slice("emissions", emissions, count)?)
    })
}

/// Gives `count` instances, or none, the floats that their material's shader gets. `records` is 8 floats for each id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_data(
    scene: *mut Scene,
    ids: *const InstanceId,
    records: *const f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_data", || unsafe {
        owner("scene", scene)?.set_data(slice("ids", ids, count)?, slice("records", records.cast(), count)?)
    })
}

/// Puts `count` instances, or none, into these layers. `fra_placement_get_instances` lists a placement's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_layers(
    scene: *mut Scene,
    ids: *const InstanceId,
    count: usize,
    layers: u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_layers", || unsafe { owner("scene", scene)?.set_layers(slice("ids", ids, count)?, layers) })
}

/// Says whether an instance is expected to move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_mobility(
    scene: *mut Scene,
    id: InstanceId,
    mobility: MaybeUninit<Mobility>,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_mobility", || unsafe {
        owner("scene", scene)?.set_mobility(id, checked("mobility", mobility)?)
    })
}

/// Gives an instance another mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_mesh(scene: *mut Scene, id: InstanceId, mesh: MeshId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_mesh", || unsafe { owner("scene", scene)?.set_mesh(id, mesh) })
}

/// Gives an instance another material, or the default one with 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_material(scene: *mut Scene, id: InstanceId, material: MaterialId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_material", || unsafe { owner("scene", scene)?.set_material(id, material) })
}

/// Skins an instance with `count` matrices of 16 floats. Each takes the mesh at rest to the instance's
/// object space, so it includes the inverse bind matrix. A joint past the end stays at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_joint_matrices(
    scene: *mut Scene,
    id: InstanceId,
    matrices: *const f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_joint_matrices", || unsafe {
        owner("scene", scene)?.set_joint_matrices(id, slice("matrices", matrices.cast(), count)?)
    })
}

/// Morphs an instance with `count` weights. A target past the end has weight 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_scene_set_morph_weights(
    scene: *mut Scene,
    id: InstanceId,
    weights: *const f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_scene_set_morph_weights", || unsafe {
        owner("scene", scene)?.set_morph_weights(id, slice("weights", weights, count)?)
    })
}
