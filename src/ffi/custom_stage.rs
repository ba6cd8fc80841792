//! Custom stages, and the changes to a renderer's list of stages.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use safer_ffi::derive_ReprC;

use super::material::texture_ref;
use super::support::*;
use crate::error::{Result, Status, ensure};
use crate::limits::MAX_STAGE_INPUTS;
use crate::{CustomStage, MaterialId, Renderer, StageInput, StageOptions, TextureId, TextureRef};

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
    /// With one, the result leaves the picture alone, and is handed on to later stages under this name. Null by default.
    pub output_name: *const c_char,
    /// The share of the picture's width and height that such a result has: above 0, and 1, the default, at most.
    pub output_scale: f32,
    /// Must be zero.
    pub reserved: u32,
}

impl Default for CustomStageDesc {
    fn default() -> Self {
        let StageOptions::<'static> { inputs, push_constant_size, output_scale, .. } = StageOptions::default();
        Self {
            size: size_of::<Self>() as u32,
            push_constant_size,
            name: std::ptr::null(),
            inputs: inputs.as_ptr(),
            input_count: inputs.len(),
            output_name: std::ptr::null(),
            output_scale,
            reserved: 0,
        }
    }
}

descriptor!(CustomStageDesc; reserved);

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
        let CustomStageDesc { push_constant_size, name, inputs, input_count, output_name, output_scale, .. } =
            read_or_default("desc", desc)?;
        ensure!(
            input_count <= MAX_STAGE_INPUTS,
            Limit,
            "input_count is {input_count}, over the limit of {MAX_STAGE_INPUTS}"
        );
        let (out_stage, name) = (out("out_stage", out_stage)?, optional_text("name", name)?.unwrap_or_default());
        let inputs = slice("inputs", inputs.cast::<MaybeUninit<StageInput>>(), input_count)?.iter().enumerate();
        let inputs =
            inputs.map(|(index, input)| checked(&format!("inputs[{index}]"), *input)).collect::<Result<Vec<_>>>()?;
        let output_name = optional_text("output_name", output_name)?.unwrap_or_default();
        out_stage.write(give(make(&StageOptions {
            name,
            inputs: &inputs,
            push_constant_size,
            output_name,
            output_scale,
        })?));
    }
    Ok(())
}

/// Makes a stage from `word_count` words of a SPIR-V fragment or compute shader, which is checked against its description and for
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

/// As `fra_custom_stage_create`, from a file: GLSL if its name ends in .frag, .comp or .glsl, and otherwise SPIR-V.
/// `desc` may be null. Any thread may call a stage's functions.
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

/// As `fra_custom_stage_create`, from GLSL. It is a compute shader if it has a local size. `desc` may be null. Any
/// thread may call a stage's functions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_create_from_source(
    source: *const c_char,
    desc: *const CustomStageDesc,
    out_stage: *mut *mut CustomStage,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_custom_stage_create_from_source", || unsafe {
        let source = text("source", source)?;
        create(desc, out_stage, |options| CustomStage::from_source(options, source))
    })
}

/// Makes a stage that runs this one's passes and then those of `next`, under this one's name. Changes to either reach
/// it. Any thread may call a stage's functions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_join(
    stage: *const CustomStage,
    next: *const CustomStage,
    out_stage: *mut *mut CustomStage,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_custom_stage_join", || unsafe {
        out("out_stage", out_stage)?.write(give(owner("stage", stage)?.join(&*owner("next", next)?)?));
        Ok(())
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

/// Gives a binding of the kind Texture one of the engine that runs the stage. It tiles and is filtered.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_set_texture(
    stage: *mut CustomStage,
    binding: u32,
    texture: TextureId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_custom_stage_set_texture", || unsafe { owner("stage", stage)?.set_texture(binding, &texture.into()) })
}

/// As `fra_custom_stage_set_texture`, with the host's choice of wrapping and filters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_set_texture_ref(
    stage: *mut CustomStage,
    binding: u32,
    texture: *const TextureRef,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_custom_stage_set_texture_ref", || unsafe {
        owner("stage", stage)?.set_texture(binding, &texture_ref("texture", texture)?)
    })
}

/// Gives a binding of the kind Buffer a copy of `byte_count` bytes. What the shader declares beyond them is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_set_buffer(
    stage: *mut CustomStage,
    binding: u32,
    bytes: *const c_void,
    byte_count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_custom_stage_set_buffer", || unsafe {
        owner("stage", stage)?.set_buffer(binding, slice("bytes", bytes.cast(), byte_count)?)
    })
}

/// Gives a binding of the kind Image the result of the last stage before it whose `output_name` this is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_custom_stage_set_image(
    stage: *mut CustomStage,
    binding: u32,
    name: *const c_char,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_custom_stage_set_image", || unsafe { owner("stage", stage)?.set_image(binding, text("name", name)?) })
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
