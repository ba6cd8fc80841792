//! Cuts a mesh into clusters of triangles, at each of its levels of detail.

use std::borrow::Cow;

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::growth;
use super::mesh_data::{MeshData, Topology};
use crate::gpu::shaders::{CLUSTER_TRIANGLES, Cluster, Lod};
use crate::limits::MAX_MESH_LODS;
use crate::scene::bounds::Bounds;

/// How much the building of clusters favours triangles that face one way over ones that lie close.
const CONE_WEIGHT: f32 = 0.25;
/// A mesh this small costs no more than a coarser one would.
const MIN_LOD_TRIANGLES: usize = 16;
/// How much a change in the normal, the texture coordinates and the colour counts as error.
const ATTRIBUTE_WEIGHTS: [f32; 9] = [0.25, 0.25, 0.25, 0.5, 0.5, 1.0, 1.0, 1.0, 1.0];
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

    fn adapter(&self) -> VertexDataAdapter<'_> {
        VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), size_of::<[f32; 3]>(), 0).expect("whole vertices")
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
        for lod in mesh.lods {
            clustered.add_level(mesh, scaled, lod.indices, lod.error);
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
        growth::reserve(&mut self.triangles, indices.len() / mesh.topology.corners());
        if mesh.topology == Topology::Triangles {
            let vertices = scaled.adapter();
            for meshlet in meshopt::build_meshlets(indices, &vertices, 3 * most, most, CONE_WEIGHT).iter() {
                let cone = meshopt::compute_meshlet_bounds(meshlet, &vertices);
                let triangles =
                    meshlet.triangles.as_chunks().0.iter().map(|local| local.map(|at| meshlet.vertices[at as usize]));
                self.add_cluster(mesh, triangles, cone.cone_axis.into(), cone.cone_cutoff);
            }
        } else {
            let corners = mesh.topology.corners();
            for chunk in indices.chunks(most * corners) {
                let padded = chunk.chunks(corners).map(|ends| [ends[0], ends[corners - 1], ends[corners - 1]]);
                self.add_cluster(mesh, padded, Vec3::ZERO, 1.0);
            }
        }
        self.lods.push(Lod { first_cluster, cluster_count: self.clusters.len() as u32 - first_cluster, error });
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
        growth::reserve(&mut self.clusters, 1);
        self.clusters.push(Cluster {
            center: bounds.center(),
            extent: bounds.extent(),
            first_triangle: first as u32,
            triangle_count: (self.triangles.len() - first) as u32,
            cone_axis,
            cone_cutoff,
        });
    }

    /// Each level is simplified from the one before, to about 40% of it, so their errors add up.
    fn add_simplified_levels(&mut self, mesh: &MeshData, scaled: &Scaled, full: &[u32]) {
        if full.len() / 3 <= MIN_LOD_TRIANGLES {
            return;
        }
        let (vertices, attributes, unlocked) = (scaled.adapter(), attributes(mesh), vec![false; mesh.positions.len()]);
        let weights = attribute_weights(&attributes);
        let (mut indices, mut error) = (Cow::from(full), 0.0);
        while self.lods.len() < MAX_MESH_LODS && indices.len() / 3 > MIN_LOD_TRIANGLES {
            let mut step_error = 0.0;
            let coarser = meshopt::simplify_with_attributes_and_locks(
                &indices,
                &vertices,
                attributes.as_flattened(),
                &weights,
                size_of_val(&ATTRIBUTE_WEIGHTS),
                &unlocked,
                indices.len() * 2 / 5,
                f32::MAX,
                // Coarse levels use few of the vertices.
                SimplifyOptions::ErrorAbsolute | SimplifyOptions::Sparse,
                Some(&mut step_error),
            );
            step_error *= scaled.unit;
            if coarser.is_empty() || coarser.len() > indices.len() * 4 / 5 || !step_error.is_finite() {
                break;
            }
            (indices, error) = (coarser.into(), error + step_error);
            self.add_level(mesh, scaled, &indices, error);
        }
    }
}

/// What simplifying must keep besides the shape. Texture coordinates are scaled to span 1.
fn attributes(mesh: &MeshData) -> Vec<[f32; 9]> {
    let uv_bounds: Bounds = mesh.uvs0.iter().map(|[u, v]| Vec3::new(*u, *v, 0.0)).collect();
    let uv_scale = 0.5 / uv_bounds.extent().max_element().max(1e-6);
    let of_vertex = |at| {
        let [x, y, z] = Vec3::from(mesh.normals.get(at).copied().unwrap_or_default()).normalize_or_zero().into();
        let ([u, v], [r, g, b, a]) =
            (mesh.uvs0.get(at).copied().unwrap_or_default(), mesh.colors.get(at).copied().unwrap_or_default());
        [x, y, z, u * uv_scale, v * uv_scale, r, g, b, a]
    };
    (0..mesh.positions.len()).map(of_vertex).collect()
}

/// meshoptimizer spends no time or memory on an attribute without weight, so those that never vary get none.
fn attribute_weights(attributes: &[[f32; 9]]) -> [f32; 9] {
    let varies = |at: usize| attributes.iter().any(|vertex| vertex[at] != attributes[0][at]);
    std::array::from_fn(|at| if varies(at) { ATTRIBUTE_WEIGHTS[at] } else { 0.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_attributes_that_vary_have_weight() {
        let (positions, normals, uvs0) = (&[[0.0; 3]; 2], &[[0.0, 1.0, 0.0]; 2], &[[0.0, 1.0], [1.0, 1.0]]);
        let weights = attribute_weights(&attributes(&MeshData { positions, normals, uvs0, ..MeshData::default() }));
        assert_eq!(weights, [0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0]);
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
