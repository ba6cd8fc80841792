//! The distinct pairs of mesh and material that a renderer's instances use.
//!
//! Instances point at a part, and parts at the pools. So when a mesh is destroyed or a material changes
//! its kind, the work is in proportion to the parts, however many instances there are.

use std::collections::HashMap;
use std::sync::Arc;

use super::changes::Changes;
use super::poses::DeformedMesh;
use crate::assets::mesh::Mesh;
use crate::assets::pools::Pools;
use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Address, Buffer, Gpu};
use crate::graph::Graph;
use crate::id::{MaterialId, MeshId};
use crate::import::mesh_data::Topology;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PartKey {
    pub mesh: MeshId,
    pub material: MaterialId,
    /// The slot of a deformed instance, which has a part to itself.
    pub deformed_slot: Option<u32>,
}

/// How a mesh with a material changes shape by itself.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Unrest {
    /// Each of its instances needs vertices of its own.
    pub is_displaced: bool,
    /// No shadow map may keep it.
    pub is_restless: bool,
}

impl Unrest {
    pub fn of(mesh: MeshId, material: MaterialId, pools: &Pools) -> Self {
        if pools.shaders.program.is_none() && !pools.has_dynamic_meshes {
            return Self::default();
        }
        let flags = pools.material_or_default(material).flags;
        let is_displaced = flags & PART_DISPLACED != 0;
        let cuts_by_time = flags & PART_ANIMATED != 0 && flags & (PART_MASKED | PART_BLENDED) != 0;
        Self {
            is_displaced,
            is_restless: is_displaced || cuts_by_time || pools.meshes.find(mesh).is_some_and(|it| it.updates.is_some()),
        }
    }
}

pub(super) struct Part {
    pub key: PartKey,
    /// As its instances were sent.
    pub unrest: Unrest,
    /// None once it has been destroyed.
    pub mesh: Option<Arc<Mesh>>,
    pub deformed: Option<DeformedMesh>,
    /// How many instances use it, hidden ones included.
    users: u32,
    /// How many of them are static and cast shadows.
    pub static_casters: u32,
    shape_revision: u64,
}

/// What the parts add up to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Summary {
    /// Of all opaque instances, at every level of detail together.
    pub opaque_clusters: u64,
    pub translucent_clusters: u64,
    /// How many parts have each of the `PART_` flags.
    flag_counts: [u32; 32],
}

#[derive(Default)]
pub(super) struct Parts {
    /// By index, with gaps.
    pub parts: Vec<Option<Part>>,
    /// What shaders see, by the same index.
    pub records: Vec<GpuPart>,
    pub summary: Summary,
    /// The clusters that each has added to the summary.
    counted: Vec<u64>,
    index_of: HashMap<PartKey, u32>,
    free: Vec<u32>,
    /// Those whose users have changed, each once, and by index whether it is listed.
    stale: (Vec<u32>, Vec<bool>),
    /// The pools' structure revision that the records follow.
    resolved: u64,
    /// The records that the buffer lacks.
    unsent: Option<(usize, usize)>,
    buffer: Option<Buffer>,
}

impl Summary {
    /// The `PART_` flags that any part has.
    pub fn flags(&self) -> u32 {
        self.flag_counts.iter().enumerate().map(|(bit, count)| u32::from(*count > 0) << bit).sum()
    }

    fn count(&mut self, flags: u32, clusters: u64, sign: i32) {
        let is_opaque = flags & (PART_BLENDED | PART_TRANSMISSIVE) == 0;
        let sum = if is_opaque { &mut self.opaque_clusters } else { &mut self.translucent_clusters };
        *sum = sum.wrapping_add_signed(clusters as i64 * i64::from(sign));
        for bit in (0..u32::BITS - flags.leading_zeros()).filter(|bit| flags >> bit & 1 != 0) {
            self.flag_counts[bit as usize] = self.flag_counts[bit as usize].wrapping_add_signed(sign);
        }
    }
}

impl Parts {
    pub fn get(&self, index: u32) -> &Part {
        self.parts[index as usize].as_ref().expect("an instance's part is alive")
    }

    pub fn get_mut(&mut self, index: u32) -> &mut Part {
        self.parts[index as usize].as_mut().expect("an instance's part is alive")
    }

    /// The index of the part for one more instance.
    pub fn acquire(&mut self, key: PartKey, unrest: Unrest) -> u32 {
        let index = *self.index_of.entry(key).or_insert_with(|| {
            let index = self.free.pop().unwrap_or(self.parts.len() as u32);
            self.parts.resize_with(self.parts.len().max(index as usize + 1), || None);
            self.stale.1.resize(self.parts.len(), false);
            self.parts[index as usize] =
                Some(Part { key, unrest, mesh: None, deformed: None, users: 0, static_casters: 0, shape_revision: 0 });
            index
        });
        self.get_mut(index).users += 1;
        self.mark_stale(index);
        index
    }

    pub fn release(&mut self, index: u32) {
        self.mark_stale(index);
        let part = self.get_mut(index);
        part.users -= 1;
        if part.users == 0 {
            let key = part.key;
            self.index_of.remove(&key);
            self.parts[index as usize] = None;
            self.free.push(index);
        }
    }

    fn mark_stale(&mut self, index: u32) {
        if !std::mem::replace(&mut self.stale.1[index as usize], true) {
            self.stale.0.push(index);
        }
    }

    /// Brings each part's unrest up to date, and returns by index whether it has changed. Empty if none has.
    pub fn find_unrest(&mut self, pools: &Pools) -> Vec<bool> {
        let mut changed = Vec::new();
        let count = if self.resolved == pools.structure_revision { 0 } else { self.parts.len() };
        for (index, part) in
            self.parts[..count].iter_mut().enumerate().filter_map(|(index, part)| Some((index, part.as_mut()?)))
        {
            let unrest = Unrest::of(part.key.mesh, part.key.material, pools);
            if std::mem::replace(&mut part.unrest, unrest) != unrest {
                changed.resize(count, false);
                changed[index] = true;
            }
        }
        changed
    }

    /// Whether any has a shader or a layer that the pools' program lacks.
    pub fn need_newer_program(&self, pools: &Pools) -> bool {
        let lacks = |part: &Part| {
            let (pooled, shaders) = (pools.material_or_default(part.key.material), &pools.shaders);
            shaders.table.find(pooled.material.shader).is_some_and(|it| it.shown.is_none())
                || (pooled.flags & PART_RICH != 0 && !shaders.has(FEATURE_LAYERS))
        };
        self.parts.iter().flatten().any(lacks)
    }

    /// Looks up in the pools the parts that may have changed, and brings the GPU's table up to date.
    pub fn prepare(&mut self, graph: &mut Graph, pools: &Pools, changes: &mut Changes) -> Result<Address> {
        if std::mem::replace(&mut self.resolved, pools.structure_revision) != pools.structure_revision {
            (0..self.parts.len() as u32).for_each(|index| self.mark_stale(index));
            changes.meshes = true;
        }
        self.records.resize(self.parts.len(), GpuPart::default());
        self.counted.resize(self.parts.len(), 0);
        while let Some(index) = self.stale.0.last().map(|index| *index as usize) {
            self.resolve(graph.gpu, pools, index, changes)?;
            self.stale.0.pop();
            self.stale.1[index] = false;
        }
        if self.buffer.as_ref().is_none_or(|buffer| buffer.size() < size_of_val(&self.records[..])) {
            self.unsent = Some((0, self.records.len()));
        }
        let buffer = Buffer::at_least(&mut self.buffer, graph.gpu, "parts", size_of_val(&self.records[..]))?;
        if let Some((start, end)) = self.unsent {
            graph.update(buffer, start * size_of::<GpuPart>(), &self.records[start..end])?;
            self.unsent = None;
        }
        Ok(buffer.address())
    }

    fn resolve(&mut self, gpu: &Gpu, pools: &Pools, index: usize, changes: &mut Changes) -> Result<()> {
        let (old, mut new, mut clusters) = (self.records[index], GpuPart::default(), 0);
        if let Some(part) = &mut self.parts[index] {
            let (was_drawn, shape_revision) =
                (part.mesh.is_some(), pools.material_or_default(part.key.material).shape_revision);
            new = part.resolve(gpu, pools)?;
            let is_reshaped = std::mem::replace(&mut part.shape_revision, shape_revision) != shape_revision;
            if was_drawn && part.static_casters > 0 && (new != old || is_reshaped) {
                changes.static_casters = Changes::EVERYWHERE;
            }
            clusters = u64::from(part.users) * u64::from(part.mesh.as_ref().map_or(0, |mesh| mesh.cluster_count));
        }
        self.summary.count(old.flags, std::mem::replace(&mut self.counted[index], clusters), -1);
        self.summary.count(new.flags, clusters, 1);
        if new != old {
            let (start, end) = self.unsent.unwrap_or((index, index));
            (self.records[index], self.unsent) = (new, Some((start.min(index), end.max(index + 1))));
            changes.parts = true;
        }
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
        let mut flags = material.flags;
        if mesh.topology != Topology::Triangles {
            let unlit = if mesh.record.normals == Address::default() { PART_UNLIT } else { 0 };
            let of_triangles =
                PART_DOUBLE_SIDED | PART_MASKED | PART_BLENDED | PART_TRANSMISSIVE | PART_FILTER | PART_DISPERSIVE;
            flags = flags & !of_triangles | unlit | PART_LINES_OR_POINTS;
        }
        if mesh.record.run_count > FEW_RUNS {
            flags |= PART_MANY_RUNS;
        }
        if mesh.updates.is_some() {
            flags |= PART_UPDATED | PART_DEFORMED;
        }
        if self.key.deformed_slot.is_some()
            && (mesh.rig.is_some() || self.unrest.is_displaced)
            && self.deformed.is_none()
        {
            self.deformed = Some(DeformedMesh::new(gpu, mesh)?);
        }
        let closed = if mesh.is_closed { PART_CLOSED } else { 0 };
        let (buffer, shape) = self.deformed.as_ref().map_or((&mesh.buffer, closed), |it| (&it.buffer, PART_DEFORMED));
        Ok(GpuPart { mesh: buffer.address(), material: material.buffer.address(), flags: flags | shape, padding: 0 })
    }
}
