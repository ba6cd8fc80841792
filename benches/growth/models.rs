//! glTF files of any size.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use fra::{LoadOptions, Model, Result};
use serde_json::{Value, json};

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
pub const JOINTS: usize = 30;

/// Mesh 0 is a triangle that can be skinned. Accessors 3 and 4 are the keys of a movement.
fn model(nodes: Vec<Value>, roots: Vec<usize>, mut json: Value) -> Result<Model> {
    let (weights, times) = ([[1.0f32, 0.0, 0.0, 0.0]; 3], [0.0f32, 1.0]);
    let floats = [TRIANGLE.as_flattened(), weights.as_flattened(), &times].concat();
    let bytes = [bytemuck::cast_slice(&floats), &[0u8; 12][..]].concat();
    let accessor = |offset: usize, kind: &str, component: u32, count: usize| json!({"bufferView": 0, "byteOffset": offset, "type": kind, "componentType": component, "count": count});
    json["asset"] = json!({"version": "2.0"});
    json["buffers"] = json!([{"byteLength": bytes.len(), "uri": format!("data:;base64,{}", STANDARD.encode(&bytes))}]);
    json["bufferViews"] = json!([{"buffer": 0, "byteLength": bytes.len()}]);
    json["accessors"] = json!([
        accessor(0, "VEC3", 5126, 3),
        accessor(36, "VEC4", 5126, 3),
        accessor(92, "VEC4", 5121, 3),
        accessor(84, "SCALAR", 5126, 2),
        accessor(0, "VEC3", 5126, 2),
    ]);
    json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 2}}]}]);
    (json["nodes"], json["scenes"]) = (nodes.into(), json!([{"nodes": roots}]));
    Model::from_memory("growth.gltf", json.to_string().as_bytes(), &LoadOptions::default())
}

/// Each character is a node named by its number, its joints, and a skinned mesh.
pub fn crowd(count: usize) -> Result<Model> {
    let (mut nodes, mut roots, mut skins) = (Vec::new(), Vec::new(), Vec::new());
    for character in 0..count {
        let root = nodes.len();
        nodes.push(json!({"name": character.to_string(), "children": Vec::from_iter(root + 1..root + JOINTS + 2)}));
        nodes.extend(vec![json!({}); JOINTS]);
        nodes.push(json!({"mesh": 0, "skin": character}));
        skins.push(json!({"joints": Vec::from_iter(root + 1..=root + JOINTS)}));
        roots.push(root);
    }
    model(nodes, roots, json!({"skins": skins}))
}

/// Each node is within the one before, and one clip moves them all.
pub fn rope(count: usize) -> Result<Model> {
    let nodes = (1..=count).map(|next| json!({"mesh": 0, "children": Vec::from_iter(next..count.min(next + 1))}));
    let channels = (0..count).map(|node| json!({"sampler": 0, "target": {"node": node, "path": "translation"}}));
    let clip = json!({"samplers": [{"input": 3, "output": 4}], "channels": Vec::from_iter(channels)});
    model(nodes.collect(), vec![0], json!({"animations": [clip]}))
}

pub fn lamp() -> Result<Model> {
    let lights = json!({"KHR_lights_punctual": {"lights": [{"type": "point", "range": 3}]}});
    let node = json!({"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}});
    model(vec![node], vec![0], json!({"extensionsUsed": ["KHR_lights_punctual"], "extensions": lights}))
}
