//! Which environment a renderer is asked for. None is drawn yet.

use std::path::Path;

use super::renderer::Renderer;
use crate::error::Result;

/// What surrounds a scene.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Environment<'a> {
    /// The procedural sky.
    Sky,
    /// Darkness.
    None,
    /// An equirectangular picture in a file.
    File(&'a Path),
}

impl Renderer {
    /// Chooses the environment, which is not drawn yet.
    pub fn set_environment(&mut self, _environment: &Environment) -> Result<()> {
        Ok(())
    }
}
