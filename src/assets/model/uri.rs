//! The files that a model refers to, for a program that writes the model again.

use super::Model;
pub use crate::import::gltf::{Finder, is_data};

/// An image's file as it was loaded. None for one that no material needed, or that was faulty.
pub fn loaded_image(model: &Model, index: usize) -> Option<&[u8]> {
    Some(&model.0.images.get(index)?.as_ref()?.bytes)
}
