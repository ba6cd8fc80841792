//! The showcase's nodes, each of which is in a group.

use fra::glam::{Mat3, Quat, Vec3};
use serde_json::{Value, json};

use crate::gltf_writer::GltfWriter;
use crate::shapes::Shape;

pub fn node(name: &str, group: &str, position: Vec3) -> Value {
    json!({ "name": name, "translation": position.to_array(), "extras": { "ra_group": group } })
}

/// A node whose -Z points at `target`.
pub fn aimed(name: &str, group: &str, position: Vec3, target: Vec3) -> Value {
    let back = (position - target).normalize();
    let right = Vec3::Y.cross(back).normalize();
    let mut node = node(name, group, position);
    node["rotation"] = json!(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).to_array());
    node
}

/// Adds objects to one group.
pub struct Group<'a> {
    pub gltf: &'a mut GltfWriter,
    pub name: &'static str,
}

impl Group<'_> {
    /// Adds an object, and gives its node.
    pub fn put(&mut self, name: &str, shape: &Shape, material: usize, position: Vec3) -> usize {
        let mut node = node(name, self.name, position);
        node["mesh"] = json!(self.gltf.mesh(name, shape, material));
        self.gltf.root(node)
    }

    /// Adds numbered objects that share a mesh.
    pub fn put_each(&mut self, name: &str, shape: &Shape, material: usize, positions: impl IntoIterator<Item = Vec3>) {
        let mesh = self.gltf.mesh(name, shape, material);
        for (index, position) in positions.into_iter().enumerate() {
            let mut node = node(&format!("{name} {}", index + 1), self.name, position);
            node["mesh"] = json!(mesh);
            self.gltf.root(node);
        }
    }
}
