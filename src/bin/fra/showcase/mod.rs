//! The built-in scene: a small theatre. It is a real glTF file, so it is edited and saved like any other.
//!
//! The boards are at height 0, the centre of the stage is the origin, and the audience sits along +Z.

mod finishes;
mod lighting;
mod nodes;
mod sculptures;
mod theatre;

use fra::glam::Vec3;
use serde_json::json;

use crate::gltf_writer::GltfWriter;
use finishes::Finishes;
use nodes::aimed;

/// What the command line calls it.
pub const NAME: &str = "builtin:showcase";

/// The scene as a .glb file.
pub fn glb() -> Vec<u8> {
    let mut gltf = GltfWriter::new();
    gltf.json["scenes"][0]["name"] = json!("Showcase");
    let finishes = Finishes::add_to(&mut gltf);
    theatre::build(&mut gltf, &finishes);
    sculptures::build(&mut gltf, &finishes);
    lighting::build(&mut gltf);
    for (name, eye, target, degrees) in [
        ("Stalls", Vec3::new(0.0, 2.0, 9.4), Vec3::new(0.0, 1.86, 0.0), 35.0_f32),
        ("Close-up", Vec3::new(-3.0, 1.6, 4.4), Vec3::new(-0.2, 1.35, 0.0), 38.0),
    ] {
        let lens = json!({ "yfov": degrees.to_radians(), "znear": 0.1, "zfar": 200.0 });
        let camera = gltf.add("cameras", json!({ "name": name, "type": "perspective", "perspective": lens }));
        let mut node = aimed(name, "Cameras", eye, target);
        node["camera"] = json!(camera);
        gltf.root(node);
    }
    gltf.into_glb()
}
