//! The distinct pairs of mesh and material that a renderer's instances use.
//!
//! Instances point at a part, and parts at the pools. So when a mesh is destroyed or a material changes
//! its kind, the work is in proportion to the parts, however many instances there are.

use std::collections::HashMap;
use std::sync::Arc;

use super::deform::DeformedMesh;
use crate::assets::mesh::Mesh;
use crate::assets::pools::{Pools, part_flags};
use crate::error::Result;
use crate::gpu::shaders::{
    GpuPart, PART_BLENDED, PART_CLOSED, PART_DEFORMED, PART_LINES_OR_POINTS, PART_TRANSMISSIVE, PART_UNLIT,
};
use crate::gpu::{Address, Buffer, Commands, Gpu};
use crate::id::{MaterialId, MeshId};
use crate::import::mesh_data::Topology;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PartKey {
    pub mesh: MeshId,
    pub material: MaterialId,
    /// The slot of a deformed instance, which has a part to itself.
    pub deformed_slot: Option<u32>,
}

pub(super) struct Part {
    pub key: PartKey,
    /// None once it has been destroyed.
    pub mesh: Option<Arc<Mesh>>,
    pub deformed: Option<DeformedMesh>,
    /// How many instances use it, hidden ones included.
    pub users: u32,
    /// How many of them are static and cast shadows.
    pub static_casters: u32,
    shape_revision: u64,
}

/// What the parts add up to.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    /// Of all opaque instances at full detail.
    pub opaque_clusters: u64,
    pub translucent_clusters: u64,
    /// The `PART_` flags that any part has.
    pub flags: u32,
}

#[derive(Default)]
pub(super) struct Parts {
    /// By index, with gaps.
    pub parts: Vec<Option<Part>>,
    /// What shaders see, by the same index.
    pub records: Vec<GpuPart>,
    pub summary: Summary,
    /// Counts the changes to `records`.
    pub revision: u64,
    /// Counts the changes to what static casters that were already in the scene block.
    pub static_shape_revision: u64,
    index_of: HashMap<PartKey, u32>,
    free: Vec<u32>,
    /// The pools' structure revision that the records follow, unless instances have come or gone since.
    resolved: Option<u64>,
    uploaded_revision: u64,
    buffer: Option<Buffer>,
}

impl Parts {
    pub fn get(&self, index: u32) -> &Part {
        self.parts[index as usize].as_ref().expect("an instance's part is alive")
    }

    pub fn get_mut(&mut self, index: u32) -> &mut Part {
        self.parts[index as usize].as_mut().expect("an instance's part is alive")
    }

    /// The index of the part for one more instance.
    pub fn acquire(&mut self, key: PartKey) -> u32 {
        self.resolved = None;
        let index = *self.index_of.entry(key).or_insert_with(|| {
            let index = self.free.pop().unwrap_or(self.parts.len() as u32);
            self.parts.resize_with(self.parts.len().max(index as usize + 1), || None);
            self.parts[index as usize] =
                Some(Part { key, mesh: None, deformed: None, users: 0, static_casters: 0, shape_revision: 0 });
            index
        });
        self.get_mut(index).users += 1;
        index
    }

    pub fn release(&mut self, index: u32) {
        self.resolved = None;
        let part = self.get_mut(index);
        part.users -= 1;
        if part.users == 0 {
            let key = part.key;
            self.index_of.remove(&key);
            self.parts[index as usize] = None;
            self.free.push(index);
        }
    }

    /// Looks the parts up in the pools if anything has changed, and brings the GPU's table up to date.
    pub fn prepare(&mut self, gpu: &Gpu, commands: &mut Commands, pools: &Pools) -> Result<Address> {
        if self.resolved != Some(pools.structure_revision) {
            self.resolve(gpu, pools)?;
        }
        let buffer = Buffer::at_least(&mut self.buffer, gpu, "parts", size_of_val(&self.records[..]))?;
        if self.uploaded_revision != self.revision {
            commands.update(buffer, 0, &self.records)?;
            self.uploaded_revision = self.revision;
        }
        Ok(buffer.address())
    }

    fn resolve(&mut self, gpu: &Gpu, pools: &Pools) -> Result<()> {
        self.revision += u64::from(self.records.len() != self.parts.len());
        self.records.resize(self.parts.len(), GpuPart::default());
        self.summary = Summary::default();
        for (part, record) in self.parts.iter_mut().zip(&mut self.records) {
            let was_drawn = part.as_ref().is_some_and(|part| part.mesh.is_some());
            let (new, shape_revision) = match part {
                Some(part) => (part.resolve(gpu, pools)?, pools.material_or_default(part.key.material).shape_revision),
                None => (GpuPart::default(), 0),
            };
            let changed = std::mem::replace(record, new) != new;
            self.revision += u64::from(changed);
            let Some(part) = part else { continue };
            let reshaped = std::mem::replace(&mut part.shape_revision, shape_revision) != shape_revision;
            self.static_shape_revision += u64::from(was_drawn && part.static_casters > 0 && (changed || reshaped));

            let clusters = u64::from(part.users) * u64::from(part.mesh.as_ref().map_or(0, |mesh| mesh.cluster_count()));
            match new.flags & (PART_BLENDED | PART_TRANSMISSIVE) {
                0 => self.summary.opaque_clusters += clusters,
                _ => self.summary.translucent_clusters += clusters,
            }
            self.summary.flags |= new.flags;
        }
        self.resolved = Some(pools.structure_revision);
        Ok(())
    }
}

impl Part {
    fn resolve(&mut self, gpu: &Gpu, pools: &Pools) -> Result<GpuPart> {
        self.mesh = pools.meshes.find(self.key.mesh).cloned();
        let Some(mesh) = &self.mesh else {
            self.deformed = None;
            return Ok(GpuPart::default());
        };
        let material = pools.material_or_default(self.key.material);
        let mut flags = part_flags(&material.material);
        if mesh.topology != Topology::Triangles {
            let unlit = if mesh.record.normals == Address::default() { PART_UNLIT } else { 0 };
            flags = flags & PART_UNLIT | unlit | PART_LINES_OR_POINTS;
        }
        if self.key.deformed_slot.is_some() && mesh.rig.is_some() && self.deformed.is_none() {
            self.deformed = Some(DeformedMesh::new(gpu, mesh)?);
        }
        let closed = if mesh.is_closed { PART_CLOSED } else { 0 };
        let (buffer, shape) = self.deformed.as_ref().map_or((&mesh.buffer, closed), |it| (&it.buffer, PART_DEFORMED));
        Ok(GpuPart { mesh: buffer.address(), material: material.buffer.address(), flags: flags | shape, padding: 0 })
    }
}
