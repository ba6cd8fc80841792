//! Makes a coarser level of detail from a finer one.

use glam::Vec3;
use meshopt::SimplifyOptions;

use super::pieces::{Pieces, adapter, has_large_fans};
use crate::import::mesh_data::MeshData;
use crate::scene::bounds::Bounds;

/// How much a change in the normal, the texture coordinates and the colour counts as error.
const ATTRIBUTE_WEIGHTS: [f32; 9] = [0.25, 0.25, 0.25, 0.5, 0.5, 1.0, 1.0, 1.0, 1.0];

pub(super) struct Simplifier<'a> {
    positions: &'a [[f32; 3]],
    attributes: Vec<[f32; 9]>,
    weights: [f32; 9],
    /// For each vertex, the first that lies in the same place.
    welded: Vec<u32>,
}

impl<'a> Simplifier<'a> {
    pub fn new(mesh: &MeshData, positions: &'a [[f32; 3]]) -> Self {
        let (attributes, welded) = (attributes(mesh), meshopt::generate_position_remap(&adapter(positions)));
        Self { positions, weights: attribute_weights(&attributes), attributes, welded }
    }

    /// About 40% of the triangles, and how far they stray.
    pub fn coarser(&self, indices: &[u32]) -> (Vec<u32>, f32) {
        if !has_large_fans(indices.iter().map(|at| self.welded[*at as usize]), self.welded.len()) {
            return self.simplify(indices, &vec![false; self.positions.len()], self.weights);
        }
        let (pieces, whole_size) = (Pieces::new(indices, self.positions), self.size(indices));
        let (seams, mut coarser, mut error) = (pieces.seams(&self.welded), Vec::new(), 0.0);
        for piece in pieces.iter() {
            // meshoptimizer weighs attributes against the size of what it is given.
            let scale = (whole_size / self.size(&piece)).min(1e4);
            let (fewer, piece_error) = self.simplify(&piece, &seams, self.weights.map(|weight| weight * scale));
            coarser.extend(fewer);
            error = piece_error.max(error);
        }
        (coarser, error)
    }

    fn size(&self, indices: &[u32]) -> f32 {
        indices.iter().map(|at| Vec3::from(self.positions[*at as usize])).collect::<Bounds>().extent().max_element()
    }

    fn simplify(&self, indices: &[u32], locked: &[bool], weights: [f32; 9]) -> (Vec<u32>, f32) {
        let mut error = 0.0;
        let coarser = meshopt::simplify_with_attributes_and_locks(
            indices,
            &adapter(self.positions),
            self.attributes.as_flattened(),
            &weights,
            size_of_val(&weights),
            locked,
            indices.len() * 2 / 5,
            f32::MAX,
            // Coarse levels use few of the vertices.
            SimplifyOptions::ErrorAbsolute | SimplifyOptions::Sparse,
            Some(&mut error),
        );
        (coarser, error)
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
}
