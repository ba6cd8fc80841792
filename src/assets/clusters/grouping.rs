//! Gathers neighbouring clusters into the groups that are simplified together.

use rustc_hash::FxHashMap;

use super::cutting::Meshlet;
use super::pieces::{HUB_TRIANGLES, adapter, pieces};
use crate::import::workers::Crew;

/// A group may have a third more.
const GROUP_CLUSTERS: usize = 24;
/// A thread takes so many clusters at a time.
const SHARED_CLUSTERS: usize = 2048;

/// The bits of a position, which vertices in the same place share.
pub(super) fn place_of(position: [f32; 3]) -> [u32; 3] {
    // Adding zero turns -0 into 0.
    position.map(|it| (it + 0.0).to_bits())
}

/// The indices of each group's clusters. Another `round` has its cuts between threads elsewhere, so that no border stays.
pub(super) fn groups(meshlets: &[&Meshlet], positions: &[[f32; 3]], round: usize, crew: &Crew) -> Vec<Vec<usize>> {
    if meshlets.len() <= GROUP_CLUSTERS {
        return vec![(0..meshlets.len()).collect()];
    }
    let mut items: Vec<_> = meshlets.iter().map(|it| it.bounds.center()).zip(0..).collect();
    let pieces = pieces(&mut items, SHARED_CLUSTERS, &|count| count * [3, 5][round % 2] / 8, crew);
    let of_piece = |piece: &mut [(_, usize)]| {
        let (mut places, mut corners, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
        for vertex in piece.iter().flat_map(|(_, index)| &meshlets[*index].vertices) {
            let position = positions[*vertex as usize];
            let (place, uses) = known.entry(place_of(position)).or_insert((0, 0));
            // The hub of a fan would make every cluster the neighbour of all others.
            if *uses % HUB_TRIANGLES == 0 {
                *place = places.len() as u32;
                places.push(position);
            }
            *uses += 1;
            corners.push(*place);
        }
        let counts: Vec<_> = piece.iter().map(|(_, index)| meshlets[*index].vertices.len() as u32).collect();
        let mut owners = vec![0; piece.len()];
        let count = meshopt::partition_clusters_with_positions(
            &mut owners,
            &corners,
            &counts,
            &adapter(&places),
            GROUP_CLUSTERS,
        );
        let mut groups = vec![Vec::new(); count];
        piece.iter().zip(owners).for_each(|((_, index), owner)| groups[owner as usize].push(*index));
        groups
    };
    crew.map(pieces, of_piece).into_iter().flatten().collect()
}
