//! Turns glTF's seven modes into plain lists over the vertices that they use.

use crate::error::{Result, error};
use crate::import::mesh_data::Topology;

pub(super) const POINTS: usize = 0;
pub(super) const TRIANGLES: usize = 4;

/// The topology of a mode, and the most indices that its list has for each one in the file.
pub(super) fn of_mode(mode: usize) -> Result<(Topology, usize)> {
    Ok(match mode {
        POINTS => (Topology::Points, 1),
        1 => (Topology::Lines, 1),
        2 | 3 => (Topology::Lines, 2),
        TRIANGLES => (Topology::Triangles, 1),
        5 | 6 => (Topology::Triangles, 3),
        _ => return Err(error!(InvalidData, "mode {mode} is not one of glTF's")),
    })
}

pub(super) fn to_list(mode: usize, mut indices: Vec<u32>) -> Vec<u32> {
    let len = indices.len();
    match mode {
        1 => indices.truncate(len - len % 2),
        2 | 3 => {
            if mode == 2 && len > 1 {
                indices.push(indices[0]);
            }
            return indices.windows(2).flatten().copied().collect();
        }
        TRIANGLES => indices.truncate(len - len % 3),
        5 => return indices.windows(3).enumerate().flat_map(|(i, at)| [at[0], at[1 + i % 2], at[2 - i % 2]]).collect(),
        6 => return indices.windows(2).skip(1).flat_map(|edge| [edge[0], edge[1], indices[0]]).collect(),
        _ => {}
    }
    indices
}

/// Renumbers the indices over the vertices in use, and lists those in order. Many primitives may
/// share one large accessor, and each must get only its own part of it.
pub(super) fn compact(indices: &mut [u32]) -> Vec<u32> {
    let (Some(&low), Some(&high)) = (indices.iter().min(), indices.iter().max()) else { return Vec::new() };
    let span = (high - low) as usize + 1;
    if span > indices.len() * 4 {
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        indices.iter_mut().for_each(|index| *index = used.partition_point(|vertex| vertex < index) as u32);
        return used;
    }
    let (mut numbers, mut used) = (vec![0; span], Vec::with_capacity(span.min(indices.len())));
    indices.iter().for_each(|index| numbers[(index - low) as usize] = 1);
    for (number, vertex) in numbers.iter_mut().zip(low..).filter(|(number, _)| **number == 1) {
        *number = used.len() as u32;
        used.push(vertex);
    }
    indices.iter_mut().for_each(|index| *index = numbers[(*index - low) as usize]);
    used
}
