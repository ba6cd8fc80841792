//! Writes a level's look, and a node's components and extras.

use std::path::Path;

use serde_json::{Value, json};

use super::merge::Merged;
use crate::level::component::{Component, Components, Fields};
use crate::level::extras::LOOK_FILES;
use crate::level::physics_format::{Dialect, MESH};
use crate::level::{Level, NodeId, json};
use crate::paths::uri_from;

/// Files are named from `folder`, or without one by their whole paths.
fn with_uris(fields: &Fields, names: impl IntoIterator<Item = &'static str>, folder: Option<&Path>) -> Value {
    let mut fields = fields.clone();
    for name in names {
        if let Some(Value::String(file)) = fields.get_mut(name) {
            *file = uri_from(folder, file);
        }
    }
    fields.into()
}

pub fn write_look(level: &Level, root: &mut Value, folder: Option<&Path>) {
    if !level.look.is_empty() {
        *json::entry(root, &["extras", "fra_look"]) = with_uris(&level.look, LOOK_FILES, folder);
    }
}

/// `node` is the JSON that it came from, and `part` what has become of that file.
pub fn write(
    level: &Level,
    id: NodeId,
    part: Option<&Merged>,
    folder: Option<&Path>,
    root: &mut Value,
    node: &mut Value,
) {
    for (key, value) in level.nodes[id].extras.iter().flat_map(|extras| extras.iter()) {
        match value {
            Value::Null => drop(json::remove(node, &["extras", key])),
            value => *json::entry(node, &["extras", key]) = value.clone(),
        }
    }
    let (now, none) = (&level.nodes[id].components, Components::default());
    let before = level.links[id].origin.and_then(|it| level.parts[it.part].components.get(&it.index)).unwrap_or(&none);
    for component in Component::ALL.into_iter().filter(|it| now.has(*it) || before.has(*it)) {
        let values = now.get(component);
        let is_edited = values.map(|it| it.set) != before.get(component).map(|it| it.set);
        // A file's URI depends on where the level is saved.
        if !is_edited && component.file_fields().next().is_none() {
            continue;
        }
        match (component, component.key(), values) {
            (_, Some(key), Some(values)) => {
                *json::entry(node, &["extras", &key]) = with_uris(values.set, component.file_fields(), folder)
            }
            (_, Some(key), None) => drop(json::remove(node, &["extras", &key])),
            (Component::Body, ..) => Dialect::for_writing(root, node).write_body(root, node, values),
            (Component::Collider, ..) => {
                let other = values.and_then(|it| Some(part?.first_mesh + json::index(it.set.get(MESH)?)?));
                let mesh = other.or(json::index(&node["mesh"]));
                Dialect::for_writing(root, node).write_collider(root, node, values, mesh);
            }
            (.., Some(camera)) => {
                let loaded = json::index(&node["camera"])
                    .map(|index| &root["cameras"][index])
                    .filter(|it| it["type"] == "perspective");
                let mut written = loaded
                    .cloned()
                    .unwrap_or_else(|| json!({ "type": "perspective", "perspective": { "znear": 0.1 } }));
                written["perspective"]["yfov"] = camera.get("fov");
                node["camera"] = json::push(root, &["cameras"], written).into();
            }
            (.., None) => drop(json::remove(node, &["camera"])),
        }
    }
}
