//! Appends one glTF file's lists to another's, and shifts every index that points into them.

use serde_json::Value;

use crate::level::json;
use crate::level::lamp::LIGHTS;

pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Whether Fra knows all that an extension points at, and none of that is a node.
pub fn is_understood(extension: &str) -> bool {
    let others = [
        "KHR_lights_punctual",
        "KHR_draco_mesh_compression",
        "KHR_mesh_quantization",
        "KHR_node_visibility",
        "EXT_mesh_gpu_instancing",
    ];
    ["KHR_materials_", "KHR_texture_", "EXT_texture_"].iter().any(|family| extension.starts_with(family))
        || others.contains(&extension)
        || MESHOPT.contains(&extension)
}

/// What is left of a file once its lists are merged: all that points at nodes, still by its own numbers.
pub struct Merged {
    pub nodes: Vec<Value>,
    pub skins: Vec<Value>,
    pub animations: Vec<Value>,
    pub first_material: usize,
}

impl Merged {
    pub fn scene(root: &mut Value) -> Self {
        let [nodes, skins, animations] = ["nodes", "skins", "animations"].map(|key| json::take_items(root, &[key]));
        Self { nodes, skins, animations, first_material: 0 }
    }
}

/// Each path to an index, and the list that it points into. `*` is every item of an array or an object.
const REFERENCES: &[(&str, &str)] = &[
    ("accessors/*/bufferView", "bufferViews"),
    ("accessors/*/sparse/*/bufferView", "bufferViews"),
    ("animations/*/samplers/*/input", "accessors"),
    ("animations/*/samplers/*/output", "accessors"),
    ("bufferViews/*/buffer", "buffers"),
    ("bufferViews/*/extensions/*/buffer", "buffers"),
    ("images/*/bufferView", "bufferViews"),
    ("materials/*/*/index", "textures"),
    ("materials/*/pbrMetallicRoughness/*/index", "textures"),
    ("materials/*/extensions/*/*/index", "textures"),
    ("meshes/*/primitives/*/attributes/*", "accessors"),
    ("meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView", "bufferViews"),
    ("meshes/*/primitives/*/indices", "accessors"),
    ("meshes/*/primitives/*/material", "materials"),
    ("meshes/*/primitives/*/targets/*/*", "accessors"),
    ("nodes/*/camera", "cameras"),
    ("nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*", "accessors"),
    ("nodes/*/extensions/KHR_lights_punctual/light", "extensions/KHR_lights_punctual/lights"),
    ("nodes/*/mesh", "meshes"),
    ("skins/*/inverseBindMatrices", "accessors"),
    ("textures/*/extensions/*/source", "images"),
    ("textures/*/sampler", "samplers"),
    ("textures/*/source", "images"),
];

const LISTS: [&str; 9] =
    ["accessors", "bufferViews", "buffers", "cameras", "images", "materials", "meshes", "samplers", "textures"];

/// An added file's extensions whose indices cannot be shifted, or that belong to its root, are left out.
fn travels(extension: &str) -> bool {
    is_understood(extension) && extension != "KHR_materials_variants"
}

pub fn append(root: &mut Value, mut added: Value) -> Merged {
    drop_extensions(&mut added);
    let length = |list: &str| root.pointer(&format!("/{list}")).map_or(0, |list| json::items(list).len());
    for (path, list) in REFERENCES {
        shift(&mut added, path, length(list));
    }
    let first_material = length("materials");
    for path in LISTS.iter().map(std::slice::from_ref).chain([LIGHTS]) {
        for item in json::take_items(&mut added, path) {
            json::push(root, path, item);
        }
    }
    for list in ["extensionsUsed", "extensionsRequired"] {
        let names = json::items(&added[list]).iter().filter_map(Value::as_str);
        names.filter(|name| travels(name)).for_each(|name| json::declare(root, list, name));
    }
    Merged { first_material, ..Merged::scene(&mut added) }
}

fn shift(value: &mut Value, path: &str, offset: usize) {
    match (path.split_once('/').unwrap_or((path, "")), value) {
        (("", _), value) => {
            if let Some(index) = json::index(value) {
                *value = (index + offset).into();
            }
        }
        (("*", rest), Value::Array(items)) => items.iter_mut().for_each(|item| shift(item, rest, offset)),
        (("*", rest), Value::Object(fields)) => {
            fields.iter_mut().filter(|(key, _)| *key != "extras").for_each(|(_, field)| shift(field, rest, offset));
        }
        ((key, rest), value) => value.get_mut(key).into_iter().for_each(|field| shift(field, rest, offset)),
    }
}

fn drop_extensions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_extensions),
        Value::Object(fields) => {
            if let Some(Value::Object(extensions)) = fields.get_mut("extensions") {
                extensions.retain(|name, _| travels(name));
            }
            fields.iter_mut().filter(|(key, _)| *key != "extras").for_each(|(_, field)| drop_extensions(field));
        }
        _ => {}
    }
}
