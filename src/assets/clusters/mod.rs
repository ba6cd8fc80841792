//! Cuts a mesh into clusters of triangles, at each of its levels of detail.

mod pieces;
mod simplify;

use std::borrow::Cow;

use glam::Vec3;

use self::pieces::{Detached, Pieces, adapter, has_large_fans, is_bunched};
use self::simplify::Simplifier;
use crate::gpu::shaders::{CLUSTER_TRIANGLES, Cluster, Lod};
use crate::import::mesh_data::{MeshData, Topology};
use crate::limits::MAX_MESH_LODS;
use crate::scene::bounds::Bounds;

/// How much the building of clusters favours triangles that face one way over ones that lie close.
const CONE_WEIGHT: f32 = 0.25;
/// A mesh this small costs no more than a coarser one would.
const MIN_LOD_TRIANGLES: usize = 16;
/// meshoptimizer takes lengths to their fourth power, which must not overflow.
const LARGEST_COORDINATE: f32 = 1e8;

/// The positions as meshoptimizer is given them.
struct Scaled<'a> {
    positions: Cow<'a, [[f32; 3]]>,
    /// The length in the mesh that 1 stands for here. It is a power of two, so scaling rounds nothing.
    unit: f32,
}

impl<'a> Scaled<'a> {
    fn new(positions: &'a [[f32; 3]]) -> Self {
        let largest = positions.as_flattened().iter().fold(0.0, |most, value| value.abs().max(most));
        if largest <= LARGEST_COORDINATE {
            return Self { positions: positions.into(), unit: 1.0 };
        }
        let unit = 2f32.powi((largest / LARGEST_COORDINATE).log2().ceil() as i32);
        Self { positions: positions.iter().map(|position| position.map(|it| it / unit)).collect(), unit }
    }
}

/// Every level's triangles in one list, in the order of their clusters. The full level comes first.
#[derive(Default)]
pub(crate) struct Clustered {
    pub triangles: Vec<[u32; 3]>,
    pub clusters: Vec<Cluster>,
    pub lods: Vec<Lod>,
}

impl Clustered {
    /// `mesh` must have been checked.
    pub fn new(mesh: &MeshData) -> Self {
        let in_order: Vec<u32> =
            if mesh.indices.is_empty() { (0..mesh.positions.len() as u32).collect() } else { Vec::new() };
        let indices = if mesh.indices.is_empty() { &in_order } else { mesh.indices };
        let (mut clustered, scaled) = (Self::default(), &Scaled::new(mesh.positions));
        clustered.add_level(mesh, scaled, indices, 0.0);
        let mut error = 0.0;
        for lod in mesh.lods {
            // It may lie a rounding error below the finer level's.
            error = lod.error.max(error);
            clustered.add_level(mesh, scaled, lod.indices, error);
        }
        // What is flat at rest may not stay so, so meshes that deform keep every triangle.
        let rigid = mesh.joints.is_empty() && mesh.morph_targets.is_empty();
        if mesh.generate_lods && mesh.lods.is_empty() && rigid && mesh.topology == Topology::Triangles {
            clustered.add_simplified_levels(mesh, scaled, indices);
        }
        clustered
    }

    fn add_level(&mut self, mesh: &MeshData, scaled: &Scaled, indices: &[u32], error: f32) {
        let (first_cluster, most) = (self.clusters.len() as u32, CLUSTER_TRIANGLES as usize);
        self.triangles.reserve(indices.len() / mesh.topology.corners());
        if mesh.topology == Topology::Triangles {
            self.add_triangles(mesh, &scaled.positions, indices);
        } else {
            let corners = mesh.topology.corners();
            for chunk in indices.chunks(most * corners) {
                let padded = chunk.chunks(corners).map(|ends| [ends[0], ends[corners - 1], ends[corners - 1]]);
                self.add_cluster(mesh, padded, Vec3::ZERO, 1.0);
            }
        }
        self.lods.push(Lod { first_cluster, cluster_count: self.clusters.len() as u32 - first_cluster, error });
    }

    fn add_triangles(&mut self, mesh: &MeshData, positions: &[[f32; 3]], indices: &[u32]) {
        // Clusters along the cuts between pieces are less compact, so only meshes that need it are cut.
        if !has_large_fans(indices.iter().copied(), positions.len()) && !is_bunched(indices, positions) {
            return self.add_meshlets(mesh, positions, indices, |vertex| vertex);
        }
        for Detached { indices, vertices } in Pieces::new(indices, positions).iter().map(Detached::new) {
            let positions: Vec<_> = vertices.iter().map(|at| positions[*at as usize]).collect();
            self.add_meshlets(mesh, &positions, &indices, |vertex| vertices[vertex as usize]);
        }
    }

    /// `in_mesh` gives the mesh's index for one of `positions`.
    fn add_meshlets(&mut self, mesh: &MeshData, positions: &[[f32; 3]], indices: &[u32], in_mesh: impl Fn(u32) -> u32) {
        let (vertices, most) = (adapter(positions), CLUSTER_TRIANGLES as usize);
        for meshlet in meshopt::build_meshlets(indices, &vertices, 3 * most, most, CONE_WEIGHT).iter() {
            let cone = meshopt::compute_meshlet_bounds(meshlet, &vertices);
            let corners = |local: &[u8; 3]| local.map(|at| in_mesh(meshlet.vertices[at as usize]));
            let triangles = meshlet.triangles.as_chunks().0.iter().map(corners);
            self.add_cluster(mesh, triangles, cone.cone_axis.into(), cone.cone_cutoff);
        }
    }

    fn add_cluster(
        &mut self,
        mesh: &MeshData,
        triangles: impl Iterator<Item = [u32; 3]>,
        cone_axis: Vec3,
        cone_cutoff: f32,
    ) {
        let first = self.triangles.len();
        self.triangles.extend(triangles);
        let bounds: Bounds =
            self.triangles[first..].as_flattened().iter().map(|at| Vec3::from(mesh.positions[*at as usize])).collect();
        self.clusters.push(Cluster {
            center: bounds.center(),
            extent: bounds.extent(),
            first_triangle: first as u32,
            triangle_count: (self.triangles.len() - first) as u32,
            cone_axis,
            cone_cutoff,
        });
    }

    /// Each level is simplified from the one before, so their errors add up.
    fn add_simplified_levels(&mut self, mesh: &MeshData, scaled: &Scaled, full: &[u32]) {
        if full.len() / 3 <= MIN_LOD_TRIANGLES {
            return;
        }
        let simplifier = Simplifier::new(mesh, &scaled.positions);
        let (mut indices, mut error) = (Cow::from(full), 0.0);
        while self.lods.len() < MAX_MESH_LODS && indices.len() / 3 > MIN_LOD_TRIANGLES {
            let (coarser, step_error) = simplifier.coarser(&indices);
            let step_error = step_error * scaled.unit;
            if coarser.is_empty() || coarser.len() > indices.len() * 4 / 5 || !step_error.is_finite() {
                break;
            }
            (indices, error) = (coarser.into(), error + step_error);
            self.add_level(mesh, scaled, &indices, error);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twice the area that a level's triangles cover, seen from +Z.
    fn area(made: &Clustered, lod: &Lod, positions: &[[f32; 3]]) -> f64 {
        let clusters = &made.clusters[lod.first_cluster as usize..][..lod.cluster_count as usize];
        let triangles =
            clusters.iter().flat_map(|it| &made.triangles[it.first_triangle as usize..][..it.triangle_count as usize]);
        let corners = triangles.map(|corners| corners.map(|at| Vec3::from(positions[at as usize]).as_dvec3()));
        corners.map(|[a, b, c]| (b - a).cross(c - a).z).sum()
    }

    #[test]
    fn a_large_fan_keeps_its_triangles_in_full_clusters_and_gets_levels_without_cracks() {
        let count = 10_000;
        let rim = (0..count).map(|at| (at as f32 / count as f32 * std::f32::consts::TAU).sin_cos());
        let positions: Vec<_> = rim.map(|(y, x)| [x, y, 0.0]).chain([[0.0, 0.0, 1.0]]).collect();
        let triangles: Vec<_> = (0..count).map(|at| [at, (at + 1) % count, count]).collect();
        let made = Clustered::new(&MeshData {
            positions: &positions,
            indices: triangles.as_flattened(),
            ..MeshData::default()
        });

        let mut full = made.triangles[..count as usize].to_vec();
        full.iter_mut().for_each(|corners| {
            let hub = corners.iter().position(|at| *at == count).unwrap();
            corners.rotate_left((hub + 1) % 3);
        });
        full.sort_unstable();
        assert_eq!(full, triangles);
        assert_eq!(made.lods[0].cluster_count, count.div_ceil(CLUSTER_TRIANGLES));
        assert!(made.lods.len() > 4, "{} levels", made.lods.len());
        for lod in &made.lods[..4] {
            assert!((area(&made, lod, &positions) - std::f64::consts::TAU).abs() < 0.02);
        }
    }

    #[test]
    fn a_vast_mesh_has_the_cones_and_levels_of_a_small_one() {
        let vertex = |at: u32| [(at % 17) as f32, ((at % 17) as f32 * 0.3).sin(), (at / 17) as f32];
        let quads = (0..16 * 17).filter(|at| at % 17 != 16);
        let indices: Vec<u32> = quads.flat_map(|at| [at, at + 17, at + 1, at + 1, at + 17, at + 18]).collect();
        let [small, vast] = [1.0, 2f32.powi(100)].map(|scale| {
            let positions: Vec<_> = (0..17 * 17).map(|at| vertex(at).map(|it| it * scale)).collect();
            let made = Clustered::new(&MeshData { positions: &positions, indices: &indices, ..MeshData::default() });
            let cones: Vec<_> = made.clusters.iter().map(|cluster| (cluster.cone_axis, cluster.cone_cutoff)).collect();
            (cones, made.lods.iter().map(|lod| lod.error / scale).collect::<Vec<_>>())
        });
        assert!(small.0[0].0.y > 0.9 && small.1.len() > 2);
        assert_eq!(small, vast);
    }
}
