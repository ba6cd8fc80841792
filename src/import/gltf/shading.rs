//! The `fra_shader` of a material's extras.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::context::Import;
use super::faults::is_fatal;
use super::files::{Files, is_data};
use super::images::Images;
use super::json::TextureInfo;
use super::textures::texture_of;
use crate::error::{Result, ensure, error};
use crate::import::model::shading::{ShaderSource, ShaderTexture, ShaderUse};
use crate::limits::MAX_SHADERS;
use crate::shader::source_of;

#[derive(Deserialize)]
struct Stated {
    uri: Option<String>,
    source: Option<String>,
    #[serde(default)]
    parameters: Map<String, Value>,
}

pub(super) struct Shaders<'a> {
    import: &'a Import<'a>,
    files: &'a Files<'a>,
    pub sources: Vec<ShaderSource>,
    /// By URI and text, as materials have them.
    known: HashMap<(Option<String>, Option<String>), usize>,
}

impl<'a> Shaders<'a> {
    pub(super) fn new(import: &'a Import<'a>, files: &'a Files<'a>) -> Self {
        Self { import, files, sources: Vec::new(), known: HashMap::new() }
    }

    /// `material` is what messages call its user.
    pub(super) fn convert(&mut self, material: &str, json: Value, images: &mut Images) -> Result<Option<ShaderUse>> {
        let stated = Stated::deserialize(json).map_err(|cause| error!(InvalidData, "{:.200}", cause.to_string()));
        let found = stated.and_then(|it| Ok((self.find(material, it.uri, it.source)?, it.parameters)));
        let found = self.import.spare(found, || format!("{material}: fra_shader"), "it is drawn without its shader")?;
        let Some((shader, parameters)) = found else { return Ok(None) };
        let mut used = ShaderUse { shader, values: Vec::new(), textures: Vec::new() };
        for (name, value) in parameters {
            let added = self.add_parameter(&mut used, &name, &value, images);
            self.import.spare(added, || format!("{material}: the parameter {name:.100?}"), "it keeps its default")?;
        }
        Ok(Some(used))
    }

    fn find(&mut self, material: &str, uri: Option<String>, text: Option<String>) -> Result<usize> {
        let key = (uri, text);
        if let Some(index) = self.known.get(&key) {
            return Ok(*index);
        }
        ensure!(self.sources.len() < MAX_SHADERS, InvalidData, "the file names more than {MAX_SHADERS} shaders");
        let read =
            key.0.as_deref().map(|uri| self.files.read(uri).map(|bytes| (source_of(&bytes), self.files.path_of(uri))));
        let (text, path) = match (read, &key.1) {
            (Some(Ok(read)), _) => read,
            (Some(Err(error)), text) if text.is_none() || is_fatal(&error) => return Err(error),
            (_, text) => (text.clone().ok_or_else(|| error!(InvalidData, "it has neither a uri nor a source"))?, None),
        };
        let uri = key.0.clone().filter(|uri| !is_data(uri));
        let name = path.as_ref().map(|path| path.display().to_string()).or(uri.clone());
        self.sources.push(ShaderSource {
            name: name.unwrap_or_else(|| format!("the shader of {material}")),
            uri,
            path,
            text,
        });
        Ok(*self.known.entry(key).or_insert(self.sources.len() - 1))
    }

    fn add_parameter(&self, used: &mut ShaderUse, name: &str, value: &Value, images: &mut Images) -> Result<()> {
        if value.is_object() {
            let info =
                TextureInfo::deserialize(value).map_err(|cause| error!(InvalidData, "{:.200}", cause.to_string()))?;
            let count = self.import.document.textures.len();
            ensure!(
                info.index.is_some_and(|index| index < count),
                InvalidData,
                "its index is not one of the {count} textures"
            );
            let (sampling, image) = texture_of(self.import, images, &info)?;
            used.textures.push(ShaderTexture {
                name: name.to_owned(),
                sampling,
                image,
                is_linear: value["linear"] == true,
            });
            return Ok(());
        }
        let number = |value: &Value| {
            value.as_f64().or(value.as_bool().map(f64::from)).map(|it| it as f32).filter(|it| it.is_finite())
        };
        let numbers: Option<_> =
            value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(number).collect();
        let numbers = numbers.ok_or_else(|| error!(InvalidData, "it is no number, list of numbers or texture"))?;
        used.values.push((name.to_owned(), numbers));
        Ok(())
    }
}
