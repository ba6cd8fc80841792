//! What rays need of each of the scene's parts: its acceleration structure, and its weight as a light.

use glam::Vec3;

use super::geometry::{Geometry, ShapeKey};
use super::source::{Source, Work};
use crate::assets::clusters::RayLevel;
use crate::error::Result;
use crate::gpu::shaders::{
    PART_BLENDED, PART_DOUBLE_SIDED, PART_FILTER, PART_MASKED, PART_TRANSMISSIVE, PART_UNLIT, TracedLevel, TracedPart,
};
use crate::gpu::{Address, Buffer, Builder};
use crate::graph::Graph;
use crate::world::changes::Changes;

const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// What a frame changed, for what is built on the parts.
#[derive(Clone, Copy, Default)]
pub(super) struct PartChanges {
    /// A part has another structure, or none.
    pub replaced: bool,
    /// A deformed one has another pose, or instances may need other levels.
    pub reshaped: bool,
    pub emission: bool,
}

#[derive(Default)]
pub(super) struct TracedParts {
    /// Whether any material can be seen through.
    pub has_see_through: bool,
    pub longest_edge: f32,
    pub has_emitters: bool,
    /// Whether any has coarser levels for rays.
    pub has_levels: bool,
    has_unlit: bool,
    geometry: Geometry,
    keys: Vec<Option<ShapeKey>>,
    records: Vec<TracedPart>,
    buffer: Option<Buffer>,
}

/// None for a part that is not traced.
fn key_of(source: &Source, index: usize) -> Option<ShapeKey> {
    let (part, flags) = (source.instances.parts.parts[index].as_ref()?, source.instances.parts.records[index].flags);
    let mesh = part.mesh.as_ref().filter(|mesh| mesh.is_traced && flags & PART_FILTER == 0)?;
    let opaque = flags & (PART_MASKED | PART_BLENDED | PART_TRANSMISSIVE) == 0;
    Some(ShapeKey {
        mesh: part.key.mesh,
        level: 0,
        opaque,
        deformed_part: (part.deformed.is_some() || mesh.updates.is_some()).then_some(index as u32),
    })
}

impl TracedParts {
    /// Builds, refits and compacts what needs it.
    pub fn prepare(
        &mut self,
        graph: &mut Graph,
        mut builder: Option<&mut Builder>,
        source: &Source,
        changes: &Changes,
        work: &mut Work,
    ) -> Result<PartChanges> {
        let mut of_parts = PartChanges::default();
        if self.geometry.compact(graph)?
            || changes.parts
            || changes.meshes
            || changes.materials
            || self.keys.len() != source.instances.parts.records.len()
        {
            of_parts = self.resolve(graph, builder.as_deref_mut(), source, work)?;
        }
        of_parts.reshaped = self.geometry.refit(graph, builder.as_deref_mut(), source, work)?;
        self.geometry.finish(graph, builder)?;
        Ok(of_parts)
    }

    pub fn address(&self) -> Address {
        self.buffer.as_ref().expect("the first frame resolves them").address()
    }

    /// Whether any surface is emissive or unlit.
    pub fn has_glow(&self) -> bool {
        self.has_emitters || self.has_unlit
    }

    pub fn any_structure(&self) -> Option<Address> {
        self.records.iter().map(|record| record.structure).find(|structure| *structure != Address::default())
    }

    fn resolve(
        &mut self,
        graph: &mut Graph,
        mut builder: Option<&mut Builder>,
        source: &Source,
        work: &mut Work,
    ) -> Result<PartChanges> {
        let (parts, builds) = (&source.instances.parts, work.mesh_builds);
        self.keys.clear();
        self.keys.extend((0..parts.records.len()).map(|index| key_of(source, index)));
        self.geometry.forget(source.pools, |key, part| self.keys.get(part as usize) == Some(&Some(key)));
        self.has_see_through = self.keys.iter().flatten().any(|key| !key.opaque);
        self.has_unlit = parts.records.iter().any(|record| record.flags & PART_UNLIT != 0);

        let (mut changes, mut is_stale) =
            (PartChanges::default(), self.buffer.is_none() || self.records.len() != self.keys.len());
        self.records.resize(self.keys.len(), TracedPart::default());
        for (index, (key, record)) in self.keys.iter().zip(&mut self.records).enumerate() {
            let mut new = TracedPart::default();
            if let Some(key) = *key {
                let part = parts.get(index as u32);
                let mesh = part.mesh.as_ref().expect("it has a key");
                new.structure = self.geometry.structure(graph, builder.as_deref_mut(), key, part, mesh, work)?;
                new.leaves = mesh.shapes[0].tree.triangles;
                new.double_sided = (parts.records[index].flags & PART_DOUBLE_SIDED != 0).into();
                new.longest_edge = mesh.longest_edge;
                let material = &source.pools.material_or_default(part.key.material).material;
                // An unlit surface's light is found by scattered rays alone.
                new.emission = if material.unlit { 0.0 } else { Vec3::from(material.emissive).dot(LUMINANCE) };
                if new.emission > 0.0 {
                    new.areas = self.geometry.areas(graph, key, mesh)?;
                } else if key.opaque && key.deformed_part.is_none() {
                    for ((level, shape), record) in mesh.shapes.iter().enumerate().skip(1).zip(&mut new.levels) {
                        let key = ShapeKey { level, ..key };
                        let structure =
                            self.geometry.structure(graph, builder.as_deref_mut(), key, part, mesh, work)?;
                        let RayLevel { error, first_triangle, .. } = shape.level;
                        *record = TracedLevel { structure, leaves: shape.tree.triangles, error, first_triangle };
                    }
                }
            }
            let old = std::mem::replace(record, new);
            changes.replaced |=
                (old.structure, old.double_sided, old.levels) != (new.structure, new.double_sided, new.levels);
            changes.emission |= (old.emission, old.areas.groups) != (new.emission, new.areas.groups);
            is_stale |= old != new;
        }
        // A new structure may lie where an old one did.
        changes.replaced |= work.mesh_builds != builds;
        self.longest_edge = self.records.iter().map(|record| record.longest_edge).fold(0.0, f32::max);
        self.has_levels = self.records.iter().any(|record| record.levels[0].structure != Address::default());
        self.has_emitters = self.records.iter().any(|record| record.areas.groups != Address::default());
        if is_stale {
            let buffer = Buffer::at_least(&mut self.buffer, graph.gpu, "traced parts", size_of_val(&self.records[..]))?;
            graph.update(buffer, 0, &self.records)?;
        }
        Ok(changes)
    }
}
