//! What a file says of a level beyond glTF's own: its look, its nodes' components, and their other extras.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use fra::Projection;
use fra::look::{Look, fields_of};
use serde_json::{Map, Value};

use super::component::{Component, Components, Fields};
use super::physics_format::Dialect;
use super::source::Outline;
use super::{Level, NodeId, Slot, Source, json};
use crate::paths::located;
use crate::terminal;

/// The fields of a look that name files.
pub const LOOK_FILES: [&str; 2] = ["environment_map", "color_table"];
/// Marks the top node of a file that was added with cameras or starts, which are not the level's.
pub const PROP: &str = "fra_prop";

fn with_paths(mut fields: Fields, names: impl IntoIterator<Item = &'static str>, folder: Option<&Path>) -> Fields {
    for name in names {
        if let Some(Value::String(uri)) = fields.get_mut(name) {
            *uri = located(uri, folder);
        }
    }
    fields
}

fn warn(source: &Source, fault: &str) {
    terminal::report("warning", &format!("{}: {fault}; it has its default", source.name()));
}

pub(super) fn look_of(source: &Source) -> Fields {
    let fields = fields_of(&source.model).as_object().cloned().unwrap_or_default();
    let faults = fields.iter().filter_map(|(name, value)| Look::default().set(name, value).err());
    faults.for_each(|fault| warn(source, &format!("fra_look: {fault}")));
    with_paths(fields, LOOK_FILES, source.folder())
}

/// By the index of each node that has any.
pub(super) fn components_of(source: &Source) -> Result<BTreeMap<usize, Components>> {
    let (model, mut all) = (&source.model, BTreeMap::<usize, Components>::new());
    for (index, node) in model.nodes().iter().enumerate() {
        let Some(extras) = node.extras().filter(|text| text.contains("\"fra_")) else { continue };
        let extras: Value = serde_json::from_str(extras).unwrap_or_default();
        for component in Component::ALL {
            // Blender's custom properties can be a plain `true`.
            let Some(found) =
                component.key().and_then(|key| extras.get(key)).filter(|it| it.is_object() || **it == true)
            else {
                continue;
            };
            let fields =
                with_paths(found.as_object().cloned().unwrap_or_default(), component.file_fields(), source.folder());
            *all.entry(index).or_default().fields_mut(component) = fields;
        }
    }
    for it in model.cameras().iter().filter(|it| it.camera.projection == Projection::Perspective) {
        let fov = json::number(it.camera.fov_y.clamp(0.01, 3.1));
        all.entry(it.node).or_default().fields_mut(Component::Camera).insert("fov".into(), fov);
    }
    for dialect in Dialect::ALL.into_iter().filter(|it| model.json().contains(it.bodies())) {
        let root: Value = source.parse()?;
        for (index, node) in json::items(&root["nodes"]).iter().enumerate() {
            dialect.read(&root, node, all.entry(index).or_default());
        }
    }
    all.retain(|_, components| !components.is_empty());
    let faults = all.iter().flat_map(|(index, it)| it.iter().filter_map(move |values| Some((index, values.fault()?))));
    faults.take(10).for_each(|(index, fault)| warn(source, &format!("node {index}: {fault}")));
    Ok(all)
}

impl Level {
    /// The fields that it sets.
    pub fn look(&self) -> &Fields {
        &self.look
    }

    /// Sets some, as part of the next commit.
    pub fn edit_look(&mut self, fields: Fields) {
        self.history.open.look.get_or_insert_with(|| self.look.clone());
        self.look.extend(fields);
    }

    /// The nodes that are present and have components, in the order of their ids.
    pub fn with_components(&self) -> impl Iterator<Item = (NodeId, &Components)> {
        self.component_nodes.iter().map(|id| (*id, &self.nodes[*id].components))
    }

    pub(super) fn list_components(&mut self, id: NodeId) {
        match self.nodes[id].present && !self.nodes[id].components.is_empty() {
            true => self.component_nodes.insert(id),
            false => self.component_nodes.remove(&id),
        };
    }

    /// A node's extras as its file has them, with those that have been set since.
    pub fn extras(&self, id: NodeId) -> Map<String, Value> {
        let text = self.links[id].origin.and_then(|it| self.parts[it.part].source.model.nodes()[it.index].extras());
        let mut extras: Map<_, _> = text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        extras.extend(
            self.nodes[id].extras.iter().flat_map(|set| set.iter()).map(|(key, value)| (key.clone(), value.clone())),
        );
        extras.retain(|_, value| !value.is_null());
        extras
    }

    /// Null takes it away.
    pub fn set_extra(&mut self, id: NodeId, key: &str, value: Value) {
        self.edit(id, |node| {
            _ = std::sync::Arc::make_mut(node.extras.get_or_insert_default()).insert(key.into(), value)
        });
    }

    /// Every file that the level's own refers to, whether it exists or not.
    pub fn referenced_files(&self) -> Vec<String> {
        let source = &self.parts[0].source;
        let stored = source.storage.buffers.iter().chain(&source.storage.images).filter_map(|it| it.uri.clone());
        let materials = source.parse::<Outline>().unwrap_or_default().materials;
        let shaders =
            json::items(&materials).iter().filter_map(|it| Some(Slot::Shader.within(it)["uri"].as_str()?.to_owned()));
        let components = self.with_components().flat_map(|(_, it)| it.iter());
        let named = components.flat_map(|it| it.component.file_fields().map(move |name| it.text(name)));
        let is_used =
            |name: &&str| *name != "environment_map" || self.look.get("environment").is_some_and(|it| it == "map");
        let of_look =
            LOOK_FILES.into_iter().filter(is_used).filter_map(|name| Some(self.look.get(name)?.as_str()?.to_owned()));
        let all = stored.chain(shaders).map(|uri| located(&uri, source.folder())).chain(named).chain(of_look);
        all.filter(|file| !file.is_empty() && !fra::uri::is_data(file)).collect()
    }

    /// The first of the level's own objects that has a component.
    pub fn own_object_with(&self, component: Component) -> Option<NodeId> {
        self.with_components().find(|(node, it)| it.has(component) && !self.is_in_prop(*node)).map(|(node, _)| node)
    }

    /// Whether a node came with a file that was added to the level.
    fn is_in_prop(&self, id: NodeId) -> bool {
        std::iter::once(id).chain(self.ancestors(id)).any(|id| self.extras(id).contains_key(PROP))
    }
}
