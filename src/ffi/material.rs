//! The pool of materials.

use std::mem::MaybeUninit;

use super::support::*;
use crate::error::{Result, Status, ensure};
use crate::{Engine, Material, MaterialId, TextureRef};

include!(concat!(env!("OUT_DIR"), "/material_descriptor.rs"));

pub(super) unsafe fn texture_ref(name: &str, pointer: *const TextureRef) -> Result<TextureRef> {
    // SAFETY: the caller's promise.
    let map = unsafe { checked(name, slice(name, pointer.cast::<MaybeUninit<TextureRef>>(), 1)?[0]) }?;
    ensure!(map.reserved == 0, Unsupported, "{name}: reserved is not zero, and this version of Fra has no field there");
    Ok(map)
}

/// Fills a material with the defaults. `size` is `sizeof *material`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_material_init(material: *mut Material, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_material_init", material, size) }
}

/// Adds a material to the pool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create_material(
    engine: *mut Engine,
    material: *const Material,
    out_id: *mut MaterialId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create_material", || unsafe {
        out("out_id", out_id)?.write(owner("engine", engine)?.create_material(&read("material", material)?)?);
        Ok(())
    })
}

/// Copies a material out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_get_material(
    engine: *const Engine,
    id: MaterialId,
    out_material: *mut Material,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_get_material", || unsafe {
        out_struct("out_material", out_material)?.write(owner("engine", engine)?.material(id)?);
        Ok(())
    })
}

/// Replaces every field of a material, for all of its instances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_update_material(
    engine: *mut Engine,
    id: MaterialId,
    material: *const Material,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_update_material", || unsafe {
        owner("engine", engine)?.update_material(id, &read("material", material)?)
    })
}

/// Frees a material. Its instances get the default one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_destroy_material(engine: *mut Engine, id: MaterialId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_destroy_material", || unsafe { owner("engine", engine)?.destroy_material(id) })
}

/// Adds a material that is as another is now, with what that one gives its shader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_copy_material(
    engine: *mut Engine,
    id: MaterialId,
    out_id: *mut MaterialId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_copy_material", || unsafe {
        out("out_id", out_id)?.write(owner("engine", engine)?.copy_material(id)?);
        Ok(())
    })
}
