//! A mesh on the GPU: one buffer with its record, clusters, triangles and vertex streams.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use bytemuck::Pod;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};
use half::f16;

use super::clusters::Clustered;
use super::triangle_tree::TriangleTree;
use crate::error::{Result, ensure};
use crate::gpu::shaders::{FURTHEST_TRACED, GpuMesh, Influences, MorphDelta, NO_NORMAL};
use crate::gpu::{Address, Buffer, Gpu, Memory};
use crate::import::mesh_data::{MeshData, MorphTarget, Topology};
use crate::limits::MAX_MESH_BYTES;
use crate::scene::bounds::Bounds;
use crate::scene::retained::Deformation;

/// Of the record and each stream, which lets shaders use wide loads.
const ALIGNMENT: usize = 16;

pub(crate) struct Mesh {
    /// Starts with `record`.
    pub buffer: Buffer,
    pub record: GpuMesh,
    pub topology: Topology,
    pub vertex_count: u32,
    /// Of the full level of detail.
    pub triangle_count: u32,
    /// Whether it is the surface of a solid: without a boundary, and facing outwards.
    pub is_closed: bool,
    /// No edge of the full level of detail is longer.
    pub longest_edge: f32,
    pub rig: Option<Rig>,
    /// Whether rays can meet it: it has triangles, and they lie near enough.
    pub is_traced: bool,
    /// Empty where the driver traces rays.
    pub tree: Tree,
}

/// Where its [`TriangleTree`] lies.
pub(crate) struct Tree {
    pub nodes: Address,
    pub triangles: Address,
    pub levels: Vec<Range<u32>>,
}

/// What a skinned or morphed mesh has besides.
pub(crate) struct Rig {
    pub influences: Address,
    pub influence_sets: u32,
    pub deltas: Address,
    /// Null unless a target changes colours.
    pub color_deltas: Address,
    /// Null unless a target changes texture coordinates.
    pub uv_deltas: Address,
    /// Around the vertices that each joint moves.
    joint_bounds: Vec<Bounds>,
    /// Around the vertices that no joint moves.
    loose_bounds: Bounds,
    /// Around each morph target's offsets.
    pub delta_bounds: Vec<Bounds>,
}

/// The streams of a mesh, one after the other.
#[derive(Default)]
struct Layout<'a> {
    parts: Vec<&'a [u8]>,
    size: usize,
}

impl<'a> Layout<'a> {
    /// The offset of a stream, if it is not empty.
    fn add<T: Pod>(&mut self, values: &'a [T]) -> Option<usize> {
        self.add_all([values])
    }

    /// The same for a stream that comes in pieces.
    fn add_all<T: Pod>(&mut self, pieces: impl IntoIterator<Item = &'a [T]>) -> Option<usize> {
        let (offset, mut end) = (self.size, self.size);
        for piece in pieces {
            self.parts.push(bytemuck::cast_slice(piece));
            end += size_of_val(piece);
        }
        self.size = end.next_multiple_of(ALIGNMENT);
        self.parts.push(&[0; ALIGNMENT][..self.size - end]);
        (end > offset).then_some(offset)
    }
}

impl Mesh {
    pub fn new(gpu: &Gpu, mesh: &MeshData) -> Result<Self> {
        mesh.check()?;
        let vertex_count = mesh.positions.len();
        let uv_sets: Vec<_> = mesh.uv_sets().enumerate().filter(|(_, uvs)| !uvs.is_empty()).collect();
        let morphs_colors = !mesh.colors.is_empty() && mesh.morph_targets.iter().any(|it| !it.colors.is_empty());
        let morphs_uvs = mesh.morph_targets.iter().flat_map(MorphTarget::uv_sets).any(|uvs| !uvs.is_empty());
        let morphed_sets: Vec<_> = uv_sets.iter().map(|(set, _)| *set).filter(|_| morphs_uvs).collect();
        let delta_bytes = size_of::<MorphDelta>() + usize::from(morphs_colors) * 16 + morphed_sets.len() * 8;
        let rig_bytes =
            vertex_count * mesh.morph_targets.len() * delta_bytes + mesh.joints.len() * size_of::<Influences>();
        ensure!(
            rig_bytes <= MAX_MESH_BYTES,
            Limit,
            "a mesh's joints and morph targets take at most {MAX_MESH_BYTES} bytes"
        );

        let Clustered { triangles, clusters, lods } = Clustered::new(mesh);
        let full_clusters = &clusters[..lods[0].cluster_count as usize];
        let triangle_count = full_clusters.iter().map(|cluster| cluster.triangle_count).sum();
        let full_triangles = &triangles[..triangle_count as usize];
        let bounds: Bounds = mesh.positions.iter().copied().map(Vec3::from).collect();
        let is_near = (bounds.center().abs() + bounds.extent()).cmplt(Vec3::splat(FURTHEST_TRACED)).all();
        let is_traced = mesh.topology == Topology::Triangles && triangle_count > 0 && is_near;
        let needs_tree = is_traced && !gpu.capabilities().ray_tracing;
        let tree = TriangleTree::new(mesh.positions, if needs_tree { full_triangles } else { &[] });
        let normals: Vec<_> = mesh.normals.iter().map(|normal| pack_normal(Vec3::from(*normal))).collect();
        let tangents: Vec<_> = mesh
            .tangents
            .iter()
            .map(|[x, y, z, w]| pack_direction(Vec3::new(*x, *y, *z)) & !1 | u32::from(*w < 0.0))
            .collect();
        let colors: Vec<_> =
            mesh.colors.iter().map(|color| color.map(|it| f16::from_f32(it.clamp(0.0, f16::MAX.into())))).collect();
        let (influences, deltas) = (influences(mesh), deltas(mesh));
        let targets = || mesh.morph_targets.iter();
        let color_deltas = joined(targets().filter(|_| morphs_colors).map(|target| target.colors), vertex_count);
        let uv_deltas = targets().flat_map(|it| morphed_sets.iter().map(|set| it.uv_sets().nth(*set).unwrap_or(&[])));
        let uv_deltas = joined(uv_deltas, vertex_count);

        let (mut layout, placeholder) = (Layout::default(), [GpuMesh::default()]);
        layout.add(&placeholder);
        let offsets = [
            layout.add(&clusters),
            layout.add(&triangles),
            layout.add(mesh.positions),
            layout.add(&normals),
            layout.add(&tangents),
            layout.add_all(uv_sets.iter().map(|(_, uvs)| *uvs)),
            layout.add(&colors),
        ];
        let rig_offsets =
            [layout.add(&influences), layout.add(&deltas), layout.add(&color_deltas), layout.add(&uv_deltas)];
        let tree_offsets = [layout.add(&tree.nodes), layout.add(&tree.triangles)];
        let buffer = Buffer::new(gpu, "mesh", layout.size, Memory::Streamed)?;
        let start = buffer.address();
        let address = |offset: Option<usize>| offset.map(|offset| start.offset(offset)).unwrap_or_default();
        let [at_clusters, at_triangles, positions, normals, tangents, uvs, colors] = offsets.map(address);
        let mut record = GpuMesh {
            center: bounds.center(),
            extent: bounds.extent(),
            lod_count: lods.len() as u32,
            corners: mesh.topology.corners() as u32,
            clusters: at_clusters,
            triangles: at_triangles,
            positions,
            normals,
            tangents,
            uvs,
            uv_sets: uv_sets.iter().map(|(set, _)| 1 << set).sum(),
            vertex_count: vertex_count as u32,
            colors,
            full_triangles: triangle_count,
            ..Default::default()
        };
        record.lods[..lods.len()].copy_from_slice(&lods);
        layout.parts[0] = bytemuck::bytes_of(&record);

        gpu.stream_to_buffer(&layout.parts, &buffer)?;
        let [nodes, leaves] = tree_offsets.map(address);
        Ok(Self {
            buffer,
            record,
            topology: mesh.topology,
            vertex_count: vertex_count as u32,
            triangle_count,
            longest_edge: full_clusters.iter().map(|it| 2.0 * it.extent.length()).fold(0.0, f32::max),
            is_closed: mesh.lods.is_empty() && is_closed(mesh.positions, full_triangles),
            is_traced,
            tree: Tree { nodes, triangles: leaves, levels: tree.levels },
            rig: (rig_bytes > 0).then(|| Rig::new(mesh, &influences, rig_offsets.map(address))),
        })
    }

    /// The most clusters that one instance draws.
    pub fn cluster_count(&self) -> u32 {
        self.record.lods.iter().map(|lod| lod.cluster_count).max().unwrap_or(0)
    }
}

impl Rig {
    fn new(mesh: &MeshData, influences: &[Influences], streams: [Address; 4]) -> Self {
        let [at_influences, deltas, color_deltas, uv_deltas] = streams;
        let sets = influences.len() / mesh.positions.len();
        let (mut joint_bounds, mut loose_bounds) = (Vec::new(), Bounds::EMPTY);
        for (vertex, position) in mesh.positions.iter().enumerate() {
            let point = Bounds::point(Vec3::from(*position));
            let joints = mesh.joints[vertex * sets..][..sets].as_flattened().iter().map(|joint| usize::from(*joint));
            let weights = influences[vertex * sets..][..sets].iter().flat_map(|set| set.weights);
            let mut is_loose = true;
            for (joint, _) in joints.zip(weights).filter(|(_, weight)| *weight > 0.0) {
                joint_bounds.resize(joint_bounds.len().max(joint + 1), Bounds::EMPTY);
                (joint_bounds[joint], is_loose) = (joint_bounds[joint].union(point), false);
            }
            if is_loose {
                loose_bounds = loose_bounds.union(point);
            }
        }
        let around = |offsets: &[[f32; 3]]| offsets.iter().copied().map(Vec3::from).chain([Vec3::ZERO]).collect();
        let delta_bounds = mesh.morph_targets.iter().map(|target| around(target.positions)).collect();
        Self {
            influences: at_influences,
            influence_sets: sets as u32,
            deltas,
            color_deltas,
            uv_deltas,
            joint_bounds,
            loose_bounds,
            delta_bounds,
        }
    }

    /// A box around the deformed mesh. A skinned vertex is an average of where its joints would put it,
    /// so it lies within the union of their boxes.
    pub fn bounds(&self, deformation: &Deformation) -> Bounds {
        let (mut least, mut most) = (Vec3::ZERO, Vec3::ZERO);
        for (offsets, weight) in self.delta_bounds.iter().zip(&deformation.weights) {
            let (a, b) = (offsets.min * *weight, offsets.max * *weight);
            (least, most) = (least + a.min(b), most + a.max(b));
        }
        let matrices = deformation.joints.iter().map(Mat4::from_cols_array).chain(std::iter::repeat(Mat4::IDENTITY));
        let boxes = self.joint_bounds.iter().zip(matrices).chain([(&self.loose_bounds, Mat4::IDENTITY)]);
        let moved = |(bounds, matrix): (&Bounds, Mat4)| {
            Bounds { min: bounds.min + least, max: bounds.max + most }.transformed(&matrix)
        };
        boxes.filter(|(bounds, _)| !bounds.is_empty()).map(moved).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// Each edge adds a hash of its ends' positions, which the same edge run backwards takes away again.
fn is_closed(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> bool {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    // Adding zero turns -0 into 0.
    let hashes: Vec<u64> =
        positions.iter().map(|position| hasher.hash_one(position.map(|it| (it + 0.0).to_bits()))).collect();
    let edge =
        |from: u64, to: u64| from.wrapping_mul(to.rotate_left(32)).wrapping_sub(to.wrapping_mul(from.rotate_left(32)));
    let (mut boundary, mut volume) = (0u64, 0.0);
    for corners in triangles {
        let ([a, b, c], [p, q, r]) =
            (corners.map(|at| hashes[at as usize]), corners.map(|at| Vec3::from(positions[at as usize]).as_dvec3()));
        boundary = boundary.wrapping_add(edge(a, b)).wrapping_add(edge(b, c)).wrapping_add(edge(c, a));
        volume += p.dot(q.cross(r));
    }
    boundary == 0 && volume > 0.0
}

/// With each vertex's weights scaled to sum to 1.
fn influences(mesh: &MeshData) -> Vec<Influences> {
    let sets = (mesh.joints.len() / mesh.positions.len()).max(1);
    let of_vertices = mesh.joints.chunks(sets).zip(mesh.weights.chunks(sets));
    of_vertices
        .flat_map(|(joints, weights)| {
            let sum = weights.as_flattened().iter().map(|weight| weight.max(0.0)).sum::<f32>().max(f32::MIN_POSITIVE);
            joints.iter().zip(weights).map(move |(joints, weights)| Influences {
                joints: UVec2::from_array(bytemuck::cast(*joints)),
                weights: weights.map(|weight| weight.max(0.0) / sum),
            })
        })
        .collect()
}

fn deltas(mesh: &MeshData) -> Vec<MorphDelta> {
    let at = |values: &[[f32; 3]], vertex: usize| values.get(vertex).copied().map_or(Vec3::ZERO, Vec3::from);
    let targets =
        mesh.morph_targets.iter().flat_map(|target| (0..mesh.positions.len()).map(move |vertex| (target, vertex)));
    targets
        .map(|(target, vertex)| MorphDelta {
            position: at(target.positions, vertex),
            normal: at(target.normals, vertex),
            tangent: at(target.tangents, vertex),
        })
        .collect()
}

/// The lists one after the other, with zeros for an empty one.
fn joined<'a, T: Pod>(lists: impl Iterator<Item = &'a [T]>, len: usize) -> Vec<T> {
    lists.flat_map(|list| list.iter().copied().chain(std::iter::repeat(T::zeroed())).take(len)).collect()
}

fn pack_normal(normal: Vec3) -> u32 {
    normal.try_normalize().map_or(NO_NORMAL, pack_direction)
}

/// As the shaders' function of the same name.
fn pack_direction(direction: Vec3) -> u32 {
    let direction = direction.normalize_or(Vec3::Z);
    let on_octahedron = direction / direction.abs().element_sum();
    let signs = Vec2::select(on_octahedron.xy().cmpge(Vec2::ZERO), Vec2::ONE, Vec2::NEG_ONE);
    let point = if direction.z >= 0.0 { on_octahedron.xy() } else { (1.0 - on_octahedron.yx().abs()) * signs };
    bytemuck::cast(point.to_array().map(|value| (value * 32767.0).round() as i16))
}
