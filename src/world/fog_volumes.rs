//! A renderer's fog volumes, and their copy on the GPU.

use glam::{Affine3A, Mat4, Vec3};

use super::changes::Changes;
use crate::error::{Result, ensure};
use crate::gpu::Buffer;
use crate::gpu::shaders::{FrameConstants, GpuFogVolume};
use crate::graph::Graph;
use crate::id::{FogVolumeId, Table};
use crate::limits::MAX_FOG_VOLUMES;
use crate::scene::fog_volume::FogVolume;

#[derive(Default)]
pub(crate) struct FogVolumes {
    table: Table<FogVolumeId, FogVolume>,
    /// Since the last frame.
    is_changed: bool,
    records: Vec<GpuFogVolume>,
    buffer: Option<Buffer>,
}

/// None for one that is clear, or has no room.
fn encode(volume: &FogVolume, origin: Vec3) -> Option<GpuFogVolume> {
    let mut from_unit =
        Affine3A::from_mat4(Mat4::from_cols_array(&volume.transform)) * Affine3A::from_scale(Vec3::splat(0.5));
    from_unit.translation -= glam::Vec3A::from(origin);
    let to_unit = from_unit.inverse();
    (to_unit.is_finite() && volume.density > 0.0).then(|| GpuFogVolume {
        to_unit: to_unit.to_cols_array(),
        color: volume.color.into(),
        density: volume.density,
        emission: volume.emission.into(),
        softness: volume.softness,
        is_round: volume.is_round.into(),
        layers: volume.layers,
    })
}

impl FogVolumes {
    pub fn add(&mut self, volume: &FogVolume) -> Result<FogVolumeId> {
        let volume = volume.checked()?;
        ensure!(self.table.len() < MAX_FOG_VOLUMES, Limit, "a renderer has at most {MAX_FOG_VOLUMES} fog volumes");
        self.is_changed = true;
        self.table.insert(volume)
    }

    pub fn get(&self, id: FogVolumeId) -> Result<FogVolume> {
        self.table.get(id).copied()
    }

    pub fn update(&mut self, id: FogVolumeId, volume: &FogVolume) -> Result<()> {
        let volume = volume.checked()?;
        self.is_changed |= std::mem::replace(self.table.get_mut(id)?, volume) != volume;
        Ok(())
    }

    pub fn remove(&mut self, id: FogVolumeId) -> Result<()> {
        self.table.remove(id).map(|_| self.is_changed = true)
    }

    /// Whether a view of these layers has any in this frame.
    pub fn show_in(&self, layers: u32) -> bool {
        self.records.iter().any(|record| record.layers & layers != 0)
    }

    pub(super) fn prepare(
        &mut self,
        graph: &mut Graph,
        constants: &mut FrameConstants,
        changes: &mut Changes,
    ) -> Result<()> {
        changes.air |= std::mem::take(&mut self.is_changed);
        self.records.clear();
        self.records.extend(self.table.iter().filter_map(|(_, volume)| encode(volume, constants.origin)));
        // With room for one more, which lavapipe may load though no thread asks for it.
        let bytes = (self.records.len() + 1) * size_of::<GpuFogVolume>();
        let buffer = Buffer::at_least(&mut self.buffer, graph.gpu, "fog volumes", bytes)?;
        (constants.air.volumes, constants.air.volume_count) = (buffer.address(), self.records.len() as u32);
        if self.records.is_empty() {
            return Ok(());
        }
        graph.update(buffer, 0, &self.records)
    }
}
