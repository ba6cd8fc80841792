//! A glTF file as it was loaded. It never changes: a save lays the edits over a fresh copy of its JSON.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fra::Model;
use fra::glam::{Mat4, Quat, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;

use super::json;
use super::lamp::Lamp;
use super::transform::Transform;
use crate::paths::resolved;

#[derive(Clone)]
pub struct Source {
    pub model: Model,
    /// Absolute, and without links up to its name. A built-in scene has none.
    pub(super) file: Option<PathBuf>,
}

/// What the editor needs of a file's JSON beyond what the model tells.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Outline {
    pub nodes: Vec<NodeOutline>,
    pub skins: Value,
    pub materials: Value,
    animations: Value,
    extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NodeOutline {
    pub name: Value,
    pub camera: Value,
    matrix: Option<[f32; 16]>,
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
    extras: Value,
    extensions: Value,
}

impl Source {
    /// A model that was loaded from `path`, or from memory.
    pub fn new(model: Model, path: Option<&Path>) -> Result<Self> {
        Ok(Self { model, file: path.map(resolved).transpose()? })
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::new(Model::load(path, &crate::setup::load_options())?, Some(path))
    }

    pub(super) fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_str(self.model.json()).with_context(|| self.model.name().to_owned())
    }
}

impl Outline {
    /// The nodes that any clip moves, and whether that is by translation, rotation or scale.
    pub fn animated(&self) -> BTreeMap<usize, [bool; 3]> {
        let mut nodes = BTreeMap::<_, [bool; 3]>::new();
        for channel in json::items(&self.animations).iter().flat_map(|animation| json::items(&animation["channels"])) {
            let target = &channel["target"];
            let property = ["translation", "rotation", "scale"].iter().position(|path| target["path"] == *path);
            if let Some((node, property)) =
                json::index(&target["node"]).filter(|node| *node < self.nodes.len()).zip(property)
            {
                nodes.entry(node).or_default()[property] = true;
            }
        }
        nodes
    }

    pub fn lights(&self) -> &[Value] {
        json::items(&self.extensions["KHR_lights_punctual"]["lights"])
    }
}

impl NodeOutline {
    pub fn name(&self) -> &str {
        self.name.as_str().unwrap_or_default()
    }

    pub fn transform(&self) -> Transform {
        match self.matrix {
            Some(matrix) => Transform::from_matrix(Mat4::from_cols_array(&matrix)),
            None => Transform {
                translation: self.translation.map_or(Vec3::ZERO, Vec3::from),
                rotation: Quat::from_vec4(self.rotation.map_or(Vec4::W, Vec4::from).normalize_or(Vec4::W)),
                scale: self.scale.map_or(Vec3::ONE, Vec3::from),
            },
        }
    }

    pub fn group(&self) -> &str {
        self.extras["ra_group"].as_str().unwrap_or_default()
    }

    pub fn is_visible(&self) -> bool {
        self.extensions["KHR_node_visibility"]["visible"] != false
    }

    /// Its index in KHR_lights_punctual's list.
    pub fn light(&self) -> Option<usize> {
        json::index(&self.extensions["KHR_lights_punctual"]["light"])
    }

    pub fn lamp(&self, lights: &[Value]) -> Option<Lamp> {
        let punctual = self.light().and_then(|index| Lamp::punctual(lights.get(index)?));
        punctual.or_else(|| Lamp::area(&self.extras["fra_area_light"]))
    }
}
