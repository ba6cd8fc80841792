//! From triangles to clusters.

use std::borrow::Cow;

use glam::Vec3;

use super::pieces::{Detached, HUB_TRIANGLES, PIECE_TRIANGLES, adapter, center, has_large_fans, is_bunched, pieces};
use crate::gpu::shaders::{CLUSTER_TRIANGLES, Cluster};
use crate::import::mesh_data::{MeshData, Topology};
use crate::import::workers::Crew;
use crate::scene::bounds::Bounds;

/// How much the building of clusters favours triangles that face one way over ones that lie close.
const CONE_WEIGHT: f32 = 0.25;
/// meshoptimizer takes lengths to their fourth power, which must not overflow.
const LARGEST_COORDINATE: f32 = 1e8;
/// A thread takes so many triangles at a time. Clusters along the cuts between them are less compact.
const SHARED_TRIANGLES: usize = 1 << 16;
const MOST: usize = CLUSTER_TRIANGLES as usize;

/// A cluster with its triangles.
pub(super) struct Meshlet {
    pub vertices: Box<[u32]>,
    /// Places in `vertices`.
    triangles: Box<[[u8; 3]]>,
    pub bounds: Bounds,
    cone: (Vec3, f32),
}

impl Meshlet {
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        self.triangles.iter().map(|corners| corners.map(|at| self.vertices[usize::from(at)]))
    }

    pub fn record(&self, first_triangle: usize) -> Cluster {
        Cluster {
            center: self.bounds.center(),
            extent: self.bounds.extent(),
            first_triangle: first_triangle as u32,
            triangle_count: self.triangles.len() as u32,
            cone_axis: self.cone.0,
            cone_cutoff: self.cone.1,
        }
    }
}

pub(super) struct Cutter<'a> {
    pub mesh: &'a MeshData<'a>,
    /// As meshoptimizer is given them.
    pub positions: Cow<'a, [[f32; 3]]>,
    /// The length in the mesh that 1 stands for there. It is a power of two, so scaling rounds nothing.
    pub unit: f32,
}

impl<'a> Cutter<'a> {
    pub fn new(mesh: &'a MeshData) -> Self {
        let largest = mesh.positions.as_flattened().iter().fold(0.0, |most, value| value.abs().max(most));
        if largest <= LARGEST_COORDINATE {
            return Self { mesh, positions: mesh.positions.into(), unit: 1.0 };
        }
        let unit = 2f32.powi((largest / LARGEST_COORDINATE).log2().ceil() as i32);
        Self { mesh, positions: mesh.positions.iter().map(|position| position.map(|it| it / unit)).collect(), unit }
    }

    /// Any number of the mesh's triangles, lines or points.
    pub fn cut(&self, indices: &[u32], crew: &Crew) -> Vec<Meshlet> {
        if self.mesh.topology != Topology::Triangles {
            let corners = self.mesh.topology.corners();
            let of_chunk = |chunk: &[u32]| {
                let ends =
                    (0..chunk.len()).step_by(corners).map(|first| [first, first + corners - 1].map(|it| it as u8));
                self.meshlet(chunk.into(), ends.map(|[first, last]| [first, last, last]).collect(), (Vec3::ZERO, 1.0))
            };
            return indices.chunks(MOST * corners).map(of_chunk).collect();
        }
        self.in_pieces(indices, SHARED_TRIANGLES, crew, |indices| {
            let piece = Detached::new(indices.into(), &self.positions, u32::MAX);
            if !has_large_fans(piece.indices.iter().copied(), piece.vertices.len())
                && !is_bunched(&piece.indices, &piece.positions)
            {
                return self.cut_piece(&piece);
            }
            self.in_pieces(indices, PIECE_TRIANGLES, crew, |indices| {
                self.cut_piece(&Detached::new(indices.into(), &self.positions, HUB_TRIANGLES))
            })
        })
    }

    /// All pieces but the last fill whole clusters.
    fn in_pieces(
        &self,
        indices: &[u32],
        most: usize,
        crew: &Crew,
        cut: impl Fn(&[u32]) -> Vec<Meshlet> + Sync,
    ) -> Vec<Meshlet> {
        if indices.len() <= 3 * most {
            return cut(indices);
        }
        let mut triangles: Vec<_> = indices.as_chunks().0.iter().map(|it| (center(it, &self.positions), *it)).collect();
        let pieces = pieces(&mut triangles, most, &|count| (count / 2).next_multiple_of(MOST), crew);
        let meshlets =
            crew.map(pieces, |piece| cut(&piece.iter().flat_map(|(_, corners)| *corners).collect::<Vec<_>>()));
        meshlets.into_iter().flatten().collect()
    }

    pub fn cut_piece(&self, piece: &Detached) -> Vec<Meshlet> {
        let vertices = adapter(&piece.positions);
        let meshlets = meshopt::build_meshlets(&piece.indices, &vertices, 3 * MOST, MOST, CONE_WEIGHT);
        let convert = |meshlet: meshopt::Meshlet| {
            let cone = meshopt::compute_meshlet_bounds(meshlet, &vertices);
            let in_mesh = meshlet.vertices.iter().map(|at| piece.vertices[*at as usize]).collect();
            self.meshlet(in_mesh, meshlet.triangles.as_chunks().0.into(), (cone.cone_axis.into(), cone.cone_cutoff))
        };
        meshlets.iter().map(convert).collect()
    }

    fn meshlet(&self, vertices: Box<[u32]>, triangles: Box<[[u8; 3]]>, cone: (Vec3, f32)) -> Meshlet {
        let bounds = vertices.iter().map(|at| Vec3::from(self.mesh.positions[*at as usize])).collect();
        Meshlet { vertices, triangles, bounds, cone }
    }
}
