//! A mesh on the GPU: one buffer with its record, clusters, triangles and vertex streams.

use std::ops::Range;

use bytemuck::Pod;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};
use half::f16;
use parking_lot::Mutex;

use super::box_tree::BoxTree;
use super::clusters::{Clustered, RayLevel};
use crate::error::{Result, ensure};
use crate::gpu::shaders::{FURTHEST_TRACED, GpuMesh, Influences, MorphDelta, NO_NORMAL};
use crate::gpu::{Address, Buffer, Gpu, Memory};
use crate::import::mesh_data::{MeshData, MorphTarget, Topology};
use crate::import::workers::Crew;
use crate::limits::MAX_MESH_BYTES;
use crate::scene::bounds::Bounds;
use crate::scene::retained::Deformation;

/// Of the record and each stream, which lets shaders use wide loads.
const ALIGNMENT: usize = 16;
/// A thread takes so many vertices at a time.
const SHARED_VERTICES: usize = 1 << 16;

pub(crate) struct Mesh {
    /// Starts with `record`.
    pub buffer: Buffer,
    pub record: GpuMesh,
    pub topology: Topology,
    pub vertex_count: u32,
    /// Of the full level of detail.
    pub triangle_count: u32,
    /// Of all levels, so no instance draws more.
    pub cluster_count: u32,
    /// Whether it is the surface of a solid: without a boundary, and facing outwards.
    pub is_closed: bool,
    /// No edge that a ray can meet is longer.
    pub longest_edge: f32,
    pub rig: Option<Rig>,
    /// Whether rays can meet it: it has triangles, and they lie near enough.
    pub is_traced: bool,
    /// The full one first.
    pub shapes: Vec<RayShape>,
    /// None unless it is dynamic.
    pub updates: Option<Mutex<Updates>>,
}

/// What the host has made of a dynamic mesh.
#[derive(Clone, Copy)]
pub(crate) struct Updates {
    /// As the device has it now.
    pub record: GpuMesh,
    /// Room for the positions that the last frame had.
    pub earlier_positions: Address,
    /// The pools' count of frames when those were copied.
    pub copied_after: Option<u64>,
    /// Count the updates, and those of its indices.
    pub revisions: [u64; 2],
}

/// A level of detail that rays can meet.
pub(crate) struct RayShape {
    pub level: RayLevel,
    /// Empty where the driver traces rays.
    pub tree: Tree,
}

/// Where its [`BoxTree`] lies, and its triangles in the order of the leaves: three vertices, and the index.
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
    /// `mesh` must have been checked.
    pub fn new(gpu: &Gpu, mesh: &MeshData, clustered: &Clustered, crew: &Crew) -> Result<Self> {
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

        let Clustered { triangles, clusters, runs, ray_levels, is_closed } = clustered;
        let triangle_count = ray_levels[0].triangle_count;
        let bounds: Bounds = mesh.positions.iter().copied().map(Vec3::from).collect();
        let is_near = (bounds.center().abs() + bounds.extent()).cmplt(Vec3::splat(FURTHEST_TRACED)).all();
        let is_traced = mesh.topology == Topology::Triangles && triangle_count > 0 && is_near;
        let needs_tree = is_traced && !gpu.capabilities().ray_tracing;
        let tree_of = |level: &RayLevel| {
            let (first, count) = (level.first_triangle, if needs_tree { level.triangle_count } else { 0 });
            let corners = triangles.range(first as usize..(first + count) as usize);
            let tree = BoxTree::of_triangles(mesh.positions, &corners, crew);
            let leaves: Vec<_> = tree
                .items
                .iter()
                .map(|at| (corners[*at as usize], first + at))
                .map(|([a, b, c], at)| [a, b, c, at])
                .collect();
            (tree, leaves)
        };
        let trees: Vec<_> = ray_levels.iter().map(tree_of).collect();
        let pack =
            |normals: &[[f32; 3]]| normals.iter().map(|normal| pack_normal(Vec3::from(*normal))).collect::<Vec<_>>();
        let normals = crew.map(mesh.normals.chunks(SHARED_VERTICES), pack);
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
            layout.add(clusters),
            layout.add(runs),
            layout.add(mesh.positions),
            layout.add_all(normals.iter().map(Vec::as_slice)),
            layout.add(&tangents),
            layout.add_all(uv_sets.iter().map(|(_, uvs)| *uvs)),
            layout.add(&colors),
        ];
        let earlier_positions = layout.add(if mesh.dynamic { mesh.positions } else { &[] });
        let rig_offsets =
            [layout.add(&influences), layout.add(&deltas), layout.add(&color_deltas), layout.add(&uv_deltas)];
        let tree_offsets: Vec<_> =
            trees.iter().map(|(tree, leaves)| [layout.add(&tree.nodes), layout.add(leaves)]).collect();
        // The triangles come last, and are unpacked on their way.
        let at_triangle = |index: usize| layout.size + index * size_of::<[u32; 3]>();
        let buffer = Buffer::new(gpu, "mesh", at_triangle(triangles.count()), Memory::Streamed)?;
        let start = buffer.address();
        let address = |offset: Option<usize>| offset.map(|offset| start.offset(offset)).unwrap_or_default();
        let [at_clusters, at_runs, positions, normals, tangents, uvs, colors] = offsets.map(address);
        let record = GpuMesh {
            center: bounds.center(),
            extent: bounds.extent(),
            run_count: runs.len() as u32,
            runs: at_runs,
            has_levels: runs.iter().any(|run| run.error >= 0.0).into(),
            has_ray_levels: (ray_levels.len() > 1).into(),
            corners: mesh.topology.corners() as u32,
            clusters: at_clusters,
            triangles: start.offset(layout.size),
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
        layout.parts[0] = bytemuck::bytes_of(&record);

        gpu.stream_to_buffer(&layout.parts, &buffer, 0)?;
        let send =
            |first| gpu.stream_to_buffer(&[bytemuck::cast_slice(&triangles.chunk(first))], &buffer, at_triangle(first));
        crew.map(triangles.chunk_starts(), send).into_iter().collect::<Result<()>>()?;
        let shapes = ray_levels.iter().zip(&trees).zip(tree_offsets).map(|((level, (tree, _)), offsets)| {
            let [nodes, triangles] = offsets.map(address);
            RayShape { level: *level, tree: Tree { nodes, triangles, levels: tree.levels.clone() } }
        });
        Ok(Self {
            buffer,
            record,
            topology: mesh.topology,
            vertex_count: vertex_count as u32,
            triangle_count,
            cluster_count: clusters.len() as u32,
            longest_edge: ray_levels.iter().map(|level| level.longest_edge).fold(0.0, f32::max),
            is_closed: *is_closed,
            is_traced,
            shapes: shapes.collect(),
            rig: (rig_bytes > 0).then(|| Rig::new(mesh, &influences, rig_offsets.map(address))),
            updates: mesh.dynamic.then(|| {
                Mutex::new(Updates {
                    record,
                    earlier_positions: address(earlier_positions),
                    copied_after: None,
                    revisions: [0; 2],
                })
            }),
        })
    }

    /// With the bounds that updates have given it.
    pub fn current_record(&self) -> GpuMesh {
        self.updates.as_ref().map_or(self.record, |updates| updates.lock().record)
    }

    /// See [`Updates::revisions`].
    pub fn revisions(&self) -> [u64; 2] {
        self.updates.as_ref().map_or([0; 2], |updates| updates.lock().revisions)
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
