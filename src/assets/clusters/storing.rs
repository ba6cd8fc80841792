//! A clustered mesh as an entry of a store.

use super::clustered::{Clustered, RayLevel, gets_hierarchy};
use super::triangles::{CHUNK_TRIANGLES, Triangles};
use crate::assets::store::{Key, Reader, Writer};
use crate::gpu::shaders::{CLUSTER_TRIANGLES, Cluster, RAY_LEVEL_ALIGNMENT, RAY_LEVELS, Run};
use crate::import::mesh_data::{MeshData, Topology};
use crate::import::workers::Crew;

/// A smaller mesh is clustered in about the time that reading a file takes.
const FEWEST_STORED: usize = 1024;

/// Of all that the clusters of a model's mesh follow from. None for one that is not worth storing.
pub(crate) fn key_of(mesh: &MeshData) -> Option<Key> {
    use bytemuck::cast_slice as bytes;
    let kind: &[u8] = if gets_hierarchy(mesh) { b"hierarchy" } else { b"clusters" };
    let streams = [
        kind,
        bytes(mesh.indices),
        bytes(mesh.positions),
        bytes(mesh.normals),
        bytes(mesh.tangents),
        bytes(mesh.colors),
    ];
    let is_worth_it =
        mesh.topology == Topology::Triangles && mesh.lods.is_empty() && mesh.indices.len() >= 3 * FEWEST_STORED;
    is_worth_it.then(|| Key::of(streams.into_iter().chain(mesh.uv_sets().map(bytes))))
}

impl Clustered {
    pub fn into_entry(self, mesh: &MeshData, crew: &Crew) -> Vec<u8> {
        let Triangles::Packed { count, chunks } = self.triangles.packed(mesh.positions.len(), crew) else {
            unreachable!()
        };
        let mut entry = Writer::default();
        entry.list(&[count as u32, self.is_closed.into()]).list(&self.ray_levels).list(&self.runs).list(&self.clusters);
        chunks.iter().for_each(|chunk| _ = entry.list(chunk));
        entry.finish()
    }

    /// None unless every index in it is in range, for the device checks none.
    pub fn from_entry(entry: &[u8], mesh: &MeshData, crew: &Crew) -> Option<Self> {
        let mut entry = Reader::new(entry);
        let [count, is_closed] = entry.list::<u32>()?.try_into().ok()?;
        let (ray_levels, runs, clusters) = (entry.list::<RayLevel>()?, entry.list::<Run>()?, entry.list::<Cluster>()?);
        let chunks = (0..count).step_by(CHUNK_TRIANGLES).map(|_| entry.list()).collect::<Option<_>>()?;
        let triangles = Triangles::Packed { count: count as usize, chunks };

        let holds = |first: u32, len: u32| len > 0 && first.checked_add(len).is_some_and(|end| end <= count);
        let is_level = |it: &RayLevel| {
            holds(it.first_triangle, it.triangle_count) && it.first_triangle.is_multiple_of(RAY_LEVEL_ALIGNMENT)
        };
        let is_full = |it: &RayLevel| (it.first_triangle, it.triangle_count as usize) == (0, mesh.indices.len() / 3);
        let run_after = |end: u32, run: &Run| {
            (run.first_cluster == end && run.cluster_count > 0).then(|| end.checked_add(run.cluster_count))?
        };
        let has_vertices = |start| {
            let highest = triangles.try_chunk(start).and_then(|chunk| chunk.as_flattened().iter().copied().max());
            highest.is_some_and(|highest| (highest as usize) < mesh.positions.len())
        };
        let is_sound = ray_levels.first().is_some_and(is_full)
            && ray_levels.len() <= 1 + RAY_LEVELS as usize
            && ray_levels.iter().all(is_level)
            && !runs.is_empty()
            && runs.iter().try_fold(0, run_after).is_some_and(|end| end as usize == clusters.len())
            && clusters
                .iter()
                .all(|it| holds(it.first_triangle, it.triangle_count) && it.triangle_count <= CLUSTER_TRIANGLES)
            && crew.map(triangles.chunk_starts(), has_vertices).into_iter().all(|it| it);
        is_sound.then_some(Self { triangles, clusters, runs, ray_levels, is_closed: is_closed != 0 })
    }
}
