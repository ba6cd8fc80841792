//! A summary of a model.

use std::collections::HashSet;

use glam::Vec3;

use super::Model;
use crate::import::mesh_data::Topology;
use crate::import::model::storage::Text;
use crate::scene::light::LightKind;

/// What a model's scene holds, at rest.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelFacts {
    /// The program that wrote the file.
    pub generator: Option<String>,
    /// As the file lists them.
    pub extensions_used: Vec<String>,
    /// As the file lists them.
    pub extensions_required: Vec<String>,
    /// Triangles drawn over all instances, degenerate ones included.
    pub triangles: u64,
    /// The instances that placing it adds, points and lines included.
    pub mesh_instances: usize,
    /// The distinct materials of those instances, without the default one.
    pub materials: usize,
    /// Point, spot and directional lights.
    pub lights: usize,
    /// Rectangular lights.
    pub area_lights: usize,
    /// Nodes with a camera.
    pub cameras: usize,
    /// All the clips of the file.
    pub animations: usize,
    /// The distinct skins on the scene's nodes.
    pub skins: usize,
    /// As [`Model::bounds`], but unmorphed, and none for a scene with a skin, whose pose decides them.
    pub bounds: Option<(Vec3, Vec3)>,
}

impl Model {
    /// Counts what the scene holds.
    pub fn facts(&self) -> ModelFacts {
        let owned = |text: &Text| text.as_str().to_owned();
        let area_lights = self.lights().iter().filter(|light| light.light.kind == LightKind::Area).count();
        let mut facts = ModelFacts {
            generator: self.0.generator.as_ref().map(owned),
            extensions_used: self.0.extensions_used.iter().map(owned).collect(),
            extensions_required: self.0.extensions_required.iter().map(owned).collect(),
            lights: self.lights().len() - area_lights,
            area_lights,
            cameras: self.cameras().len(),
            animations: self.clips().len(),
            ..ModelFacts::default()
        };
        let (mut materials, mut skins) = (HashSet::<usize>::new(), HashSet::<usize>::new());
        let mut uses = vec![0; self.meshes().len()];
        for node in self.nodes().iter().filter(|node| node.in_scene()) {
            skins.extend(node.skin());
            if let Some(mesh) = node.mesh() {
                uses[mesh] += node.copies().len();
            }
        }
        for (mesh, uses) in self.meshes().iter().zip(uses).filter(|(_, uses)| *uses > 0) {
            for (_, primitive) in mesh.drawn() {
                facts.mesh_instances += uses;
                materials.extend(primitive.material());
                if primitive.topology() == Topology::Triangles {
                    facts.triangles += (primitive.indices().len() / 3) as u64 * uses as u64;
                }
            }
        }
        let bounds = if skins.is_empty() { self.unmorphed_bounds() } else { None };
        ModelFacts { materials: materials.len(), skins: skins.len(), bounds, ..facts }
    }
}
