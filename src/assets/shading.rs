//! What a host calls to give materials shaders of its own.

use std::path::Path;
use std::time::Duration;

use super::engine::Engine;
use super::material_record::{named, set_named};
use super::pools::Pools;
use crate::check;
use crate::error::{Result, ensure};
use crate::id::{MaterialId, ShaderId};
use crate::import::material::{Material, TextureRef};
use crate::shader::{MaterialCode, SAMPLERS, UniformKind, read_source};

/// The threads that compile cannot be joined while the pools are locked, so they are looked at this often.
const POLL_PERIOD: Duration = Duration::from_millis(2);

fn code_of(pools: &Pools, id: MaterialId) -> Result<&MaterialCode> {
    let shader = pools.materials.get(id)?.material.shader;
    ensure!(!shader.is_none(), InvalidState, "material id {} has no shader", id.to_bits());
    Ok(&pools.shaders.table.get(shader)?.code)
}

impl Engine {
    /// Adds a material shader from its GLSL. Errors call it `name`, and give the line.
    pub fn create_shader(&self, name: &str, source: &str) -> Result<ShaderId> {
        let code = MaterialCode::new(name, source)?;
        self.pools().shaders.add(code, None)
    }

    /// Adds one from a file, which is reloaded whenever it is saved.
    pub fn create_shader_from_file(&self, path: impl AsRef<Path>) -> Result<ShaderId> {
        let path = path.as_ref();
        let code = MaterialCode::new(&path.to_string_lossy(), &read_source(path)?)?;
        self.pools().shaders.add(code, std::path::absolute(path).ok())
    }

    /// Gives a shader another source. Frames keep the version that they have until the new one is compiled.
    pub fn update_shader(&self, id: ShaderId, source: &str) -> Result<()> {
        let name = self.pools().shaders.table.get(id)?.code.name.clone();
        let code = MaterialCode::new(&name, source)?;
        self.pools().shaders.replace(id, code)
    }

    /// Fails with the error of a shader's file, if its last reload had one.
    pub fn check_shader(&self, id: ShaderId) -> Result<()> {
        self.pools().shaders.table.get(id)?.error.clone().map_or(Ok(()), Err)
    }

    /// Whether frames have the newest version of every shader, and so will not wait to draw one for the first time.
    pub fn shaders_ready(&self) -> Result<bool> {
        let mut pools = self.pools();
        pools.shaders.watch(false);
        pools.advance_shaders(self.gpu(), false)?;
        Ok(!pools.shaders.is_behind() && !pools.shaders.is_reloading())
    }

    /// Reloads the shaders whose files have changed, and waits until all are ready.
    pub fn wait_for_shaders(&self) -> Result<()> {
        loop {
            self.pools().shaders.watch(true);
            if self.shaders_ready()? {
                return Ok(());
            }
            std::thread::sleep(POLL_PERIOD);
        }
    }

    /// Frees a shader, and takes it out of the materials that have it.
    pub fn destroy_shader(&self, id: ShaderId) -> Result<()> {
        self.pools().remove_shader(self.gpu(), id)
    }

    /// Sets one of the uniforms of a material's shader, for that material. There is a float for each of its components.
    pub fn set_material_parameter(&self, id: MaterialId, name: &str, values: &[f32]) -> Result<()> {
        check::finite("values", values)?;
        self.gpu().note_traffic(size_of::<Material>())?;
        let mut pools = self.pools();
        code_of(&pools, id)?.check_values(name, values.len())?;
        let value = std::array::from_fn(|at| values.get(at).copied().unwrap_or(0.0));
        pools.edit_material(self.gpu(), id, |_, arguments| set_named(&mut arguments.values, name, value))
    }

    /// What a material gives such a uniform, or else its default, followed by zeros.
    pub fn material_parameter(&self, id: MaterialId, name: &str) -> Result<[f32; 4]> {
        let pools = self.pools();
        let default = code_of(&pools, id)?.uniform(name, false)?.default;
        Ok(named(&pools.materials.get(id)?.arguments.values, name).copied().unwrap_or(default))
    }

    /// Sets one of the samplers of a material's shader, for that material. Without a texture it is white.
    pub fn set_material_texture(&self, id: MaterialId, name: &str, texture: &TextureRef) -> Result<()> {
        texture.check().map_err(|error| error.within("texture"))?;
        self.gpu().note_traffic(size_of::<Material>())?;
        let mut pools = self.pools();
        let uniform = code_of(&pools, id)?.uniform(name, true)?;
        if !texture.texture.is_none() {
            let kind = pools.textures().get(texture.texture).map_err(|error| error.within("texture"))?.kind as usize;
            let (wanted, found) = (&uniform.type_name, SAMPLERS[kind].0);
            ensure!(
                uniform.kind == UniformKind::Texture(kind),
                InvalidArgument,
                "{name} is a {wanted}, and texture suits a {found}"
            );
        }
        pools.edit_material(self.gpu(), id, |_, arguments| set_named(&mut arguments.textures, name, *texture))
    }
}
