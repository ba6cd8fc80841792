//! Materials and textures in glTF's JSON.

use std::collections::HashMap;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::import::model::storage::Text;

/// The most keys in the path to a material's value, as in `extensions/KHR_materials_ior/ior`. A map's own are one more.
const DEEPEST: usize = 4;

/// Stays JSON, since its parameters are found by the paths that they are declared with.
pub(crate) struct Material {
    pub name: Text,
    json: Box<RawValue>,
}

impl<'de> Deserialize<'de> for Material {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Named {
            #[serde(default)]
            name: Text,
        }
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let Named { name } = serde_json::from_str(json.get()).map_err(D::Error::custom)?;
        Ok(Self { name, json })
    }
}

impl Material {
    pub(crate) fn values(&self) -> Values<'_> {
        Values::new(&self.json, DEEPEST)
    }

    /// The `fra_shader` of its extras, which may be any JSON.
    pub(crate) fn shader(&self) -> Option<serde_json::Value> {
        let json = Some(self.json.get()).filter(|json| json.contains("fra_shader"))?;
        let mut material: serde_json::Value = serde_json::from_str(json).ok()?;
        Some(material.get_mut("extras")?.get_mut("fra_shader")?.take()).filter(|shader| !shader.is_null())
    }
}

/// A value, and those within it if it is an object.
pub(crate) struct Values<'a> {
    json: &'a RawValue,
    members: HashMap<String, Self>,
}

impl<'a> Values<'a> {
    fn new(json: &'a RawValue, depth: usize) -> Self {
        let is_opened = depth > 0 && json.get().starts_with('{');
        let members = is_opened.then(|| serde_json::from_str::<HashMap<String, &RawValue>>(json.get()).ok()).flatten();
        let members = members.into_iter().flatten().filter(|(key, json)| key != "extras" && json.get() != "null");
        Self { json, members: members.map(|(key, json)| (key, Self::new(json, depth - 1))).collect() }
    }

    /// At a path of keys with `/` between them.
    pub(crate) fn at(&self, path: &str) -> Option<&Self> {
        path.split('/').try_fold(self, |values, key| values.members.get(key))
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, path: &str) -> Option<T> {
        serde_json::from_str(self.at(path)?.json.get()).ok()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TextureInfo {
    /// None where the file's is faulty.
    pub index: Option<usize>,
    #[serde(default)]
    pub tex_coord: usize,
    #[serde(default)]
    pub extensions: TextureInfoExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TextureTransform {
    pub offset: [f32; 2],
    pub rotation: f32,
    pub scale: Option<[f32; 2]>,
    pub tex_coord: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Texture {
    pub sampler: Option<usize>,
    pub source: Option<usize>,
    pub extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TextureExtensions {
    #[serde(rename = "KHR_texture_basisu")]
    pub basisu: TextureSource,
    #[serde(rename = "EXT_texture_webp")]
    pub webp: TextureSource,
    #[serde(rename = "MSFT_texture_dds")]
    pub dds: TextureSource,
}

#[derive(Default, Deserialize)]
pub(crate) struct TextureSource {
    pub source: Option<usize>,
}
