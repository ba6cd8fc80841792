//! A custom stage as the host holds it. It needs no device.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use safer_ffi::derive_ReprC;

use crate::error::{Result, ensure, error};
use crate::id::{Id, MaterialId};
use crate::limits::{MAX_PUSH_CONSTANT_BYTES, MAX_SHADER_BYTES, MAX_STAGE_INPUTS};
use crate::shader::{self, Binding, Interface};

const MAX_NAME_BYTES: usize = 128;

/// What a custom stage's shader finds at a binding. All have the picture's size, and clamp at its edges.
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
}

impl Default for StageOptions<'_> {
    fn default() -> Self {
        Self { name: "", inputs: &[StageInput::SceneColor], push_constant_size: 0 }
    }
}

impl StageOptions<'_> {
    fn interface(&self) -> Interface {
        let binding =
            |input: &StageInput| Binding { name: format!("{input:?}"), is_unsigned: *input == StageInput::Instance };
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
        let most = MAX_PUSH_CONSTANT_BYTES;
        ensure!(size as usize <= most, Limit, "push_constant_size is {size}, over the limit of {most}");
        Ok(())
    }
}

/// What can change from frame to frame.
pub(super) struct Parameters {
    pub push_constants: [u8; MAX_PUSH_CONSTANT_BYTES],
    /// Sorted. With none, every pixel changes.
    pub materials: Vec<u64>,
    /// Counts the changes.
    pub revision: u64,
}

pub(super) struct Shared {
    pub name: String,
    pub inputs: Vec<StageInput>,
    pub push_constant_size: u32,
    /// Valid SPIR-V.
    pub code: Vec<u32>,
    pub parameters: Mutex<Parameters>,
}

/// A fragment shader that runs once for each pixel, as a stage of any number of renderers.
///
/// Clones refer to the same stage, and any thread may call it.
#[derive(Clone)]
pub struct CustomStage(pub(super) Arc<Shared>);

impl CustomStage {
    /// A stage from the words of a SPIR-V fragment shader, which is checked against `options` and for damage.
    pub fn new(options: &StageOptions, words: &[u32]) -> Result<Self> {
        options.check()?;
        Self::from_words(options, words).map_err(|error| error.within("the shader"))
    }

    /// As [`Self::new`], from a file.
    pub fn from_file(options: &StageOptions, path: impl AsRef<Path>) -> Result<Self> {
        options.check()?;
        let stage = read_words(path.as_ref()).and_then(|words| Self::from_words(options, &words));
        stage.map_err(|error| error.within(path.as_ref().display()))
    }

    fn from_words(options: &StageOptions, words: &[u32]) -> Result<Self> {
        ensure!(size_of_val(words) <= MAX_SHADER_BYTES, Limit, "it is over the limit of {MAX_SHADER_BYTES} bytes");
        Ok(Self(Arc::new(Shared {
            name: options.name.to_owned(),
            inputs: options.inputs.to_vec(),
            push_constant_size: options.push_constant_size,
            code: shader::prepare(words, &options.interface())?,
            parameters: Mutex::new(Parameters { push_constants: [0; _], materials: Vec::new(), revision: 0 }),
        })))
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
