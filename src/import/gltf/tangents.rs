//! MikkTSpace tangents, which glTF asks for where a normal map has none.

use glam::Vec4;
use meshopt::TangentOptions;

const OPTIONS: TangentOptions = TangentOptions::Compatible;
/// MikkTSpace compares every pair of the triangles around a vertex. Those beyond this many are left out of that.
const MOST_AT_A_VERTEX: u32 = 512;

/// The tangent of each corner of each triangle.
fn of_corners(indices: &[u32], positions: &[[f32; 3]], normals: &[[f32; 3]], uvs: &[[f32; 2]]) -> Vec<[f32; 4]> {
    // Equal vertices count as one. Adding zero turns -0 into 0.
    let values = positions.iter().zip(normals).zip(uvs);
    let values = values.map(|((&[x, y, z], &[a, b, c]), &[u, v])| [x, y, z, a, b, c, u, v].map(|it| it + 0.0));
    let (distinct, numbers) = meshopt::generate_vertex_remap(&values.collect::<Vec<_>>(), None);
    let (mut counts, triangles) = (vec![0; distinct], indices.as_chunks::<3>().0);
    let mut has_room = |vertex: u32| {
        let count = &mut counts[numbers[vertex as usize] as usize];
        *count += 1;
        *count <= MOST_AT_A_VERTEX
    };
    let is_joined: Vec<_> = triangles.iter().map(|triangle| triangle.map(&mut has_room) == [true; 3]).collect();
    let generate = |indices| meshopt::generate_tangents(Some(indices), positions, normals, uvs, OPTIONS);
    if !is_joined.contains(&false) {
        return generate(indices);
    }

    let joined: Vec<_> = triangles.iter().zip(&is_joined).filter(|(_, is)| **is).flat_map(|(it, _)| *it).collect();
    let (mut joined, mut corners) = (generate(&joined).into_iter(), Vec::with_capacity(indices.len()));
    for (triangle, is_joined) in triangles.iter().zip(is_joined) {
        if is_joined {
            corners.extend(joined.by_ref().take(3));
        } else {
            let [positions, normals] = [positions, normals].map(|values| triangle.map(|at| values[at as usize]));
            let uvs = triangle.map(|at| uvs[at as usize]);
            corners.extend(meshopt::generate_tangents(None, &positions, &normals, &uvs, OPTIONS));
        }
    }
    corners
}

/// Gives each vertex a tangent. Where its corners disagree, as on a mirror seam, the vertex is split:
/// `indices` then refers to new vertices at the end, and the second list says which each one copies.
pub(super) fn generate(
    indices: &mut [u32],
    positions: &[[f32; 3]],
    normals: &[[f32; 3]],
    uvs: &[[f32; 2]],
) -> (Vec<[f32; 4]>, Vec<u32>) {
    const UNSET: [f32; 4] = [0.0; 4];
    let corners = of_corners(indices, positions, normals, uvs);
    let mut tangents = vec![UNSET; positions.len()];
    let (mut copied, mut splits) = (Vec::new(), std::collections::HashMap::new());
    for (index, [x, y, z, sign]) in indices.iter_mut().zip(corners) {
        // glTF's V runs down the picture, and a normal map's green points up it.
        let tangent = Some([x, y, z, -sign.signum()]).filter(|tangent| Vec4::from(*tangent).is_finite());
        let (tangent, first) = (tangent.unwrap_or([1.0, 0.0, 0.0, 1.0]), &mut tangents[*index as usize]);
        if *first == UNSET {
            *first = tangent;
        } else if *first != tangent {
            *index = *splits.entry((*index, tangent.map(f32::to_bits))).or_insert_with(|| {
                copied.push(*index);
                tangents.push(tangent);
                tangents.len() as u32 - 1
            });
        }
    }
    (tangents, copied)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upright_picture_has_its_bitangent_up_and_a_mirror_seam_is_split() {
        let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]];
        let uvs = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0]];
        let mut indices = [0, 1, 2, 0, 2, 3];
        let (tangents, copied) = generate(&mut indices, &positions, &[[0.0, 0.0, 1.0]; 4], &uvs);
        assert_eq!(copied, [0, 2]);
        let (upright, mirrored) = ([1.0, 0.0, 0.0, 1.0], [-1.0, 0.0, 0.0, -1.0]);
        assert_eq!(
            indices.map(|index| tangents[index as usize]),
            [upright, upright, upright, mirrored, mirrored, mirrored]
        );
    }

    /// Comparing all their pairs would take minutes.
    #[test]
    fn very_many_triangles_may_meet_at_a_vertex() {
        let (positions, uvs) = ([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0.0, 1.0], [0.0, 0.0], [1.0, 1.0]]);
        let mut indices = [0, 1, 2].repeat(200_000);
        let (tangents, copied) = generate(&mut indices, &positions, &[[0.0, 0.0, 1.0]; 3], &uvs);
        assert_eq!((tangents, copied), (vec![[0.0, 1.0, 0.0, -1.0]; 3], vec![]));
    }
}
