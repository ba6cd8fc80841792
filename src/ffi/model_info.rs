//! What a model holds as a whole, and its source.

use std::ffi::c_char;

use safer_ffi::derive_ReprC;

use super::support::*;
use crate::Model;
use crate::assets::model::entry;
use crate::error::Status;
use crate::import::model::storage::Text;

/// An index that may be absent, as C has it.
pub(super) fn or_none(index: Option<usize>) -> i32 {
    index.map_or(-1, |index| index as i32)
}

/// The lengths of a model's lists, and its names.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ModelInfo {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The scene that is shown, or -1 if the file has none.
    pub scene: i32,
    /// All the nodes of the file, also those outside the scene.
    pub node_count: u32,
    /// All the meshes of the file.
    pub mesh_count: u32,
    /// All its materials.
    pub material_count: u32,
    /// The cameras on the scene's nodes.
    pub camera_count: u32,
    /// The punctual and area lights on the scene's nodes.
    pub light_count: u32,
    /// All the skins of the file.
    pub skin_count: u32,
    /// All its animations.
    pub clip_count: u32,
    /// All its buffers.
    pub buffer_count: u32,
    /// The entries of its `extensionsUsed`.
    pub extension_used_count: u32,
    /// The entries of its `extensionsRequired`.
    pub extension_required_count: u32,
    /// The warnings so far. An upload can add some.
    pub warning_count: u32,
    /// Its material variants.
    pub variant_count: u32,
    /// The path or name that it was loaded by.
    pub name: *const c_char,
    /// The program that wrote the file, or null.
    pub generator: *const c_char,
}

descriptor!(ModelInfo);

/// Prepares the struct to be filled. `size` is `sizeof *info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_info_init(info: *mut ModelInfo, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_model_info_init", info, size) }
}

/// Describes a model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_info(model: *const Model, out_info: *mut ModelInfo) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_info", || unsafe {
        let model = owner("model", model)?;
        out_struct("out_info", out_info)?.write(ModelInfo {
            scene: or_none(model.scene()),
            node_count: model.nodes().len() as u32,
            mesh_count: model.meshes().len() as u32,
            material_count: model.material_names().len() as u32,
            camera_count: model.cameras().len() as u32,
            light_count: model.lights().len() as u32,
            skin_count: model.skins().len() as u32,
            clip_count: model.clips().len() as u32,
            buffer_count: model.buffers().len() as u32,
            extension_used_count: model.0.extensions_used.len() as u32,
            extension_required_count: model.0.extensions_required.len() as u32,
            variant_count: model.0.variants.len() as u32,
            warning_count: model.0.warnings.list().len() as u32,
            name: model.0.name.as_ptr(),
            generator: model.0.generator.as_ref().map_or(std::ptr::null(), Text::as_ptr),
            ..Default::default()
        });
        Ok(())
    })
}

/// What a model's scene holds, at rest.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ModelStats {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The instances that placing it adds, points and lines included.
    pub instance_count: u32,
    /// The distinct materials of those instances, without the default one.
    pub used_material_count: u32,
    /// Point, spot and directional lights.
    pub punctual_light_count: u32,
    /// Rectangular lights.
    pub area_light_count: u32,
    /// Nodes with a camera.
    pub camera_count: u32,
    /// All the clips of the file.
    pub clip_count: u32,
    /// The distinct skins on the scene's nodes.
    pub used_skin_count: u32,
    /// Triangles drawn over all instances, degenerate ones included.
    pub triangle_count: u64,
}

descriptor!(ModelStats);

/// Prepares the struct to be filled. `size` is `sizeof *stats`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_stats_init(stats: *mut ModelStats, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_model_stats_init", stats, size) }
}

/// Counts what a model's scene holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_stats(model: *const Model, out_stats: *mut ModelStats) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_stats", || unsafe {
        let model = owner("model", model)?;
        let facts = model.facts();
        out_struct("out_stats", out_stats)?.write(ModelStats {
            instance_count: facts.mesh_instances as u32,
            used_material_count: facts.materials as u32,
            punctual_light_count: facts.lights as u32,
            area_light_count: facts.area_lights as u32,
            camera_count: facts.cameras as u32,
            clip_count: facts.animations as u32,
            used_skin_count: facts.skins as u32,
            triangle_count: facts.triangles,
            ..Default::default()
        });
        Ok(())
    })
}

/// The least and greatest coordinates of the scene's vertices at rest, skinned, and morphed by the weights that the
/// file gives. `out_min` and `out_max` are 3 floats each, and are zeros if the scene draws nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_bounds(model: *const Model, out_min: *mut f32, out_max: *mut f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_bounds", || unsafe {
        let (out_min, out_max) = (out_floats::<3>("out_min", out_min)?, out_floats::<3>("out_max", out_max)?);
        let (min, max) = owner("model", model)?.bounds().unwrap_or_default();
        out_min.write(min.into());
        out_max.write(max.into());
        Ok(())
    })
}

/// An entry of the file's `extensionsUsed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_extension_used(
    model: *const Model,
    index: u32,
    out_name: *mut *const c_char,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_extension_used", || unsafe {
        let model = owner("model", model)?;
        out("out_name", out_name)?.write(entry("index", &model.0.extensions_used, index as usize)?.as_ptr());
        Ok(())
    })
}

/// An entry of the file's `extensionsRequired`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_extension_required(
    model: *const Model,
    index: u32,
    out_name: *mut *const c_char,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_extension_required", || unsafe {
        let model = owner("model", model)?;
        out("out_name", out_name)?.write(entry("index", &model.0.extensions_required, index as usize)?.as_ptr());
        Ok(())
    })
}

/// Something that was left out or replaced while loading or uploading. The log has the same message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_warning(
    model: *const Model,
    index: u32,
    out_message: *mut *const c_char,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_warning", || unsafe {
        let model = owner("model", model)?;
        out("out_message", out_message)?.write(entry("index", &model.0.warnings.list(), index as usize)?.as_ptr());
        Ok(())
    })
}

/// The file's JSON as `*out_count` bytes of UTF-8, with no byte order mark and no NUL at the end. It is strict JSON
/// that means what the loader understood: faults are repaired or removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_json(
    model: *const Model,
    out_bytes: *mut *const u8,
    out_count: *mut usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_json", || unsafe {
        let model = owner("model", model)?;
        let (out_bytes, out_count) = (out("out_bytes", out_bytes)?, out("out_count", out_count)?);
        out_bytes.write(model.0.json.as_ptr());
        out_count.write(model.0.json.len());
        Ok(())
    })
}

/// The bytes of a buffer as the file has them, still compressed. A meshopt fallback buffer without data has
/// none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_buffer(
    model: *const Model,
    buffer: u32,
    out_bytes: *mut *const u8,
    out_count: *mut usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_buffer", || unsafe {
        let model = owner("model", model)?;
        let (out_bytes, out_count) = (out("out_bytes", out_bytes)?, out("out_count", out_count)?);
        let bytes = entry("buffer", &model.0.buffers, buffer as usize)?;
        out_bytes.write(bytes.as_ptr());
        out_count.write(bytes.len());
        Ok(())
    })
}
