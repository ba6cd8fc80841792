//! A renderer's decals. The GPU places them and sorts them into slabs, since it has the instances that they follow.

use glam::{Affine3A, Mat4, UVec2};

use super::changes::Changes;
use crate::assets::pools::Pools;
use crate::error::{Result, ensure};
use crate::gpu::shaders::{
    DECAL_SLABS, DecalConstants, FrameConstants, GpuDecal, PlaceDecalsPush, WORLD_DECALS_PLACE_COMP,
};
use crate::gpu::{Buffer, PipelineList};
use crate::graph::Graph;
use crate::id::{DecalId, Id, MaterialId, Table};
use crate::limits::MAX_DECALS;
use crate::scene::decal::Decal;

#[derive(Default)]
pub(crate) struct Decals {
    /// Each with how many were added before it.
    table: Table<DecalId, (Decal, u64)>,
    added: u64,
    /// The pools' `structure_revision` that the records follow. None once a decal has changed.
    resolved: Option<u64>,
    /// Whether the slabs are those of the records.
    is_placed: bool,
    records: Vec<GpuDecal>,
    follows_instances: bool,
    constants: DecalConstants,
    /// The records, the placed ones, and the slabs.
    buffers: [Option<Buffer>; 3],
}

pub(super) fn pipelines(list: &mut PipelineList) {
    list.compute([WORLD_DECALS_PLACE_COMP]);
}

fn checked(decal: &Decal, pools: &Pools) -> Result<Decal> {
    pools.materials.get(decal.material).map_err(|error| error.within("material"))?;
    decal.checked()
}

fn encode(decal: &Decal, pools: &Pools) -> Option<GpuDecal> {
    Some(GpuDecal {
        transform: Affine3A::from_mat4(Mat4::from_cols_array(&decal.transform)).to_cols_array(),
        strengths: [decal.color_strength, decal.normal_strength, decal.roughness_strength, decal.emission_strength],
        material: pools.materials.find(decal.material)?.buffer.address(),
        instance: decal.instance.words(),
        layers: decal.layers,
        least_cosine: decal.max_angle.cos(),
        opacity: decal.opacity,
        only_instance: if decal.only_instance { decal.instance.slot() + 1 } else { 0 },
    })
}

impl Decals {
    pub fn count(&self) -> usize {
        self.table.len()
    }

    pub fn materials(&self) -> impl Iterator<Item = MaterialId> {
        self.table.iter().map(|(_, (decal, _))| decal.material)
    }

    pub fn add(&mut self, decal: &Decal, pools: &Pools) -> Result<DecalId> {
        let decal = checked(decal, pools)?;
        ensure!(self.count() < MAX_DECALS, Limit, "a renderer has at most {MAX_DECALS} decals");
        (self.resolved, self.added) = (None, self.added + 1);
        self.table.insert((decal, self.added))
    }

    pub fn get(&self, id: DecalId) -> Result<Decal> {
        Ok(self.table.get(id)?.0)
    }

    pub fn update(&mut self, id: DecalId, decal: &Decal, pools: &Pools) -> Result<()> {
        let (old, decal) = (&mut self.table.get_mut(id)?.0, checked(decal, pools)?);
        if std::mem::replace(old, decal) != decal {
            self.resolved = None;
        }
        Ok(())
    }

    pub fn remove(&mut self, id: DecalId) -> Result<()> {
        self.table.remove(id).map(|_| self.resolved = None)
    }

    /// After the instances, which the constants must point at.
    pub(super) fn prepare(
        &mut self,
        graph: &mut Graph,
        pools: &Pools,
        constants: &mut FrameConstants,
        changes: &mut Changes,
    ) -> Result<()> {
        if self.resolved != Some(pools.structure_revision) && self.count() + self.records.len() > 0 {
            let before = std::mem::take(&mut self.records);
            self.resolve(pools);
            changes.materials |= before != self.records;
            (self.resolved, self.is_placed) = (Some(pools.structure_revision), false);
        }
        if self.records.is_empty() {
            return Ok(());
        }
        let (count, words) = (self.records.len(), self.records.len().div_ceil(32));
        let (bytes, [sources, placed, slabs]) = (size_of_val(&self.records[..]), &mut self.buffers);
        let sources = Buffer::at_least(sources, graph.gpu, "decals", bytes)?;
        let placed = Buffer::at_least(placed, graph.gpu, "decals", bytes)?;
        let slab_bytes = 12 * DECAL_SLABS as usize * (words + words.div_ceil(32));
        let slabs = Buffer::at_least(slabs, graph.gpu, "decals", slab_bytes)?;
        constants.decals =
            DecalConstants { placed: placed.address(), slabs: slabs.address(), count: count as u32, ..self.constants };
        if !self.is_placed {
            graph.update(sources, 0, &self.records)?;
        } else if !(changes.origin || (self.follows_instances && changes.moved)) {
            return Ok(());
        }
        self.is_placed = false;
        graph.set_constants(constants)?;
        // One that is not placed is in no slab, but software Vulkan may load from it.
        graph.copy(sources, 0, placed, 0, bytes);
        graph.fill(slabs, 0);
        graph.follow_pointers();
        graph.dispatch_items(
            WORLD_DECALS_PLACE_COMP,
            &PlaceDecalsPush { sources: sources.address() },
            3 * count as u32,
        )?;
        graph.follow_pointers();
        self.is_placed = true;
        Ok(())
    }

    fn resolve(&mut self, pools: &Pools) {
        let mut in_order: Vec<_> = self.table.iter().map(|(_, entry)| entry).collect();
        in_order.sort_unstable_by_key(|(decal, added)| (decal.order, *added));
        self.records.extend(in_order.into_iter().filter_map(|(decal, _)| encode(decal, pools)));
        self.follows_instances = self.records.iter().any(|record| record.instance != UVec2::ZERO);
        // A slab is half as wide as a usual decal.
        let width = |it: &GpuDecal| Affine3A::from_cols_array(&it.transform).matrix3.x_axis.length();
        let mut widths: Vec<_> = self.records.iter().map(width).collect();
        widths.sort_unstable_by(f32::total_cmp);
        self.constants.slabs_per_metre =
            widths.get(widths.len() / 2).map_or(1.0, |width| (2.0 / width).clamp(1e-6, 1e4));
    }
}
