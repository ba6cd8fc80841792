//! The plain shapes that can be added to a level.

use anyhow::Result;
use fra::glam::Vec3;
use fra::{LoadOptions, Model};
use serde_json::json;

use super::{Opening, Source};
use crate::gltf_writer::GltfWriter;
use crate::shapes;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Primitive {
    /// 1 m across.
    Cube,
    /// 1 m across.
    Sphere,
    /// 4 m across.
    Plane,
}

impl Primitive {
    pub const ALL: [Self; 3] = [Self::Cube, Self::Sphere, Self::Plane];

    pub fn name(self) -> &'static str {
        ["cube", "sphere", "plane"][self as usize]
    }

    /// A file of one node, centred on its origin, with a grey material of its own.
    pub fn source(self) -> Result<Source> {
        let shape = match self {
            Self::Cube => shapes::cube(Vec3::ONE),
            Self::Sphere => shapes::sphere(0.5, 32),
            Self::Plane => shapes::plane(4.0, 4.0),
        };
        let (mut gltf, name) = (GltfWriter::new(), self.name());
        let grey = json!({ "baseColorFactor": [0.7, 0.7, 0.7, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.5 });
        let material = json!({ "name": name, "pbrMetallicRoughness": grey, "doubleSided": self == Self::Plane });
        let material = gltf.add("materials", material);
        let mesh = gltf.mesh(name, &shape, material);
        gltf.root(json!({ "name": name, "mesh": mesh }));
        Source::new(Model::from_memory(name, &gltf.into_glb(), &LoadOptions::default())?, None, Opening::of(None))
    }
}
