//! Material shaders, and what materials give them.

use std::ffi::c_char;

use super::material::texture_ref;
use super::support::*;
use crate::error::Status;
use crate::{Engine, MaterialId, ShaderId, TextureId, TextureRef};

/// Adds a material shader from its GLSL, which is checked at once. An error calls it `name`, and gives the line. Its
/// pipelines are compiled on other threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create_shader(
    engine: *mut Engine,
    name: *const c_char,
    source: *const c_char,
    out_shader: *mut ShaderId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create_shader", || unsafe {
        let (name, source) = (text("name", name)?, text("source", source)?);
        out("out_shader", out_shader)?.write(owner("engine", engine)?.create_shader(name, source)?);
        Ok(())
    })
}

/// Adds a material shader from a file, which is reloaded whenever it is saved. If that fails, the log has the error,
/// and the last good version stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create_shader_from_file(
    engine: *mut Engine,
    path: *const c_char,
    out_shader: *mut ShaderId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create_shader_from_file", || unsafe {
        let path = self::path("path", path)?;
        out("out_shader", out_shader)?.write(owner("engine", engine)?.create_shader_from_file(path)?);
        Ok(())
    })
}

/// Gives a shader another source. Frames keep the version that they have until the new one is compiled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_update_shader(
    engine: *mut Engine,
    shader: ShaderId,
    source: *const c_char,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_update_shader", || unsafe {
        owner("engine", engine)?.update_shader(shader, text("source", source)?)
    })
}

/// Fails with the error of a shader's file, if its last reload had one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_check_shader(engine: *const Engine, shader: ShaderId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_check_shader", || unsafe { owner("engine", engine)?.check_shader(shader) })
}

/// Whether frames have the newest version of every shader, and so will not wait to draw one for the first time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_poll_shaders(engine: *mut Engine, out_ready: *mut bool) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_poll_shaders", || unsafe {
        out("out_ready", out_ready)?.write(owner("engine", engine)?.shaders_ready()?);
        Ok(())
    })
}

/// Reloads the shaders whose files have changed, and waits until all are ready.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_wait_for_shaders(engine: *mut Engine) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_wait_for_shaders", || unsafe { owner("engine", engine)?.wait_for_shaders() })
}

/// Frees a shader, and takes it out of the materials that have it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_destroy_shader(engine: *mut Engine, shader: ShaderId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_destroy_shader", || unsafe { owner("engine", engine)?.destroy_shader(shader) })
}

/// Sets one of the uniforms of a material's shader, for that material. `values` has a float for each of its components.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_set_material_parameter(
    engine: *mut Engine,
    id: MaterialId,
    name: *const c_char,
    values: *const f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_set_material_parameter", || unsafe {
        owner("engine", engine)?.set_material_parameter(id, text("name", name)?, slice("values", values, count)?)
    })
}

/// What a material gives such a uniform, or else its default. `out_vector` is 4 floats, with zeros after the uniform's
/// own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_get_material_parameter(
    engine: *const Engine,
    id: MaterialId,
    name: *const c_char,
    out_vector: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_get_material_parameter", || unsafe {
        out_floats("out_vector", out_vector)?
            .write(owner("engine", engine)?.material_parameter(id, text("name", name)?)?);
        Ok(())
    })
}

/// Sets one of the samplers of a material's shader, for that material. It tiles and is filtered. With a `texture` of 0
/// it is white.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_set_material_texture(
    engine: *mut Engine,
    id: MaterialId,
    name: *const c_char,
    texture: TextureId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_set_material_texture", || unsafe {
        owner("engine", engine)?.set_material_texture(id, text("name", name)?, &texture.into())
    })
}

/// As `fra_engine_set_material_texture`, with the host's choice of wrapping, filters and transform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_set_material_texture_ref(
    engine: *mut Engine,
    id: MaterialId,
    name: *const c_char,
    texture: *const TextureRef,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_set_material_texture_ref", || unsafe {
        owner("engine", engine)?.set_material_texture(id, text("name", name)?, &texture_ref("texture", texture)?)
    })
}
