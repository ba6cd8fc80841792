//! A game's folder of a test's own, with a small level in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A floor whose top is at 0, two crates in the group "props", a pad, and a camera 1.7 m up at Z = 5.
pub fn level() -> Value {
    let corners = (0..8).flat_map(|corner| [1, 2, 4].map(|bit| if corner & bit == 0 { -0.5_f32 } else { 0.5 }));
    let faces = [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
    let indices = faces.into_iter().flat_map(|[a, b, c, d]: [u8; 4]| [a, b, c, a, c, d]);
    let bytes: Vec<u8> = corners.flat_map(f32::to_le_bytes).chain(indices).collect();
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1, 2, 3, 4] }],
        "nodes": [
            { "name": "floor", "mesh": 0, "translation": [0, -0.5, 0], "scale": [40, 1, 40] },
            { "name": "crate_a", "mesh": 0, "translation": [-3, 0.5, 0], "extras": { "ra_group": "props", "own": [1] } },
            { "name": "crate_b", "mesh": 0, "translation": [3, 2.5, 0], "extras": { "ra_group": "props" } },
            { "name": "goal_pad", "mesh": 0, "translation": [0, 0.1, 0], "scale": [2, 0.2, 2] },
            { "name": "eye", "camera": 0, "translation": [0, 1.7, 5] },
        ],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 1.0, "znear": 0.1 } }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
        "materials": [{ "name": "plain", "pbrMetallicRoughness": { "metallicFactor": 0 } }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3", "min": [-0.5, -0.5, -0.5], "max": [0.5, 0.5, 0.5] },
            { "bufferView": 1, "componentType": 5121, "count": 36, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 96 }, { "buffer": 0, "byteOffset": 96, "byteLength": 36 }],
        "buffers": [{ "byteLength": 132, "uri": format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes)) }],
    })
}

pub struct Game(TempDir);

impl Game {
    /// Its level is `level.gltf`.
    pub fn new(level: &Value) -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        game.write("level.gltf", level.to_string());
        game
    }

    pub fn with_script(script: &str) -> Self {
        let game = Self::new(&level());
        game.write("scripts/level.lua", script);
        game
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("game").join(name)
    }

    pub fn data(&self) -> PathBuf {
        self.0.path().join("data")
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// The JSON of a .gltf or .glb file.
    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(fra::Model::load(self.path(name), &Default::default()).unwrap().json()).unwrap()
    }

    /// Makes a command run in the game's folder, and keep its variables beside that.
    pub fn command(&self, mut command: Command, scene: impl AsRef<Path>) -> Command {
        command.current_dir(self.path("")).env("XDG_DATA_HOME", self.data()).arg(scene.as_ref());
        command
    }

    /// Runs a scene with no window, and gives standard output and error.
    #[track_caller]
    pub fn run(&self, scene: &str, frames: u32, arguments: &[&str]) -> (String, String) {
        self.run_to_status(0, scene, frames, arguments)
    }

    /// As [`Self::run`], for a run that must fail.
    #[track_caller]
    pub fn fail(&self, scene: &str, frames: u32, arguments: &[&str]) -> (String, String) {
        self.run_to_status(1, scene, frames, arguments)
    }

    #[track_caller]
    fn run_to_status(&self, status: i32, scene: &str, frames: u32, arguments: &[&str]) -> (String, String) {
        let mut command = self.command(super::program::fra(), scene);
        let output = command.args(["--headless", "--frames", &frames.to_string()]).args(arguments).output().unwrap();
        let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{errors}");
        (printed, errors)
    }

    /// Plays the level, and gives what its script printed. It must report no error.
    #[track_caller]
    pub fn play(&self, frames: u32) -> String {
        let (printed, errors) = self.run("level.gltf", frames, &[]);
        assert_eq!(errors, "");
        printed
    }

    /// Presses keys in the editor, and gives its messages.
    #[track_caller]
    pub fn edit(&self, keys: &str) -> String {
        self.run("level.gltf", 0, &["--keys", keys]).1
    }
}

#[track_caller]
pub fn node<'a>(json: &'a Value, name: &str) -> &'a Value {
    json["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|node| node["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {json}"))
}

#[track_caller]
pub fn assert_near(numbers: &Value, expected: &[f64]) {
    let numbers: Vec<f64> = serde_json::from_value(numbers.clone()).unwrap();
    let is_near = numbers.len() == expected.len() && numbers.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(is_near, "{numbers:?} is not {expected:?}");
}
