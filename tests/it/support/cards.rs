//! A glTF scene whose picture can be worked out by hand.

use std::path::{Path, PathBuf};

use serde_json::Value;

/// Two matte cards of 2 m by 2 m face +Z, a red one at x = -1 and a green one at x = 1. A sun of π lux shines
/// straight at them, so their radiance is their colour. The first camera sees 8 m by 4 m, and the second sees
/// only the green card. Each card has a clip that lifts it out of view within a second.
pub fn cards() -> Value {
    serde_json::from_str(include_str!("../../cards.gltf")).unwrap()
}

/// Writes a scene into a folder, under a name as people give them.
pub fn save(folder: &Path, scene: &Value) -> PathBuf {
    let path = folder.join("Two cärds.GLTF");
    std::fs::write(&path, scene.to_string()).unwrap();
    path
}
