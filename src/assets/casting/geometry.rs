//! A mesh's triangles on the CPU. They are fetched from the GPU when a ray first needs them, so that no other mesh costs
//! anything here.

use bytemuck::Pod;
use glam::{Mat4, Vec2, Vec3, Vec3A};

use super::walking::Line;
use crate::assets::box_tree::BoxTree;
use crate::assets::mesh::Mesh;
use crate::error::Result;
use crate::gpu::shaders::{Influences, MorphDelta, TreeNode};
use crate::gpu::{Address, Gpu};
use crate::import::workers::{Crew, Threads};
use crate::scene::retained::Deformation;

/// Triangles overlap by this share, so that no ray slips between two.
const OVERLAP: f32 = 1e-5;
/// Fewer are not worth starting threads for.
const SHARED_TRIANGLES: usize = 1 << 16;

pub(super) struct Geometry {
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    uvs: Vec<Vec2>,
    influences: Vec<Influences>,
    /// Of each morph target in turn.
    offsets: Vec<Vec3>,
    tree: BoxTree,
}

/// Of a deformed instance.
pub(super) struct Vertices {
    pub positions: Vec<[f32; 3]>,
    nodes: Vec<TreeNode>,
}

fn take<T: Pod>(bytes: &mut &[u8], len: usize) -> Vec<T> {
    bytemuck::pod_collect_to_vec(bytes.split_off(..len).expect("the parts were fetched"))
}

impl Geometry {
    /// It waits for the GPU.
    pub fn fetch(gpu: &Gpu, mesh: &Mesh) -> Result<Self> {
        let (record, count, rig) = (&mesh.record, mesh.vertex_count as usize, mesh.rig.as_ref());
        let (sets, targets) = rig.map_or((0, 0), |rig| (rig.influence_sets as usize, rig.delta_bounds.len()));
        let (influences, deltas) = rig.map_or_else(Default::default, |rig| (rig.influences, rig.deltas));
        let part = |stream: Address, bytes: usize| {
            let start = if bytes > 0 { stream.after(mesh.buffer.address()) } else { 0 };
            start..start + bytes
        };
        let parts = [
            part(record.positions, count * size_of::<Vec3>()),
            part(record.triangles, mesh.triangle_count as usize * size_of::<[u32; 3]>()),
            part(record.uvs, count * size_of::<Vec2>() * (record.uv_sets & 1) as usize),
            part(influences, count * sets * size_of::<Influences>()),
            part(deltas, count * targets * size_of::<MorphDelta>()),
        ];
        let fetched = gpu.reclaiming(|| gpu.download(&mesh.buffer, &parts))?;
        let bytes = &mut fetched.contents::<u8>();
        let (positions, triangles): (Vec<_>, Vec<_>) = (take(bytes, parts[0].len()), take(bytes, parts[1].len()));
        let (uvs, influences) = (take(bytes, parts[2].len()), take(bytes, parts[3].len()));
        let offsets = take::<MorphDelta>(bytes, parts[4].len()).iter().map(|delta| delta.position).collect();
        let crew = Crew::new(if triangles.len() < SHARED_TRIANGLES { 1 } else { Threads::new(0).reading });
        let tree = BoxTree::of_triangles(&positions, &triangles, &crew);
        Ok(Self { positions, triangles, uvs, influences, offsets, tree })
    }

    /// As `deform.comp` has them.
    pub fn deformed(&self, deformation: &Deformation) -> Vertices {
        let mut positions = self.positions.clone();
        let targets = self.offsets.chunks(positions.len()).zip(&deformation.weights);
        for (offsets, weight) in targets.filter(|(_, weight)| **weight != 0.0) {
            positions.iter_mut().zip(offsets).for_each(|(it, offset)| *it = (Vec3::from(*it) + offset * weight).into());
        }
        let sets = (self.influences.len() / positions.len()).max(1);
        for (position, sets) in positions.iter_mut().zip(self.influences.chunks(sets)) {
            let rest = Vec3A::from(*position);
            let joints =
                sets.iter().flat_map(|set| bytemuck::cast::<_, [u16; 4]>(set.joints).into_iter().zip(set.weights));
            let pull = |(joint, weight): (u16, f32)| {
                Some(
                    (Mat4::from_cols_array(deformation.joints.get(usize::from(joint))?).transform_point3a(rest) - rest)
                        * weight,
                )
            };
            *position = (rest + joints.filter(|(_, weight)| *weight > 0.0).filter_map(pull).sum::<Vec3A>()).into();
        }
        let corners = |triangle: u32| self.triangles[triangle as usize].map(|at| Vec3::from(positions[at as usize]));
        Vertices { nodes: self.tree.refitted(|triangle| corners(triangle).into_iter().collect()), positions }
    }

    /// The nearest triangle within the reach, which then ends there, and the weights of its corners.
    pub fn cast(&self, deformed: Option<&Vertices>, line: Line, reach: &mut f32) -> Option<(u32, Vec3)> {
        let (positions, nodes) = deformed.map_or((&self.positions, &self.tree.nodes), |it| (&it.positions, &it.nodes));
        let mut nearest = None;
        self.tree.walk(nodes, line, reach, |triangle, reach| {
            let [a, b, c] = self.triangles[triangle as usize].map(|at| Vec3A::from(positions[at as usize]));
            // Moeller and Trumbore's test, by way of the normal, which is exactly 0 where two corners are one.
            let (first, second, offset) = (b - a, c - a, line.origin - a);
            let (normal, across) = (first.cross(second), offset.cross(line.direction));
            let [u, v, distance] = (Vec3A::new(across.dot(second), -across.dot(first), offset.dot(normal))
                / -line.direction.dot(normal))
            .to_array();
            if u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance >= 0.0 && distance <= *reach {
                (*reach, nearest) = (distance, Some((triangle, Vec3::new(1.0 - u - v, u, v))));
            }
        });
        nearest
    }

    pub fn uv_at(&self, corners: [u32; 3], weights: Vec3) -> Vec2 {
        (0..3).filter_map(|at| Some(self.uvs.get(corners[at] as usize)? * weights[at])).sum()
    }
}
