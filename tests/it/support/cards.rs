//! A glTF scene whose picture can be worked out by hand.

use std::path::{Path, PathBuf};

use base64::prelude::*;
use serde_json::{Value, json};

/// Two matte cards of 2 m by 2 m face +Z, a red one at x = -1 and a green one at x = 1. A sun of π lux shines
/// straight at them, so their radiance is their colour. The first camera sees 8 m by 4 m, and the second sees
/// only the green card. Each card has a clip that lifts it out of view within a second.
pub fn cards() -> Value {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let mut floats: Vec<f32> = corners.iter().flat_map(|[x, y]| [*x, *y, 0.0]).collect();
    floats.extend([0.0, 1.0, -1.0, 0.0, 0.0, -1.0, 5.0, 0.0, 1.0, 0.0, 0.0, 1.0, 5.0, 0.0]);
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytemuck::cast_slice(&floats)));
    let material = |color: [f32; 4]| {
        json!({
            "pbrMetallicRoughness": { "baseColorFactor": color, "metallicFactor": 0 },
            "extensions": { "KHR_materials_specular": { "specularFactor": 0 } },
        })
    };
    let mesh = |material| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": material }] });
    let camera = |name, half: f32| json!({ "name": name, "type": "orthographic", "orthographic": { "xmag": half * 2.0, "ymag": half, "znear": 0.1, "zfar": 20 } });
    let lift = |name, node: u32| {
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": "translation" } });
        json!({ "name": name, "samplers": [{ "input": 1, "output": 2 + node }], "channels": [channel] })
    };
    let points = |offset, count| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": "VEC3" });
    let mut positions = points(0, 6);
    (positions["min"], positions["max"]) = (json!([-1, -1, 0]), json!([1, 1, 0]));
    let times = json!({ "bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1] });
    json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_specular"],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "directional", "intensity": std::f32::consts::PI }] } },
        "scenes": [{ "nodes": [0, 1, 2, 3, 4] }],
        "nodes": [
            { "mesh": 0, "translation": [-1, 0, 0] },
            { "mesh": 1, "translation": [1, 0, 0] },
            { "extensions": { "KHR_lights_punctual": { "light": 0 } } },
            { "camera": 0, "translation": [0, 0, 5] },
            { "camera": 1, "translation": [1, 0, 5] },
        ],
        "cameras": [camera("wide", 2.0), camera("close", 0.25)],
        "meshes": [mesh(0), mesh(1)],
        "materials": [material([0.5, 0.0, 0.0, 1.0]), material([0.0, 0.25, 0.0, 1.0])],
        "animations": [lift("red", 0), lift("green", 1)],
        "accessors": [positions, times, points(80, 2), points(104, 2)],
        "bufferViews": [{ "buffer": 0, "byteLength": floats.len() * 4 }],
        "buffers": [{ "uri": uri, "byteLength": floats.len() * 4 }],
    })
}

/// Writes a scene into a folder, under a name as people give them.
pub fn save(folder: &Path, scene: &Value) -> PathBuf {
    let path = folder.join("Two cärds.GLTF");
    std::fs::write(&path, scene.to_string()).unwrap();
    path
}
