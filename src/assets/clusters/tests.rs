use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::Vec3;

use super::Clustered;
use super::grouping::place_of;
use crate::gpu::shaders::CLUSTER_TRIANGLES;
use crate::import::mesh_data::MeshData;
use crate::import::workers::Crew;

fn cluster(positions: &[[f32; 3]], indices: &[u32]) -> Clustered {
    Clustered::new(&MeshData { positions, indices, ..MeshData::default() }, &Crew::new(2))
}

fn hills(side: u32, scale: f32) -> (Vec<[f32; 3]>, Vec<u32>) {
    let (row, at) = (side + 1, |x: f32, z: f32| [x, (x * 0.3).sin() * (z * 0.2).cos(), z].map(|it| it * scale));
    let quads = (0..side * row).filter(|at| at % row != side);
    let indices = quads.flat_map(|at| [at, at + row, at + 1, at + 1, at + row, at + row + 1]).collect();
    ((0..row * row).map(|index| at((index % row) as f32, (index / row) as f32)).collect(), indices)
}

/// What is drawn where `allowed` gives the error for a box's centre and extent.
fn cut(made: &Clustered, allowed: impl Fn(Vec3, Vec3) -> f32) -> Vec<[u32; 3]> {
    let all = made.triangles.range(0..made.triangles.count());
    let runs = made.runs.iter().filter(|run| {
        run.error < allowed(run.center, run.extent)
            && run.coarser_error >= allowed(run.coarser_center, run.coarser_extent)
    });
    let clusters = runs.flat_map(|run| &made.clusters[run.first_cluster as usize..][..run.cluster_count as usize]);
    clusters.flat_map(|it| &all[it.first_triangle as usize..][..it.triangle_count as usize]).copied().collect()
}

/// The edges that no other runs against.
fn border(triangles: &[[u32; 3]], positions: &[[f32; 3]]) -> Vec<([[u32; 3]; 2], i32)> {
    let mut counts = HashMap::new();
    for corners in triangles.iter().map(|corners| corners.map(|at| place_of(positions[at as usize]))) {
        for (from, to) in (0..3).map(|at| (corners[at], corners[(at + 1) % 3])) {
            *counts.entry([from.min(to), from.max(to)]).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    let mut open: Vec<_> = counts.into_iter().filter(|(_, count)| *count != 0).collect();
    open.sort_unstable();
    open
}

fn area(triangles: &[[u32; 3]], positions: &[[f32; 3]]) -> f32 {
    let corners = triangles.iter().map(|corners| corners.map(|at| Vec3::from(positions[at as usize])));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

#[test]
fn every_cut_has_the_full_meshs_border_and_no_other() {
    // Large enough to be shared among threads at every step.
    let (positions, indices) = hills(270, 1.0);
    let (made, full) = (cluster(&positions, &indices), indices.as_chunks().0);
    let (expected, mut finer) = (border(full, &positions), full.len() + 1);
    for slope in [0.0, 0.002, 0.01, 0.05, 1.0] {
        let drawn = cut(&made, |center, extent| slope * (center.x - extent.x + 20.0));
        assert!(border(&drawn, &positions) == expected && drawn.len() < finer, "{} triangles at {slope}", drawn.len());
        finer = drawn.len();
    }
    assert!(finer < full.len() / 40);
    assert_eq!(made.ray_levels.len(), 3);
    for level in &made.ray_levels {
        let first = level.first_triangle as usize;
        assert!(border(&made.triangles.range(first..first + level.triangle_count as usize), &positions) == expected);
    }
}

#[test]
fn needles_and_leaves_with_two_faces_keep_their_area_at_any_distance() {
    let needle = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]];
    let leaf = [[0, 1, 3], [1, 2, 3], [0, 3, 1], [1, 3, 2]];
    for faces in [needle, leaf] {
        let mut random = fastrand::Rng::with_seed(1);
        let corners = [Vec3::ZERO, Vec3::X * 0.01, Vec3::Y * 0.01, Vec3::Z * 0.3];
        let places = (0..2000).map(|_| Vec3::new(random.f32(), random.f32(), random.f32()) * 5.0);
        let positions: Vec<_> = places.flat_map(|place| corners.map(|it| (it + place).to_array())).collect();
        let triangles: Vec<_> = (0..2000).flat_map(|at| faces.map(|face| face.map(|it| it + 4 * at))).collect();
        let coarsest = cut(&cluster(&positions, triangles.as_flattened()), |_, _| 1e30);
        assert!(area(&coarsest, &positions) > 0.8 * area(&triangles, &positions));
    }
}

#[test]
fn a_large_fan_keeps_its_triangles_in_full_clusters() {
    let count = 10_000;
    let rim = (0..count).map(|at| (at as f32 / count as f32 * TAU).sin_cos());
    let positions: Vec<_> = rim.map(|(y, x)| [x, y, 0.0]).chain([[0.0, 0.0, 1.0]]).collect();
    let triangles: Vec<_> = (0..count).map(|at| [at, (at + 1) % count, count]).collect();
    let made = cluster(&positions, triangles.as_flattened());
    let mut full = cut(&made, |_, _| 0.0);
    full.iter_mut().for_each(|corners| {
        let hub = corners.iter().position(|at| *at == count).unwrap();
        corners.rotate_left((hub + 1) % 3);
    });
    full.sort_unstable();
    assert_eq!(full, triangles);
    assert_eq!(made.clusters.len() as u32, count.div_ceil(CLUSTER_TRIANGLES));
}

#[test]
fn a_vast_mesh_has_the_cones_and_errors_of_a_small_one() {
    let [small, vast] = [1.0, 2f32.powi(100)].map(|scale| {
        let (positions, indices) = hills(16, scale);
        let made = cluster(&positions, &indices);
        let cones: Vec<_> = made.clusters.iter().map(|cluster| (cluster.cone_axis, cluster.cone_cutoff)).collect();
        (cones, made.runs.iter().map(|run| run.error.max(0.0) / scale).collect::<Vec<_>>())
    });
    assert!(small.0[0].0.y > 0.9 && small.1.len() > 2);
    assert_eq!(small, vast);
}

#[test]
fn an_entry_gives_the_same_mesh_and_is_refused_if_an_index_is_out_of_range() {
    let ((positions, indices), crew) = (hills(40, 1.0), &Crew::new(1));
    let (mesh, made) =
        (MeshData { positions: &positions, indices: &indices, ..MeshData::default() }, cluster(&positions, &indices));
    let (clusters, expected) = (made.clusters.clone(), area(&cut(&made, |_, _| 0.5), &positions));
    let entry = made.into_entry(&mesh, crew);
    let read = Clustered::from_entry(&entry, &mesh, crew).unwrap();
    assert!(read.clusters == clusters && (area(&cut(&read, |_, _| 0.5), &positions) / expected - 1.0).abs() < 1e-4);

    assert!(Clustered::from_entry(&entry, &MeshData { positions: &positions[1..], ..mesh }, crew).is_none());
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut spoiled = entry.clone();
        spoiled[random.usize(..entry.len())] = random.u8(..);
        let Some(read) = Clustered::from_entry(&spoiled, &mesh, crew) else { continue };
        assert!(cut(&read, |_, _| 0.5).as_flattened().iter().all(|at| (*at as usize) < positions.len()));
    }
}
