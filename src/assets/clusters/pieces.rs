//! Cuts a mesh into pieces of bounded size, for the steps of meshoptimizer whose cost can grow as the square.
//!
//! Those steps search all the triangles around a vertex, which in a fan is all there are, and all those whose centres
//! they cannot tell apart. Within a piece such a search ends soon, whatever the shape.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use meshopt::VertexDataAdapter;

use crate::gpu::shaders::CLUSTER_TRIANGLES;
use crate::scene::bounds::Bounds;

const PIECE_TRIANGLES: usize = 4096;
/// A vertex of more triangles than this is the hub of a fan.
const HUB_TRIANGLES: u32 = 32;

pub(super) fn adapter(positions: &[[f32; 3]]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<[f32; 3]>(), 0).expect("whole vertices")
}

/// Triangles that lie close together. All pieces but the last fill whole clusters.
pub(super) struct Pieces {
    /// Each with its centre.
    triangles: Vec<(Vec3, [u32; 3])>,
    ends: Vec<usize>,
}

impl Pieces {
    pub fn new(indices: &[u32], positions: &[[f32; 3]]) -> Self {
        let triangles = indices.as_chunks().0.iter().map(|corners| (center(corners, positions), *corners)).collect();
        let mut pieces = Self { triangles, ends: vec![0] };
        pieces.halve(0, indices.len() / 3);
        pieces
    }

    fn halve(&mut self, start: usize, end: usize) {
        if end - start <= PIECE_TRIANGLES {
            return self.ends.push(end);
        }
        let triangles = &mut self.triangles[start..end];
        let axis = triangles.iter().map(|(center, _)| *center).collect::<Bounds>().extent().max_position();
        let half = (triangles.len() / 2).next_multiple_of(CLUSTER_TRIANGLES as usize);
        triangles.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        self.halve(start, start + half);
        self.halve(start + half, end);
    }

    /// The indices of each piece.
    pub fn iter(&self) -> impl Iterator<Item = Vec<u32>> {
        let pieces = self.ends.windows(2).map(|ends| &self.triangles[ends[0]..ends[1]]);
        pieces.map(|piece| piece.iter().flat_map(|(_, corners)| *corners).collect())
    }

    /// For each vertex, whether another piece has one in the same place. `welded` is the first vertex there.
    pub fn seams(&self, welded: &[u32]) -> Vec<bool> {
        let (mut owners, mut is_shared) = (vec![None; welded.len()], vec![false; welded.len()]);
        for (piece, indices) in (0u32..).zip(self.iter()) {
            for place in indices.into_iter().map(|at| welded[at as usize] as usize) {
                is_shared[place] |= *owners[place].get_or_insert(piece) != piece;
            }
        }
        welded.iter().map(|place| is_shared[*place as usize]).collect()
    }
}

/// Whether searching around each corner of each triangle takes far longer than in an even grid.
pub(super) fn has_large_fans(corners: impl ExactSizeIterator<Item = u32>, vertex_count: usize) -> bool {
    let (mut counts, bearable) = (vec![0u32; vertex_count], corners.len() * PIECE_TRIANGLES / 8);
    corners.for_each(|at| counts[at as usize] += 1);
    counts.iter().map(|count| u64::from(*count).pow(2)).sum::<u64>() > bearable as u64
}

/// Whether cutting at the mean, as meshoptimizer's search tree does, fails to part the triangles' centres: because
/// they coincide, or a few lie far from the rest.
pub(super) fn is_bunched(indices: &[u32], positions: &[[f32; 3]]) -> bool {
    fn parts_evenly(centers: &mut [Vec3], depth: u32) -> bool {
        let count = centers.len();
        if count <= PIECE_TRIANGLES {
            return true;
        }
        let mean = centers.iter().map(|center| center.as_dvec3()).sum::<DVec3>() / count as f64;
        let offsets = centers.iter().map(|center| center.as_dvec3() - mean);
        let axis = offsets.map(|offset| offset * offset).sum::<DVec3>().max_position();
        let below = centers.iter().filter(|center| center[axis] < mean[axis] as f32).count();
        if below.min(count - below) < count / 256 || depth == 32 {
            return false;
        }
        centers.select_nth_unstable_by(below, |a, b| a[axis].total_cmp(&b[axis]));
        let (low, high) = centers.split_at_mut(below);
        parts_evenly(low, depth + 1) && parts_evenly(high, depth + 1)
    }
    let mut centers: Vec<_> = indices.as_chunks().0.iter().map(|corners| center(corners, positions)).collect();
    !parts_evenly(&mut centers, 0)
}

fn center(corners: &[u32; 3], positions: &[[f32; 3]]) -> Vec3 {
    corners.iter().map(|at| Vec3::from(positions[*at as usize])).sum::<Vec3>() / 3.0
}

/// A piece with vertices of its own, where the hub of a fan is a new vertex every few triangles.
pub(super) struct Detached {
    pub indices: Vec<u32>,
    /// The mesh's index of each vertex.
    pub vertices: Vec<u32>,
}

impl Detached {
    pub fn new(mut indices: Vec<u32>) -> Self {
        let (mut vertices, mut known) = (Vec::new(), HashMap::with_capacity(indices.len() / 3));
        for index in &mut indices {
            let (own, uses) = known.entry(*index).or_insert((0, 0));
            if *uses % HUB_TRIANGLES == 0 {
                *own = vertices.len() as u32;
                vertices.push(*index);
            }
            (*index, *uses) = (*own, *uses + 1);
        }
        Self { indices, vertices }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_fans_and_bunches_count_as_hard() {
        let (mut random, count) = (fastrand::Rng::with_seed(1), 9 * PIECE_TRIANGLES);
        let mut positions: Vec<_> = (0..count).map(|_| [random.f32(), random.f32(), 0.0]).collect();
        let apart: Vec<_> = (0..count as u32).collect();
        assert!(!has_large_fans(apart.iter().copied(), count) && !is_bunched(&apart, &positions));
        assert!(has_large_fans(apart.iter().map(|at| if at % 3 == 0 { 0 } else { *at }), count));
        assert!(is_bunched(&apart, &vec![[0.1; 3]; count]));
        positions[0] = [1e7; 3];
        assert!(is_bunched(&apart, &positions));
    }
}
