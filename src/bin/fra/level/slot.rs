//! The textures and the shader that a material can be given from files.
//!
//! Such a file joins the level as a part with no nodes and one material, so that it is loaded and saved as any other.

use std::path::Path;

use anyhow::{Result, bail};
use fra::{LoadOptions, Material, Model};
use serde_json::{Value, json};

use super::{Opening, Source, json, load_options};
use crate::paths::{resolved, uri_from};
use crate::terminal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Color,
    Finish,
    Normal,
    Occlusion,
    Emissive,
    Shader,
}

impl Slot {
    pub const ALL: [Self; 6] = [Self::Color, Self::Finish, Self::Normal, Self::Occlusion, Self::Emissive, Self::Shader];

    pub fn label(self) -> &'static str {
        ["colour map", "finish map", "normal map", "AO map", "glow map", "shader"][self as usize]
    }

    /// Those that any reader of glTF takes.
    pub fn extensions(self) -> &'static [&'static str] {
        if self == Self::Shader { &["glsl"] } else { &["png", "jpg", "jpeg"] }
    }

    /// Its place in a material's JSON.
    pub(super) fn path(self) -> &'static [&'static str] {
        match self {
            Self::Color => &["pbrMetallicRoughness", "baseColorTexture"],
            Self::Finish => &["pbrMetallicRoughness", "metallicRoughnessTexture"],
            Self::Normal => &["normalTexture"],
            Self::Occlusion => &["occlusionTexture"],
            Self::Emissive => &["emissiveTexture"],
            Self::Shader => &["extras", "fra_shader"],
        }
    }

    pub(super) fn within(self, material: &Value) -> &Value {
        self.path().iter().fold(material, |value, key| &value[key])
    }

    pub(super) fn copy(self, from: &Material, to: &mut Material) {
        match self {
            Self::Color => to.base_color_texture = from.base_color_texture,
            Self::Finish => to.metallic_roughness_texture = from.metallic_roughness_texture,
            Self::Normal => to.normal_texture = from.normal_texture,
            Self::Occlusion => to.occlusion_texture = from.occlusion_texture,
            Self::Emissive => to.emissive_texture = from.emissive_texture,
            Self::Shader => to.shader = from.shader,
        }
    }

    /// A file whose one material has `file` in this slot. The loader would forgive a broken one, and this does not.
    pub fn source(self, file: &Path, engine: &fra::Engine) -> Result<Source> {
        let (file, name) = (resolved(file)?, file.display().to_string());
        let uri = uri_from(file.parent(), &file.to_string_lossy());
        let mut root = json!({ "asset": { "version": "2.0" }, "materials": [{}] });
        *json::entry(&mut root["materials"][0], self.path()) = match self {
            Self::Shader => json!({ "uri": uri }),
            _ => {
                (root["images"], root["textures"]) = (json!([{ "uri": uri }]), json!([{ "source": 0 }]));
                json!({ "index": 0 })
            }
        };
        let model = terminal::without_log_of(&name, || -> Result<_> {
            let model = Model::from_memory(
                &name,
                root.to_string().as_bytes(),
                &LoadOptions { folder: file.parent(), ..load_options() },
            )?;
            Ok(model.upload(engine).map(|_| model)?)
        })?;
        if let Some(warning) = model.warnings().first() {
            bail!("{}", warning.rsplit_once("; ").map_or(&**warning, |(cause, _)| cause));
        }
        Source::new(model, Some(&file), Opening::of(None))
    }
}
