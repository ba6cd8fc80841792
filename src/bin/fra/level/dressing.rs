//! The stage's materials: its own for those that have been edited, since a model's are never touched.

use std::collections::BTreeSet;

use anyhow::Result;
use fra::{Material, MaterialId};

use super::stage::Edited;
use super::{Level, MaterialIndex, NodeId, Stage};

impl Stage {
    fn original_material(&self, level: &Level, id: MaterialIndex) -> Option<MaterialId> {
        let material = &level.materials[id];
        material.index.map(|index| self.parts[material.part].placement.assets().materials()[index])
    }

    /// What the engine draws one of the level's with, as of the last sync. None for the default material.
    pub fn material(&self, level: &Level, id: MaterialIndex) -> Option<MaterialId> {
        self.materials.get(&id).map(|edited| edited.id).or_else(|| self.original_material(level, id))
    }

    pub(super) fn sync_materials(&mut self, level: &Level, changed: &BTreeSet<MaterialIndex>) -> Result<()> {
        let mut replaced = BTreeSet::new();
        for id in changed {
            let had_own = self.materials.contains_key(id);
            // The users of a new copy are among the changed nodes.
            if self.sync_material(level, *id)? && (had_own || !level.materials[*id].is_copy) {
                replaced.insert(*id);
            }
        }
        let nodes = 0..if replaced.is_empty() { 0 } else { level.nodes.len() };
        let mut users =
            nodes.filter(|id| level.nodes[*id].materials.iter().any(|material| replaced.contains(material)));
        users.try_for_each(|id| self.assign_materials(level, id))
    }

    /// Gives whether it has a new id.
    fn sync_material(&mut self, level: &Level, id: MaterialIndex) -> Result<bool> {
        let (engine, original) = (self.engine.clone(), self.original_material(level, id));
        let (surface, default) =
            (&level.materials[id].surface, Material { metallic: 1.0, roughness: 1.0, ..Default::default() });
        let mut material =
            surface.applied_to(&level.materials[id].loaded, &original.map_or(Ok(default), |it| engine.material(it))?);
        for (slot, part) in &surface.slots {
            let given = part.map(|part| self.parts[part].placement.assets().materials()[0]);
            slot.copy(&given.map_or(Ok(default), |it| engine.material(it))?, &mut material);
        }
        let (shader, parameters) = (material.shader, surface.parameters.keys().cloned().collect());
        let suits = |it: &&Edited| {
            it.shader == shader
                && (it.original == original || shader == default.shader)
                && it.parameters.is_subset(&parameters)
        };
        let kept = self.materials.get(&id).filter(suits).map(|it| it.id);
        // A copy has what the original gives its shader.
        let own = kept.map_or_else(
            || original.map_or_else(|| engine.create_material(&default), |it| engine.copy_material(it)),
            Ok,
        )?;
        if let Some(old) =
            self.materials.insert(id, Edited { id: own, original, shader, parameters }).filter(|old| old.id != own)
        {
            engine.destroy_material(old.id)?;
        }
        engine.update_material(own, &material)?;
        // Its shader may have been saved without one of them since.
        surface.parameters.iter().for_each(|(name, values)| drop(engine.set_material_parameter(own, name, values)));
        Ok(kept.is_none())
    }

    pub(super) fn assign_materials(&self, level: &Level, id: NodeId) -> Result<()> {
        let Some((origin, mesh)) = level.links[id].origin.zip(level.links[id].mesh) else { return Ok(()) };
        let primitives =
            self.parts[origin.part].placement.assets().primitives(mesh).iter().zip(&level.nodes[id].materials);
        let drawn = primitives.filter(|(ids, _)| !ids.mesh.is_none()).cycle();
        for (instance, (ids, material)) in self.instances(level, id).iter().zip(drawn) {
            self.scene.set_material(*instance, self.materials.get(material).map_or(ids.material, |it| it.id))?;
        }
        Ok(())
    }
}
