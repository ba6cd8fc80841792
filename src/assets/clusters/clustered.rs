//! A mesh's clusters, runs and triangles as the device holds them.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use xxhash_rust::xxh3::xxh3_64;

use super::cutting::{Cutter, Meshlet};
use super::grouping::place_of;
use super::hierarchy::{self, Detail, MeshletRun, add_runs};
use super::triangles::{CHUNK_TRIANGLES, Triangles};
use crate::gpu::shaders::{CLUSTER_TRIANGLES, Cluster, RAY_LEVEL_ALIGNMENT, RAY_LEVELS, Run};
use crate::import::mesh_data::{MeshData, Topology};
use crate::import::workers::Crew;
use crate::scene::bounds::Bounds;

/// Rays gain little from fewer triangles than this.
const FEWEST_TO_THIN: usize = 8192;
/// Each of their levels has at most one triangle in so many of the one before.
const THINNING: usize = 8;

/// Triangles that follow one another, and are the whole mesh at one error.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct RayLevel {
    pub first_triangle: u32,
    pub triangle_count: u32,
    pub error: f32,
    /// No edge is longer.
    pub longest_edge: f32,
}

pub(crate) struct Clustered {
    /// The full level comes first.
    pub triangles: Triangles,
    /// In the order of their runs.
    pub clusters: Vec<Cluster>,
    pub runs: Vec<Run>,
    /// The full one, and any coarser ones.
    pub ray_levels: Vec<RayLevel>,
    /// Whether it is the surface of a solid: without a boundary, and facing outwards.
    pub is_closed: bool,
}

/// What is flat at rest may not stay so, so meshes that deform keep every triangle.
pub(super) fn gets_hierarchy(mesh: &MeshData) -> bool {
    let is_rigid = mesh.joints.is_empty() && mesh.morph_targets.is_empty();
    mesh.generate_lods && mesh.lods.is_empty() && is_rigid && mesh.topology == Topology::Triangles
}

impl Clustered {
    /// `mesh` must have been checked.
    pub fn new(mesh: &MeshData, crew: &Crew) -> Self {
        let in_order: Vec<u32> = (0..if mesh.indices.is_empty() { mesh.positions.len() as u32 } else { 0 }).collect();
        let (indices, cutter) = (if mesh.indices.is_empty() { &in_order } else { mesh.indices }, Cutter::new(mesh));
        if mesh.dynamic {
            return Self::in_order(mesh, indices);
        }
        let is_closed =
            mesh.topology == Topology::Triangles && mesh.lods.is_empty() && is_closed(mesh.positions, indices, crew);
        let full = cutter.cut(indices, crew);
        if !gets_hierarchy(mesh) {
            return Self::of(hosts_levels(&cutter, full, crew), 0, is_closed);
        }
        Self::of(hierarchy::build(&cutter, full, !is_closed || mesh.normals.is_empty(), crew), RAY_LEVELS, is_closed)
    }

    /// For a mesh whose indices must keep their places, and whose shape can change.
    fn in_order(mesh: &MeshData, indices: &[u32]) -> Self {
        const RUN_CLUSTERS: usize = 32;
        let triangles: Vec<_> = indices.chunks(mesh.topology.corners()).map(Topology::as_triangle).collect();
        let cluster = |(index, triangles): (u32, &[[u32; 3]])| {
            let bounds: Bounds =
                triangles.as_flattened().iter().map(|at| Vec3::from(mesh.positions[*at as usize])).collect();
            let (first_triangle, triangle_count) = (index * CLUSTER_TRIANGLES, triangles.len() as u32);
            Cluster {
                center: bounds.center(),
                extent: bounds.extent(),
                first_triangle,
                triangle_count,
                cone_axis: Vec3::Z,
                cone_cutoff: 1.0,
            }
        };
        let clusters: Vec<_> = (0..).zip(triangles.chunks(CLUSTER_TRIANGLES as usize)).map(cluster).collect();
        let full = Run { error: -1.0, least_error: -1.0, coarser_error: f32::MAX, ..Run::default() };
        let run = |(index, run): (u32, &[Cluster])| Run {
            first_cluster: index * RUN_CLUSTERS as u32,
            cluster_count: run.len() as u32,
            ..full
        };
        let longest_edge = clusters.iter().map(|it| 2.0 * it.extent.length()).fold(0.0, f32::max);
        Self {
            runs: (0..).zip(clusters.chunks(RUN_CLUSTERS)).map(run).collect(),
            ray_levels: vec![RayLevel { triangle_count: triangles.len() as u32, longest_edge, ..RayLevel::default() }],
            triangles: Triangles::Plain(triangles),
            clusters,
            is_closed: false,
        }
    }

    fn of(mut runs: Vec<MeshletRun>, ray_levels: u32, is_closed: bool) -> Self {
        runs.sort_by(|a, b| a.coarser.error.total_cmp(&b.coarser.error));
        let size_of_run = |run: &MeshletRun| run.meshlets.iter().map(|it| it.triangles().len()).sum::<usize>();
        let sizes: Vec<_> = runs.iter().map(size_of_run).collect();
        let (mut triangles, mut firsts) =
            (Vec::with_capacity(sizes.iter().sum::<usize>() / 8 * 9), vec![0; runs.len()]);
        for is_full in [true, false] {
            for (run, first) in runs.iter().zip(&mut firsts).filter(|(run, _)| (run.own.error < 0.0) == is_full) {
                *first = triangles.len();
                run.meshlets.iter().for_each(|meshlet| triangles.extend(meshlet.triangles()));
            }
        }

        let (mut clusters, mut records) = (Vec::new(), Vec::new());
        for (run, mut first) in runs.iter().zip(firsts) {
            let bounds = run.meshlets.iter().fold(run.own.bounds, |all, meshlet| all.union(meshlet.bounds));
            records.push(Run {
                center: bounds.center(),
                extent: bounds.extent(),
                error: run.own.error,
                coarser_center: run.coarser.bounds.center(),
                coarser_extent: run.coarser.bounds.extent(),
                coarser_error: run.coarser.error,
                first_cluster: clusters.len() as u32,
                cluster_count: run.meshlets.len() as u32,
                ..Run::default()
            });
            for meshlet in &run.meshlets {
                clusters.push(meshlet.record(first));
                first += meshlet.triangles().len();
            }
        }
        records.iter_mut().rev().fold(f32::MAX, |least, run| {
            run.least_error = least.min(run.error);
            run.least_error
        });

        let cut_at = |error: f32| {
            runs.iter().zip(&sizes).filter(move |(it, _)| it.own.error < error && error <= it.coarser.error)
        };
        let count_at = |error: f32| cut_at(error).map(|(_, size)| size).sum::<usize>();
        let level_at = |error: f32, first: usize| RayLevel {
            first_triangle: first as u32,
            triangle_count: count_at(error) as u32,
            error,
            longest_edge: cut_at(error)
                .flat_map(|(it, _)| &it.meshlets)
                .map(|it| 2.0 * it.bounds.extent().length())
                .fold(0.0, f32::max),
        };
        let mut levels = vec![level_at(0.0, 0)];
        for _ in 0..ray_levels {
            let finer = levels[levels.len() - 1].triangle_count as usize;
            let just_past = |run: &MeshletRun| run.coarser.error.next_up().max(f32::MIN_POSITIVE);
            let found =
                runs.partition_point(|run| run.coarser.error < f32::MAX && count_at(just_past(run)) > finer / THINNING);
            let Some(run) = runs.get(found).filter(|run| finer >= FEWEST_TO_THIN && run.coarser.error < f32::MAX)
            else {
                break;
            };
            triangles.resize(triangles.len().next_multiple_of(RAY_LEVEL_ALIGNMENT as usize), [0; 3]);
            levels.push(level_at(just_past(run), triangles.len()));
            cut_at(just_past(run))
                .flat_map(|(it, _)| &it.meshlets)
                .for_each(|meshlet| triangles.extend(meshlet.triangles()));
        }
        Self { triangles: Triangles::Plain(triangles), clusters, runs: records, ray_levels: levels, is_closed }
    }
}

/// Each is chosen for the whole of an instance.
fn hosts_levels(cutter: &Cutter, full: Vec<Meshlet>, crew: &Crew) -> Vec<MeshletRun> {
    let bounds: Bounds = cutter.mesh.positions.iter().copied().map(Vec3::from).collect();
    let (mut runs, mut own, mut meshlets) = (Vec::new(), Detail::FULL, full);
    for lod in cutter.mesh.lods {
        // It may lie a rounding error below the finer level's.
        let coarser = Detail { bounds, error: lod.error.max(own.error).max(0.0) };
        add_runs(&mut runs, meshlets.into_iter().map(|meshlet| (own, meshlet)), coarser);
        (own, meshlets) = (coarser, cutter.cut(lod.indices, crew));
    }
    add_runs(&mut runs, meshlets.into_iter().map(|meshlet| (own, meshlet)), Detail::NEVER);
    runs
}

/// Each edge adds a hash of its ends' positions, which the same edge run backwards takes away again.
fn is_closed(positions: &[[f32; 3]], indices: &[u32], crew: &Crew) -> bool {
    let edge =
        |from: u64, to: u64| from.wrapping_mul(to.rotate_left(32)).wrapping_sub(to.wrapping_mul(from.rotate_left(32)));
    let add = |(boundary, volume): (u64, f64), (more, larger)| (boundary.wrapping_add(more), volume + larger);
    let of_triangle = |corners: &[u32; 3]| {
        let corners = corners.map(|at| positions[at as usize]);
        let [a, b, c] = corners.map(|it| xxh3_64(bytemuck::bytes_of(&place_of(it))));
        let [p, q, r] = corners.map(|it| Vec3::from(it).as_dvec3());
        (edge(a, b).wrapping_add(edge(b, c)).wrapping_add(edge(c, a)), p.dot(q.cross(r)))
    };
    let sums =
        crew.map(indices.as_chunks().0.chunks(CHUNK_TRIANGLES), |it| it.iter().map(of_triangle).fold((0, 0.0), add));
    let (boundary, volume) = sums.into_iter().fold((0, 0.0), add);
    boundary == 0 && volume > 0.0
}
