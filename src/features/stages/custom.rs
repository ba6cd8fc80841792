//! A custom stage as the host holds it. It needs no device.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::{Result, ensure, error};
use crate::id::{Id, MaterialId};
use crate::import::material::TextureRef;
use crate::limits::{
    MAX_CUSTOM_STAGES, MAX_PUSH_CONSTANT_BYTES, MAX_SHADER_BYTES, MAX_STAGE_BUFFER_BYTES, MAX_STAGE_INPUTS,
};
use crate::shader::{Binding, BindingKind, Interface, StageCode, read_source};

const MAX_NAME_BYTES: usize = 128;

/// What a custom stage's shader finds at a binding. The first five have the picture's size, and clamp at its edges.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageInput {
    /// A `sampler2D` of the picture so far, linear and with premultiplied alpha: radiance before Composite, and
    /// tone-mapped colours from 0 to 1 after it.
    SceneColor = 0,
    /// A `sampler2D` with the opaque surface's depth in R: 0 at the near plane, and 1 at the far plane and where there
    /// is no surface.
    Depth = 1,
    /// A `sampler2D` with its unit shading normal in world space in RGB, and 1 in A. All are 0 where there is none.
    Normal = 2,
    /// A `usampler2D` with the low and high words of the nearest instance's id in R and G, or 0 where there is none.
    Instance = 3,
    /// A `sampler2D` with the opaque surface's distance along the camera's axis in R, in metres, or the far plane's.
    ViewDepth = 4,
    /// A `sampler2D`, `sampler2DArray`, `samplerCube` or `sampler3D` of a texture that the host sets.
    Texture = 5,
    /// A `readonly buffer` of bytes that the host sets.
    Buffer = 6,
    /// A `sampler2D` of what an earlier stage has handed on, under a name that the host sets.
    Image = 7,
    /// The `layout(rgba16f) image2D` that a compute shader writes its result to.
    Output = 8,
}

/// How to make a custom stage.
#[derive(Clone, Copy, Debug)]
pub struct StageOptions<'a> {
    /// Its name in a renderer's list. Without one, it takes that of the stage that it replaces, or else "Custom1",
    /// "Custom2" and so on.
    pub name: &'a str,
    /// What the shader finds at bindings 0, 1 and so on of set 0. The scene's colour alone by default.
    pub inputs: &'a [StageInput],
    /// The bytes of its push constants, up to 128. None by default.
    pub push_constant_size: u32,
    /// With one, its result leaves the picture alone, and is handed on to later stages under this name.
    pub output_name: &'a str,
    /// The share of the picture's width and height that such a result has: above 0, and 1, the default, at most.
    pub output_scale: f32,
}

impl Default for StageOptions<'_> {
    fn default() -> Self {
        Self { name: "", inputs: &[StageInput::SceneColor], push_constant_size: 0, output_name: "", output_scale: 1.0 }
    }
}

impl StageOptions<'_> {
    fn interface(&self) -> Interface {
        let binding = |input: &StageInput| {
            let kind = match input {
                StageInput::Instance => BindingKind::Unsigned,
                StageInput::Texture => BindingKind::Texture,
                StageInput::Buffer => BindingKind::Buffer,
                StageInput::Output => BindingKind::Target,
                _ => BindingKind::Picture,
            };
            Binding { name: format!("{input:?}"), kind }
        };
        Interface { bindings: self.inputs.iter().map(binding).collect(), push_constant_size: self.push_constant_size }
    }

    fn check(&self) -> Result<()> {
        let (name, size) = (self.name, self.push_constant_size);
        ensure!(name.len() <= MAX_NAME_BYTES, Limit, "a stage's name has at most {MAX_NAME_BYTES} bytes");
        ensure!(
            !name.contains(char::is_control),
            InvalidArgument,
            "name is {name:?}, and must have no control characters"
        );
        ensure!(self.inputs.len() <= MAX_STAGE_INPUTS, Limit, "a stage has at most {MAX_STAGE_INPUTS} inputs");
        let scale = self.output_scale;
        check::positive("output_scale", scale)?;
        ensure!(scale <= 1.0, InvalidArgument, "output_scale is {scale}, and must be at most 1");
        ensure!(scale == 1.0 || !self.output_name.is_empty(), InvalidArgument, "output_scale needs an output_name");
        let most = MAX_PUSH_CONSTANT_BYTES;
        ensure!(size as usize <= most, Limit, "push_constant_size is {size}, over the limit of {most}");
        Ok(())
    }
}

/// What the host has given a binding.
#[derive(Clone, Default, PartialEq)]
pub(super) enum Given {
    #[default]
    Nothing,
    Texture(TextureRef),
    Bytes(Arc<[u8]>),
    Image(Arc<str>),
}

/// What can change from frame to frame.
pub(super) struct Parameters {
    pub push_constants: [u8; MAX_PUSH_CONSTANT_BYTES],
    /// Sorted. With none, every pixel changes.
    pub materials: Vec<u64>,
    /// By binding.
    pub given: Vec<Given>,
    /// Counts the changes.
    pub revision: u64,
}

pub(super) struct Shared {
    pub name: String,
    pub inputs: Vec<StageInput>,
    pub push_constant_size: u32,
    /// The name and the scale of a result that is handed on.
    pub output: Option<(Arc<str>, f32)>,
    pub code: StageCode,
    pub parameters: Mutex<Parameters>,
}

/// A fragment or compute shader that runs once for each pixel, as a stage of any number of renderers.
///
/// Clones refer to the same stage, and any thread may call it.
#[derive(Clone)]
pub struct CustomStage(pub(super) Arc<Shared>, pub(super) Vec<Arc<Shared>>);

impl CustomStage {
    /// A stage from the words of a SPIR-V shader, which is checked against `options` and for damage.
    pub fn new(options: &StageOptions, words: &[u32]) -> Result<Self> {
        options.check()?;
        Self::from_words(options, words).map_err(|error| error.within("the shader"))
    }

    /// As [`Self::new`], from GLSL. It is a compute shader if it has a `local_size`.
    pub fn from_source(options: &StageOptions, source: &str) -> Result<Self> {
        options.check()?;
        let name = if options.name.is_empty() { "the shader" } else { options.name };
        Ok(Self::of(options, StageCode::from_source(name, source, &options.interface())?))
    }

    /// As [`Self::new`], from a file: GLSL if its name ends in `.frag`, `.comp` or `.glsl`, and otherwise SPIR-V.
    pub fn from_file(options: &StageOptions, path: impl AsRef<Path>) -> Result<Self> {
        options.check()?;
        let path = path.as_ref();
        if path.extension().is_some_and(|end| ["frag", "comp", "glsl"].iter().any(|it| end.eq_ignore_ascii_case(it))) {
            let code = StageCode::from_source(&path.to_string_lossy(), &read_source(path)?, &options.interface())?;
            return Ok(Self::of(options, code));
        }
        let stage = read_words(path).and_then(|words| Self::from_words(options, &words));
        stage.map_err(|error| error.within(path.display()))
    }

    fn from_words(options: &StageOptions, words: &[u32]) -> Result<Self> {
        ensure!(size_of_val(words) <= MAX_SHADER_BYTES, Limit, "it is over the limit of {MAX_SHADER_BYTES} bytes");
        Ok(Self::of(options, StageCode::new(words, &options.interface())?))
    }

    fn of(options: &StageOptions, code: StageCode) -> Self {
        let given = vec![Given::Nothing; options.inputs.len()];
        let shared = Shared {
            name: options.name.to_owned(),
            inputs: options.inputs.to_vec(),
            push_constant_size: options.push_constant_size,
            output: (!options.output_name.is_empty()).then(|| (options.output_name.into(), options.output_scale)),
            code,
            parameters: Mutex::new(Parameters { push_constants: [0; _], materials: Vec::new(), given, revision: 0 }),
        };
        Self(Arc::new(shared), Vec::new())
    }

    pub(super) fn passes(&self) -> impl Iterator<Item = &Arc<Shared>> {
        [&self.0].into_iter().chain(&self.1)
    }

    /// A stage that runs this one's passes and then those of `next`, under this one's name. Changes to either reach it.
    pub fn join(&self, next: &Self) -> Result<Self> {
        let later: Vec<_> = self.1.iter().chain(next.passes()).cloned().collect();
        ensure!(later.len() < MAX_CUSTOM_STAGES, Limit, "a stage has at most {MAX_CUSTOM_STAGES} passes");
        Ok(Self(self.0.clone(), later))
    }

    /// Gives a binding of the kind `Texture` one of the engine that runs the stage, with its wrapping and filters.
    pub fn set_texture(&self, binding: u32, texture: &TextureRef) -> Result<()> {
        texture.check().and_then(|()| texture.texture.check_kind()).map_err(|error| error.within("texture"))?;
        self.give(binding, StageInput::Texture, Given::Texture(*texture))
    }

    /// Gives a binding of the kind `Buffer` a copy of some bytes. What the shader declares beyond them is zero.
    pub fn set_buffer(&self, binding: u32, bytes: &[u8]) -> Result<()> {
        ensure!(
            bytes.len() <= MAX_STAGE_BUFFER_BYTES,
            Limit,
            "a stage's buffer has at most {MAX_STAGE_BUFFER_BYTES} bytes"
        );
        self.give(binding, StageInput::Buffer, Given::Bytes(bytes.into()))
    }

    /// Gives a binding of the kind `Image` the result of the last stage before it whose `output_name` this is.
    pub fn set_image(&self, binding: u32, name: &str) -> Result<()> {
        self.give(binding, StageInput::Image, Given::Image(name.into()))
    }

    fn give(&self, binding: u32, kind: StageInput, given: Given) -> Result<()> {
        let inputs = &self.0.inputs;
        ensure!(
            inputs.get(binding as usize) == Some(&kind),
            InvalidArgument,
            "binding {binding} is no {kind:?}: the inputs are {inputs:?}"
        );
        let parameters = &mut *self.0.parameters.lock();
        if parameters.given[binding as usize] != given {
            parameters.given[binding as usize] = given;
            parameters.revision += 1;
        }
        Ok(())
    }

    /// Sets the first bytes of the push constants, for the frames that end from now on. They start as zeros.
    pub fn set_push_constants(&self, bytes: &[u8]) -> Result<()> {
        let (count, size) = (bytes.len(), self.0.push_constant_size);
        ensure!(count <= size as usize, InvalidArgument, "there are {count} bytes, and push_constant_size is {size}");
        let parameters = &mut *self.0.parameters.lock();
        parameters.revision += u64::from(parameters.push_constants[..count] != *bytes);
        parameters.push_constants[..count].copy_from_slice(bytes);
        Ok(())
    }

    /// Limits the stage to the pixels of the materials that have been bound. One that is gone has no pixels.
    pub fn bind_material(&self, material: MaterialId) -> Result<()> {
        material.check_kind()?;
        let parameters = &mut *self.0.parameters.lock();
        if let Err(place) = parameters.materials.binary_search(&material.bits()) {
            parameters.materials.insert(place, material.bits());
            parameters.revision += 1;
        }
        Ok(())
    }

    /// Forgets the bound materials, so that the stage changes every pixel again.
    pub fn clear_materials(&self) {
        let parameters = &mut *self.0.parameters.lock();
        parameters.revision += u64::from(!parameters.materials.is_empty());
        parameters.materials.clear();
    }
}

fn read_words(path: &Path) -> Result<Vec<u32>> {
    let (mut bytes, failed) = (Vec::new(), |cause| error!(File, "cannot read it: {cause}"));
    // Opening a pipe would wait for its writer.
    ensure!(path.metadata().map_err(failed)?.is_file(), File, "it is not a file");
    File::open(path).and_then(|file| file.take(MAX_SHADER_BYTES as u64 + 4).read_to_end(&mut bytes)).map_err(failed)?;
    let (words, rest) = bytes.as_chunks();
    ensure!(
        rest.is_empty(),
        InvalidData,
        "it is not SPIR-V, or is cut short: its {} bytes are not whole words",
        bytes.len()
    );
    Ok(words.iter().map(|word| u32::from_le_bytes(*word)).collect())
}
