//! Compiles a model's shaders, and checks what its materials give them. A fault costs a warning.

use std::collections::HashMap;

use super::Model;
use super::jobs::Reading;
use crate::assets::material_record::Arguments;
use crate::error::Result;
use crate::id::TextureId;
use crate::import::material::TextureRef;
use crate::import::model::shading::ShaderSource;
use crate::shader::MaterialCode;

impl Model {
    /// A faulty one changes nothing, until its file is mended.
    pub(super) fn compile(&self, source: &ShaderSource) -> MaterialCode {
        MaterialCode::new(&source.name, &source.text).unwrap_or_else(|error| {
            self.0.warnings.add(format_args!("{error}; its materials are drawn without it"));
            MaterialCode::empty(&source.name)
        })
    }

    /// They are kept even if the shader lacks them, as its next version may not.
    pub(super) fn arguments(
        &self,
        material: usize,
        codes: &[MaterialCode],
        textures: &HashMap<(usize, Reading), TextureId>,
    ) -> Arguments {
        let Some(used) = &self.0.materials[material].shader else { return Arguments::default() };
        let (code, mut arguments) = (&codes[used.shader], Arguments::default());
        let warn = |checked: Result<()>| {
            let error = checked.err().filter(|_| !code.source.is_empty());
            error.inspect(|error| self.0.warnings.add(format_args!("material {material}: {error}")));
        };
        for (name, values) in &used.values {
            warn(code.check_values(name, values.len()));
            arguments.values.push((name.clone(), std::array::from_fn(|at| values.get(at).copied().unwrap_or(0.0))));
        }
        for it in &used.textures {
            warn(code.uniform(&it.name, true).map(drop));
            let texture =
                it.image.and_then(|image| textures.get(&(image, Reading::for_shader(it)))).copied().unwrap_or_default();
            arguments.textures.push((it.name.clone(), TextureRef { texture, ..it.sampling }));
        }
        arguments
    }
}
