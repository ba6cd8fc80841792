//! Loading and uploading models.

use std::ffi::{c_char, c_void};
use std::io;

use safer_ffi::derive_ReprC;

use super::support::*;
use crate::assets::model::entry;
use crate::error::{Result, Status};
use crate::{Engine, LoadOptions, MaterialId, MeshId, Model, ReadFile};

/// Supplies a file that a model refers to, by setting both outputs. It leaves them alone if there is
/// no such file. The bytes must stay valid until it is called again or the load returns. `path` is
/// relative to the model, with its escapes decoded and `/` between its parts.
pub type ReadFileCallback = Option<
    unsafe extern "C" fn(user: *mut c_void, path: *const c_char, out_bytes: *mut *const u8, out_count: *mut usize),
>;

/// Is told the share of some work that is done, from 0 to 1.
pub type ProgressCallback = Option<unsafe extern "C" fn(user: *mut c_void, share: f32)>;

/// How to load a model. Callbacks run on the calling thread, and only during the load.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LoadDesc {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The scene to show, or -1, the default, for the file's own choice or else its first.
    pub scene: i32,
    /// The most threads that load and upload the model, the calling one included. With 0, the default,
    /// there is one for each core, and loading leaves one core free. None outlives the call that
    /// started it.
    pub threads: u32,
    /// Whether references may lead to regular files outside the folder's tree. False by default.
    pub allow_outside_files: bool,
    /// Whether the shaders that its materials name are left out. False by default.
    pub ignore_shaders: bool,
    /// Must be zero.
    pub reserved: [u8; 2],
    /// The most bytes that the files and all that is decoded from them may come to. 16 GiB by default.
    pub max_bytes: u64,
    /// The name of the `KHR_materials_variants` variant to show, or null.
    pub variant: *const c_char,
    /// Where referenced files are. Null stands for the model's own folder, and for nowhere with a model in
    /// memory.
    pub folder: *const c_char,
    /// Supplies referenced files in place of the file system, or is null.
    pub read_file: ReadFileCallback,
    /// Is told how far the load is, or is null.
    pub progress: ProgressCallback,
    /// Is passed to the callbacks, and may be null.
    pub user: *mut c_void,
}

impl Default for LoadDesc {
    fn default() -> Self {
        let LoadOptions { threads, allow_outside_files, max_bytes, .. } = LoadOptions::default();
        Self {
            size: size_of::<Self>() as u32,
            scene: -1,
            threads: threads as u32,
            allow_outside_files,
            ignore_shaders: false,
            reserved: [0; 2],
            max_bytes,
            variant: std::ptr::null(),
            folder: std::ptr::null(),
            read_file: None,
            progress: None,
            user: std::ptr::null_mut(),
        }
    }
}

descriptor!(LoadDesc: allow_outside_files, ignore_shaders; reserved);

/// Fills the struct with the defaults. `size` is `sizeof *desc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_load_desc_init(desc: *mut LoadDesc, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_load_desc_init", desc, size) }
}

/// Runs `load` with the options that a description stands for.
unsafe fn load_with(desc: *const LoadDesc, load: impl FnOnce(&LoadOptions) -> Result<Model>) -> Result<*mut Model> {
    // SAFETY: the header's rule for pointers, and the host vouches for its callbacks and what they give.
    unsafe {
        let desc = read_or_default("desc", desc)?;
        crate::check::within("desc.scene", desc.scene, -1..=i32::MAX)?;
        let read_file = desc.read_file.map(|callback| {
            move |path: &str| {
                let (mut bytes, mut count) = (std::ptr::null(), 0);
                callback(desc.user, c_string(path).as_ptr(), &raw mut bytes, &raw mut count);
                if bytes.is_null() {
                    return Err(io::Error::other("the host's callback has no such file"));
                }
                slice("the callback's bytes", bytes, count).map(<[u8]>::to_vec).map_err(io::Error::other)
            }
        });
        let options = LoadOptions {
            scene: usize::try_from(desc.scene).ok(),
            variant: optional_text("desc.variant", desc.variant)?,
            folder: optional_text("desc.folder", desc.folder)?.map(AsRef::as_ref),
            allow_outside_files: desc.allow_outside_files,
            read_file: read_file.as_ref().map(|read_file| read_file as ReadFile),
            progress: Some(&|share| desc.progress.into_iter().for_each(|callback| callback(desc.user, share))),
            ignore_shaders: desc.ignore_shaders,
            threads: desc.threads as usize,
            max_bytes: desc.max_bytes,
        };
        load(&options).map(give)
    }
}

/// Reads a .gltf or .glb file and the files that it refers to, without an engine. `desc` may be null.
/// Nodes, meshes, materials, skins, clips and buffers have the indices that they have in the file. Text and
/// arrays that a model gives out are valid until it is destroyed. Any thread may call a model's functions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_load(
    path: *const c_char,
    desc: *const LoadDesc,
    out_model: *mut *mut Model,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_load", || unsafe {
        let (out_model, path) = (out("out_model", out_model)?, self::path("path", path)?);
        out_model.write(load_with(desc, |options| Model::load(path, options))?);
        Ok(())
    })
}

/// As `fra_model_load`, from the `byte_count` bytes of such a file. `name` stands for it in messages, and
/// `desc` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_load_from_memory(
    name: *const c_char,
    bytes: *const c_void,
    byte_count: usize,
    desc: *const LoadDesc,
    out_model: *mut *mut Model,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_load_from_memory", || unsafe {
        let (out_model, name, bytes) =
            (out("out_model", out_model)?, text("name", name)?, slice("bytes", bytes.cast(), byte_count)?);
        out_model.write(load_with(desc, |options| Model::from_memory(name, bytes, options))?);
        Ok(())
    })
}

/// Lets go of a model. Its placements, and the instances that were placed, keep what they need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_destroy(model: *mut Model) {
    // SAFETY: the header's rule for pointers.
    unsafe { destroy("fra_model_destroy", model) }
}

/// Makes the model's meshes, textures and materials in an engine, unless they are there already. It may run
/// on one thread while another renders. `progress` runs on the calling thread, and must not upload or place
/// this model. It and `user` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_upload(
    model: *const Model,
    engine: *const Engine,
    progress: ProgressCallback,
    user: *mut c_void,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_upload", || unsafe {
        let progress = |share| progress.into_iter().for_each(|callback| callback(user, share));
        owner("model", model)?.upload_with_progress(&*owner("engine", engine)?, &progress).map(drop)
    })
}

/// Writes the model's clustered meshes and compressed textures to its own path with ".cooked" added. Uploading then
/// takes them from there on any machine. It needs no engine, and a model that was loaded from a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_cook(model: *const Model) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_cook", || unsafe { owner("model", model)?.cook(&|_| ()).map(drop) })
}

/// The share of the latest upload that is done, for other threads to poll: 0 before any, and 1 once placing
/// the model will not have to wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_upload_progress(model: *const Model, out_share: *mut f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_upload_progress", || unsafe {
        out("out_share", out_share)?.write(owner("model", model)?.upload_progress());
        Ok(())
    })
}

/// Lets go of what the model has in an engine, and of the engine. Instances that were placed keep what they
/// need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_unload(model: *const Model, engine: *const Engine) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_unload", || unsafe {
        owner("model", model)?.unload(&*owner("engine", engine)?);
        Ok(())
    })
}

/// The ids that a primitive of a mesh is drawn with. The mesh id is 0 for a primitive with nothing to draw.
/// The model is uploaded first, if it has not been, and owns both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_primitive_ids(
    model: *const Model,
    engine: *const Engine,
    mesh: u32,
    primitive: u32,
    out_mesh: *mut MeshId,
    out_material: *mut MaterialId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_primitive_ids", || unsafe {
        let model = owner("model", model)?;
        let (out_mesh, out_material) = (out("out_mesh", out_mesh)?, out("out_material", out_material)?);
        entry("primitive", entry("mesh", model.meshes(), mesh as usize)?.primitives(), primitive as usize)?;
        let ids = model.upload(&*owner("engine", engine)?)?.primitives(mesh as usize)[primitive as usize];
        out_mesh.write(ids.mesh);
        out_material.write(ids.material);
        Ok(())
    })
}

/// The id of a material of the file. The model is uploaded first, if it has not been, and owns it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_material_id(
    model: *const Model,
    engine: *const Engine,
    material: u32,
    out_material: *mut MaterialId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_material_id", || unsafe {
        let (model, out_material) = (owner("model", model)?, out("out_material", out_material)?);
        entry("material", &model.0.materials, material as usize)?;
        out_material.write(model.upload(&*owner("engine", engine)?)?.materials()[material as usize]);
        Ok(())
    })
}
