//! What a new game starts with.

use anyhow::Result;
use fra::glam::Vec3;
use fra::{LoadOptions, Model};
use serde_json::json;

use crate::gltf_writer::GltfWriter;
use crate::level::{Opening, Source, Transform, json};
use crate::shapes;

pub const SCRIPT: &str = include_str!("game.lua");
/// With `{id}`, `{title}` and `{level}` to fill in.
pub const SETTINGS: &str = include_str!("game.toml");

/// A floor, a sun and a start.
pub fn level() -> Result<Source> {
    let mut gltf = GltfWriter::new();
    let paint = json!({ "baseColorFactor": [0.25, 0.3, 0.25, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.9 });
    let material = gltf.add("materials", json!({ "name": "floor", "pbrMetallicRoughness": paint }));
    let mesh = gltf.mesh("floor", &shapes::cube(Vec3::new(20.0, 0.4, 20.0)).moved(0.0, -0.2, 0.0), material);
    gltf.root(json!({ "name": "floor", "mesh": mesh }));
    let (sun, place) = (
        gltf.light(json!({ "type": "directional", "intensity": 3.0 })),
        Transform::aimed(Vec3::new(4.0, 7.0, 3.0), Vec3::ZERO),
    );
    let (translation, rotation) =
        (json::numbers(place.translation.as_ref()), json::numbers(&place.rotation.to_array()));
    gltf.root(json!({ "name": "sun", "translation": translation, "rotation": rotation, "extensions": sun }));
    gltf.root(json!({ "name": "start", "translation": [0, 0, 6], "extras": { "fra_start": {} } }));
    Source::new(Model::from_memory("a new level", &gltf.into_glb(), &LoadOptions::default())?, None, Opening::of(None))
}
