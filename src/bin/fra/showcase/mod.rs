//! The built-in scene: a small theatre. It is a real glTF file, so it is edited and saved like any other.
//!
//! The boards are at height 0, the centre of the stage is the origin, and the audience sits along +Z.

mod finishes;
mod lighting;
mod sculptures;
mod theatre;

use fra::glam::{Mat3, Quat, Vec3};
use serde_json::{Value, json};

use crate::gltf_writer::GltfWriter;
use crate::shapes::Shape;
use finishes::Finishes;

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

fn node(name: &str, group: &str, position: Vec3) -> Value {
    json!({ "name": name, "translation": position.to_array(), "extras": { "ra_group": group } })
}

/// A node whose -Z points at `target`.
fn aimed(name: &str, group: &str, position: Vec3, target: Vec3) -> Value {
    let back = (position - target).normalize();
    let right = Vec3::Y.cross(back).normalize();
    let mut node = node(name, group, position);
    node["rotation"] = json!(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).to_array());
    node
}

/// Adds objects to one group.
struct Group<'a> {
    gltf: &'a mut GltfWriter,
    name: &'static str,
}

impl Group<'_> {
    /// Adds an object, and gives its node.
    fn put(&mut self, name: &str, shape: &Shape, material: usize, position: Vec3) -> usize {
        let mut node = node(name, self.name, position);
        node["mesh"] = json!(self.gltf.mesh(name, shape, material));
        self.gltf.root(node)
    }

    /// Adds numbered objects that share a mesh.
    fn put_each(&mut self, name: &str, shape: &Shape, material: usize, positions: impl IntoIterator<Item = Vec3>) {
        let mesh = self.gltf.mesh(name, shape, material);
        for (index, position) in positions.into_iter().enumerate() {
            let mut node = node(&format!("{name} {}", index + 1), self.name, position);
            node["mesh"] = json!(mesh);
            self.gltf.root(node);
        }
    }
}
