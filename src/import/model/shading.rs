//! The shaders that a model's materials name, and what they give them.

use std::path::PathBuf;

use crate::import::material::TextureRef;

pub(crate) struct ShaderSource {
    /// What errors call it.
    pub name: String,
    /// As the material has it.
    pub uri: Option<String>,
    /// Its file, which is watched.
    pub path: Option<PathBuf>,
    pub text: String,
}

pub(crate) struct ShaderUse {
    /// Its index among the model's shaders.
    pub shader: usize,
    pub values: Vec<(String, Vec<f32>)>,
    pub textures: Vec<ShaderTexture>,
}

pub(crate) struct ShaderTexture {
    pub name: String,
    pub sampling: TextureRef,
    /// None when it is missing or broken.
    pub image: Option<usize>,
    pub is_linear: bool,
}
