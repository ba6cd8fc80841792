//! MikkTSpace tangents, which glTF asks for where a normal map has none.

use glam::Vec4;
use meshopt::TangentOptions;

/// Gives each vertex a tangent. Where its corners disagree, as on a mirror seam, the vertex is split:
/// `indices` then refers to new vertices at the end, and the second list says which each one copies.
pub(super) fn generate(
    indices: &mut [u32],
    positions: &[[f32; 3]],
    normals: &[[f32; 3]],
    uvs: &[[f32; 2]],
) -> (Vec<[f32; 4]>, Vec<u32>) {
    const UNSET: [f32; 4] = [0.0; 4];
    let corners = meshopt::generate_tangents(Some(indices), positions, normals, uvs, TangentOptions::Compatible);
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
}
