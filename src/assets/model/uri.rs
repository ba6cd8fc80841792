//! The files that a model refers to, for a program that writes the model again.

use super::Model;
pub use crate::import::gltf::{Finder, is_data};

/// An image's file as it was loaded. None for one that no material needed, or that was faulty.
pub fn loaded_image(model: &Model, index: usize) -> Option<&[u8]> {
    Some(&model.0.images.get(index)?.as_ref()?.bytes)
}

/// The URI of each shader that came from a file, with its text as it was loaded.
pub fn loaded_shaders(model: &Model) -> impl Iterator<Item = (&str, &str)> {
    model.0.shaders.iter().filter_map(|shader| Some((shader.uri.as_deref()?, shader.text.as_str())))
}

/// The text of a shader's file.
pub fn read_shader(path: &std::path::Path) -> crate::Result<String> {
    crate::shader::read_source(path)
}
