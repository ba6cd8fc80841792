//! The light that comes from all around.

use super::settings::RenderSettings;
use crate::error::Result;
use crate::gpu::shaders::EnvironmentConstants;
use crate::gpu::{Commands, Gpu};

#[derive(Default)]
pub(super) struct EnvironmentLight {
    /// Counts the changes that show in a picture.
    pub revision: u64,
}

impl EnvironmentLight {
    /// Runs before every stage, and makes what they read of the environment.
    pub fn prepare(
        &mut self,
        _gpu: &Gpu,
        _commands: &mut Commands,
        settings: &RenderSettings,
    ) -> Result<EnvironmentConstants> {
        Ok(EnvironmentConstants { intensity: settings.ibl_intensity, padding: 0 })
    }
}
