//! Cuts a mesh into pieces of bounded size: to share it among threads, and for the steps of meshoptimizer whose cost can
//! grow as the square.
//!
//! Those steps search all the triangles around a vertex, which in a fan is all there are, and all those whose centres
//! they cannot tell apart. Within a piece such a search ends soon, whatever the shape.

use glam::{DVec3, Vec3};
use meshopt::VertexDataAdapter;
use rustc_hash::FxHashMap;

use crate::import::workers::Crew;
use crate::scene::bounds::Bounds;

/// Any shape is quick in a piece this small.
pub(super) const PIECE_TRIANGLES: usize = 4096;
/// A vertex of more triangles than this is the hub of a fan.
pub(super) const HUB_TRIANGLES: u32 = 32;

pub(super) fn adapter(positions: &[[f32; 3]]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<[f32; 3]>(), 0).expect("whole vertices")
}

/// Sorts items, each of which has its centre, into pieces of at most `most` that lie close together. `first_of` says how
/// many of so many go before a cut.
pub(super) fn pieces<'a, T: Send>(
    items: &'a mut [(Vec3, T)],
    most: usize,
    first_of: &(impl Fn(usize) -> usize + Sync),
    crew: &Crew,
) -> Vec<&'a mut [(Vec3, T)]> {
    if items.len() <= most {
        return vec![items];
    }
    let axis = items.iter().map(|(center, _)| *center).collect::<Bounds>().extent().max_position();
    let first = first_of(items.len());
    items.select_nth_unstable_by(first, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let halves: [_; 2] = items.split_at_mut(first).into();
    crew.map(halves, |half| pieces(half, most, first_of, crew)).into_iter().flatten().collect()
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

pub(super) fn center(corners: &[u32; 3], positions: &[[f32; 3]]) -> Vec3 {
    corners.iter().map(|at| Vec3::from(positions[*at as usize])).sum::<Vec3>() / 3.0
}

/// Triangles with vertices of their own, so that work on them takes no time for the rest of the mesh.
pub(super) struct Detached {
    pub indices: Vec<u32>,
    pub positions: Vec<[f32; 3]>,
    /// The mesh's index of each vertex.
    pub vertices: Vec<u32>,
}

impl Detached {
    /// A vertex gets a copy for each `most_uses` of its triangles.
    pub fn new(mut indices: Vec<u32>, positions: &[[f32; 3]], most_uses: u32) -> Self {
        let (mut vertices, mut known) =
            (Vec::new(), FxHashMap::with_capacity_and_hasher(indices.len() / 3, Default::default()));
        for index in &mut indices {
            let (own, uses_left) = known.entry(*index).or_insert((0, 0));
            if *uses_left == 0 {
                (*own, *uses_left) = (vertices.len() as u32, most_uses);
                vertices.push(*index);
            }
            (*index, *uses_left) = (*own, *uses_left - 1);
        }
        Self { indices, positions: vertices.iter().map(|at| positions[*at as usize]).collect(), vertices }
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
