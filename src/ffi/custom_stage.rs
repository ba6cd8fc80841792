//! Custom stages, and the changes to a renderer's list of stages.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use safer_ffi::derive_ReprC;

use super::support::*;
use crate::error::{Result, Status, ensure};
use crate::limits::MAX_STAGE_INPUTS;
use crate::{CustomStage, MaterialId, Renderer, StageInput, StageOptions};

/// How to make a custom stage.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CustomStageDesc {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The bytes of the shader's push constants, at most 128. 0 by default.
    pub push_constant_size: u32,
    /// Its name in a renderer's list. With null, the default, it takes that of the stage that it replaces, or else
    /// "Custom1", "Custom2" and so on.
    pub name: *const c_char,
    /// What the shader finds at bindings 0, 1 and so on of set 0. The scene's colour by default.
    pub inputs: *const StageInput,
    /// The entries of `inputs`. 1 by default.
    pub input_count: usize,
}

impl Default for CustomStageDesc {
    fn default() -> Self {
        let StageOptions::<'static> { inputs, push_constant_size, .. } = StageOptions::default();
        Self {
            size: size_of::<Self>() as u32,
            push_constant_size,
            name: std::ptr::null(),
            inputs: inputs.as_ptr(),
            input_count: inputs.len(),
        }
    }
}

descriptor!(CustomStageDesc);

/// Fills a custom stage's description with the defaults. `size` is `sizeof *desc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_desc_init(desc: *mut CustomStageDesc, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_custom_stage_desc_init", desc, size) }
}

unsafe fn create(
    desc: *const CustomStageDesc,
    out_stage: *mut *mut CustomStage,
    make: impl FnOnce(&StageOptions) -> Result<CustomStage>,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        let CustomStageDesc { push_constant_size, name, inputs, input_count, .. } = read_or_default("desc", desc)?;
        ensure!(
            input_count <= MAX_STAGE_INPUTS,
            Limit,
            "input_count is {input_count}, over the limit of {MAX_STAGE_INPUTS}"
        );
        let (out_stage, name) = (out("out_stage", out_stage)?, optional_text("name", name)?.unwrap_or_default());
        let inputs = slice("inputs", inputs.cast::<MaybeUninit<StageInput>>(), input_count)?.iter().enumerate();
        let inputs =
            inputs.map(|(index, input)| checked(&format!("inputs[{index}]"), *input)).collect::<Result<Vec<_>>>()?;
        out_stage.write(give(make(&StageOptions { name, inputs: &inputs, push_constant_size })?));
    }
    Ok(())
}

/// Makes a stage from `word_count` words of a SPIR-V fragment shader, which is checked against its description and for
/// damage. `desc` may be null, for the defaults. Any thread may call a stage's functions, and any number of renderers
/// can run it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_create(
    words: *const u32,
    word_count: usize,
    desc: *const CustomStageDesc,
    out_stage: *mut *mut CustomStage,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_custom_stage_create", || unsafe {
        let words = slice("words", words, word_count)?;
        create(desc, out_stage, |options| CustomStage::new(options, words))
    })
}

/// As `fra_custom_stage_create`, from a SPIR-V file. `desc` may be null. Any thread may call a stage's functions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_create_from_file(
    path: *const c_char,
    desc: *const CustomStageDesc,
    out_stage: *mut *mut CustomStage,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_custom_stage_create_from_file", || unsafe {
        let file = super::support::path("path", path)?;
        create(desc, out_stage, |options| CustomStage::from_file(options, file))
    })
}

/// Lets go of a stage. Renderers that have it go on running it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_destroy(stage: *mut CustomStage) {
    // SAFETY: the header's rule for pointers.
    unsafe { destroy("fra_custom_stage_destroy", stage) }
}

/// Sets the first `byte_count` bytes of the push constants, for the frames that end from now on. They start as zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_set_push_constants(
    stage: *mut CustomStage,
    bytes: *const c_void,
    byte_count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_custom_stage_set_push_constants", || unsafe {
        owner("stage", stage)?.set_push_constants(slice("bytes", bytes.cast(), byte_count)?)
    })
}

/// Limits the stage to the pixels of the materials that have been bound. One that is gone has no pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_bind_material(stage: *mut CustomStage, material: MaterialId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_custom_stage_bind_material", || unsafe { owner("stage", stage) }?.bind_material(material))
}

/// Forgets the bound materials, so that the stage changes every pixel again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_clear_materials(stage: *mut CustomStage) -> Status {
    guard("fra_custom_stage_clear_materials", || {
        // SAFETY: the header's rule for pointers.
        unsafe { owner("stage", stage) }?.clear_materials();
        Ok(())
    })
}

/// Puts a custom stage before the stage named `before`, which may be one of either renderer. Before a stage that only
/// one of them has, it runs only in that one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_insert_stage(
    renderer: *mut Renderer,
    before: *const c_char,
    stage: *const CustomStage,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_insert_stage", || unsafe {
        owner_mut("renderer", renderer)?.insert_stage(text("before", before)?, &*owner("stage", stage)?)
    })
}

/// Puts a custom stage after all others. It works on the finished picture, under billboards and the overlay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_append_stage(renderer: *mut Renderer, stage: *const CustomStage) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_append_stage", || unsafe {
        owner_mut("renderer", renderer)?.append_stage(&*owner("stage", stage)?)
    })
}

/// Puts a custom stage in the place of the stage named `name`. In Composite's place it gets the radiance, and its
/// output is the finished picture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_replace_stage(
    renderer: *mut Renderer,
    name: *const c_char,
    stage: *const CustomStage,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_replace_stage", || unsafe {
        owner_mut("renderer", renderer)?.replace_stage(text("name", name)?, &*owner("stage", stage)?)
    })
}

/// Takes a stage out, a built-in one too. Without Composite, the picture is the radiance, clipped to 0..1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_remove_stage(renderer: *mut Renderer, name: *const c_char) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_remove_stage", || unsafe { owner_mut("renderer", renderer)?.remove_stage(text("name", name)?) })
}

/// Brings back the built-in stages, and takes out all custom ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_reset_stages(renderer: *mut Renderer) -> Status {
    guard("fra_renderer_reset_stages", || {
        // SAFETY: the header's rule for pointers.
        unsafe { owner_mut("renderer", renderer) }?.reset_stages();
        Ok(())
    })
}
