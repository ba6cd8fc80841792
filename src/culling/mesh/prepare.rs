//! Turns triangles into what is drawn: convex faces that know their neighbours, in small clusters.

use glam::Vec3;

use super::block::Block;
use crate::culling::Aabb;
use crate::culling::simd::Floats;

/// The number across an edge that has no face there.
pub(super) const NO_FACE: u32 = 0;
/// The number across an edge that is never part of the outline.
pub(super) const INSIDE: u32 = 1;
/// The number of the first face.
pub(super) const FIRST_FACE: usize = 8;
/// Groups of eight faces in a cluster, which is skipped as a whole when it is hidden or off the screen.
pub(super) const CLUSTER_GROUPS: usize = 4;

const CLUSTER_FACES: usize = 8 * CLUSTER_GROUPS;
/// Two triangles become a quad when the cosine between their normals is above this.
const FLAT_ENOUGH: f32 = 0.999;
const UNPAIRED: u32 = u32::MAX;

/// Eight faces. A triangle is a quad whose last corner repeats its first, and spare lanes are points.
#[derive(Clone, Copy, Default)]
pub(super) struct FaceGroup {
    pub corners: [[Floats; 3]; 4],
    /// The number of the face across the edge from each corner to the next.
    pub across: [Floats; 4],
}

#[derive(Default)]
pub(in crate::culling) struct Faces {
    /// What stands for the faces of a mesh that is a box.
    pub block: Option<Block>,
    pub(super) groups: Vec<FaceGroup>,
    pub(super) clusters: Vec<Aabb>,
}

impl Faces {
    pub(super) fn reserve(&mut self, triangles: usize) {
        self.groups.clear();
        self.groups.reserve_exact(triangles.div_ceil(8));
        self.clusters.clear();
        self.clusters.reserve_exact(triangles.div_ceil(CLUSTER_FACES));
    }
}

struct Face {
    /// The half-edge that leaves each corner. A triangle has no fourth.
    edges: [u32; 4],
    centre: Vec3,
}

/// Memory for preparing meshes. Half-edge `e` runs from `corners[e]` to the next corner of triangle `e / 3`.
#[derive(Default)]
pub(super) struct Workshop {
    by_position: Vec<([u32; 3], u32)>,
    welded: Vec<u32>,
    corners: Vec<u32>,
    by_ends: Vec<(u64, u32)>,
    /// The half-edge that runs the other way along each.
    twins: Vec<u32>,
    /// The face of each triangle.
    face_of: Vec<u32>,
    faces: Vec<Face>,
}

fn next(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

fn previous(edge: u32) -> u32 {
    next(next(edge))
}

impl Workshop {
    /// The mesh must have been checked.
    pub fn prepare(&mut self, vertices: &[Vec3], indices: &[u32], prepared: &mut Faces) {
        self.weld(vertices, indices);
        self.pair_edges();
        let triangles = self.corners.as_chunks::<3>().0.iter();
        let triangles = triangles.map(|corners| corners.map(|corner| vertices[corner as usize].as_dvec3()));
        prepared.block = if self.twins.contains(&UNPAIRED) { None } else { Block::inside(triangles) };
        if prepared.block.is_some() {
            return;
        }
        self.form_faces(vertices);
        split_into_clusters(&mut self.faces);
        self.write(vertices, prepared);
    }

    fn weld(&mut self, vertices: &[Vec3], indices: &[u32]) {
        self.by_position.clear();
        // Adding zero makes the two zeros one.
        self.by_position
            .extend(vertices.iter().zip(0..).map(|(at, index)| ((*at + 0.0).to_array().map(f32::to_bits), index)));
        self.by_position.sort_unstable();
        self.welded.resize(vertices.len(), 0);
        for same in self.by_position.chunk_by(|a, b| a.0 == b.0) {
            same.iter().for_each(|(_, index)| self.welded[*index as usize] = same[0].1);
        }
        self.corners.clear();
        let triangles =
            indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| self.welded[index as usize]));
        self.corners.extend(triangles.filter(|[a, b, c]| a != b && b != c && c != a).flatten());
    }

    fn pair_edges(&mut self) {
        let corner = |edge: u32| self.corners[edge as usize];
        self.by_ends.clear();
        self.by_ends.extend((0..self.corners.len() as u32).map(|edge| {
            let (from, to) = (corner(edge), corner(next(edge)));
            (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), edge)
        }));
        self.by_ends.sort_unstable();
        self.twins.clear();
        self.twins.resize(self.corners.len(), UNPAIRED);
        for shared in self.by_ends.chunk_by(|a, b| a.0 == b.0) {
            // Where more than two triangles meet, any opposite pair is sound; a triangle's own back is useless.
            for (position, &(_, edge)) in shared.iter().enumerate() {
                for &(_, other) in shared[position + 1..].iter().take(8) {
                    let free = self.twins[edge as usize] == UNPAIRED && self.twins[other as usize] == UNPAIRED;
                    if free && corner(edge) != corner(other) && corner(previous(edge)) != corner(previous(other)) {
                        (self.twins[edge as usize], self.twins[other as usize]) = (other, edge);
                    }
                }
            }
        }
    }

    /// Joins pairs of triangles into quads, which halves the work and removes their diagonals.
    fn form_faces(&mut self, vertices: &[Vec3]) {
        let at = |edge: u32| vertices[self.corners[edge as usize] as usize];
        let length = |edge: &u32| at(*edge).distance_squared(at(next(*edge))).to_bits();
        let longest = |triangle: u32| (3 * triangle..3 * triangle + 3).max_by_key(length);
        let triangles = self.corners.len() as u32 / 3;
        self.faces.clear();
        self.face_of.clear();
        self.face_of.resize(triangles as usize, UNPAIRED);

        // A rectangle's diagonal is the longest edge of both halves, so those edges go first.
        for diagonal in (0..triangles).filter_map(longest).chain(0..3 * triangles) {
            let twin = self.twins[diagonal as usize];
            if twin == UNPAIRED || [diagonal, twin].iter().any(|edge| self.face_of[*edge as usize / 3] != UNPAIRED) {
                continue;
            }
            let edges = [next(diagonal), previous(diagonal), next(twin), previous(twin)];
            let corners = edges.map(at);
            if is_flat_and_convex(corners) {
                self.faces.push(Face { edges, centre: corners.iter().sum::<Vec3>() / 4.0 });
                self.face_of[diagonal as usize / 3] = INSIDE;
                self.face_of[twin as usize / 3] = INSIDE;
            }
        }
        for first in
            (0..triangles).filter(|triangle| self.face_of[*triangle as usize] == UNPAIRED).map(|triangle| 3 * triangle)
        {
            let centre = (at(first) + at(first + 1) + at(first + 2)) / 3.0;
            self.faces.push(Face { edges: [first, first + 1, first + 2, UNPAIRED], centre });
        }
    }

    fn write(&mut self, vertices: &[Vec3], prepared: &mut Faces) {
        for (index, face) in self.faces.iter().enumerate() {
            for edge in [face.edges[0], face.edges[2]] {
                self.face_of[edge as usize / 3] = (FIRST_FACE + index) as u32;
            }
        }
        let at = |edge: u32| vertices[self.corners[edge as usize] as usize];
        let corners = |face: &Face| face.edges.map(|edge| at(if edge == UNPAIRED { face.edges[0] } else { edge }));
        let across = |edge: u32| match self.twins.get(edge as usize) {
            None => INSIDE,
            Some(&UNPAIRED) => NO_FACE,
            Some(twin) => self.face_of[*twin as usize / 3],
        };
        prepared.reserve(self.faces.len());
        prepared
            .clusters
            .extend(self.faces.chunks(CLUSTER_FACES).map(|faces| Aabb::around(faces.iter().flat_map(corners))));
        for faces in self.faces.chunks(8) {
            let mut group = FaceGroup::default();
            for lane in 0..8 {
                let face = faces.get(lane);
                for (corner, position) in face.map_or([at(faces[0].edges[0]); 4], corners).into_iter().enumerate() {
                    (0..3).for_each(|axis| group.corners[corner][axis].0[lane] = position[axis]);
                    group.across[corner].0[lane] = face.map_or(NO_FACE, |face| across(face.edges[corner])) as f32;
                }
            }
            prepared.groups.push(group);
        }
    }
}

fn is_flat_and_convex(corners: [Vec3; 4]) -> bool {
    let sides = [0, 1, 2, 3].map(|side| (corners[(side + 1) % 4] - corners[side]).normalize_or_zero());
    let turns = [0, 1, 2, 3].map(|side| sides[side].cross(sides[(side + 1) % 4]));
    let normal = turns[0].normalize_or_zero();
    turns.iter().all(|turn| turn.dot(normal) > (turn.length() * FLAT_ENOUGH).max(0.01))
}

/// Orders faces so that each run of [`CLUSTER_FACES`] is compact.
fn split_into_clusters(faces: &mut [Face]) {
    if faces.len() > CLUSTER_FACES {
        let bounds = Aabb::around(faces.iter().map(|face| face.centre));
        let axis = (Vec3::from(bounds.max) - Vec3::from(bounds.min)).max_position();
        let middle = (faces.len() / 2).next_multiple_of(CLUSTER_FACES);
        faces.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
        let (low, high) = faces.split_at_mut(middle);
        split_into_clusters(low);
        split_into_clusters(high);
    }
}
