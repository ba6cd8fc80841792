//! The frame protocol, the settings and bad input.

use fastrand::Rng;
use fra::culling::{Aabb, ClipDepth, CullingSystem, Error, Frustum, MAX_BUFFER_SIZE, OccluderMesh, Settings, SimdPath};
use fra::glam::camera::rh::proj::directx;
use fra::glam::{Mat4, Vec3};

use super::scenes::{self, cube};
use crate::support::allocations::allocations_in;

const WALL: Aabb = Aabb { min: [-4.0, -4.0, -11.0], max: [4.0, 4.0, -10.0] };
const HIDDEN: Aabb = Aabb { min: [-1.0, -1.0, -22.0], max: [1.0, 1.0, -20.0] };
const IN_FRONT: Aabb = Aabb { min: [-1.0, -1.0, -6.0], max: [1.0, 1.0, -5.0] };
const OUTSIDE: Aabb = Aabb { min: [50.0, -1.0, -6.0], max: [51.0, 1.0, -5.0] };
const QUAD: [u32; 6] = [0, 1, 2, 0, 2, 3];

fn camera() -> Mat4 {
    directx::perspective(1.0, 16.0 / 9.0, 0.1, 100.0)
}

fn quad(z: f32) -> [Vec3; 4] {
    [(-4.0, -4.0), (4.0, -4.0), (4.0, 4.0), (-4.0, 4.0)].map(|(x, y)| Vec3::new(x, y, z))
}

fn with(settings: Settings) -> CullingSystem {
    let mut culler = CullingSystem::new();
    culler.set_settings(&settings).unwrap();
    culler
}

fn steady() -> CullingSystem {
    with(Settings { adaptive: false, ..Default::default() })
}

fn frame(culler: &mut CullingSystem, submit: impl FnOnce(&mut CullingSystem) -> fra::culling::Result<()>) {
    culler.begin_frame(camera(), Vec3::ZERO).unwrap();
    submit(culler).unwrap();
    culler.finalize().unwrap();
}

fn sees(culler: &CullingSystem) -> [bool; 3] {
    [IN_FRONT, HIDDEN, OUTSIDE].map(|aabb| culler.is_visible(&aabb))
}

#[test]
fn calls_out_of_order_fail_or_answer_visible() {
    let mut culler = steady();
    assert!(matches!((culler.submit_box(&WALL), culler.finalize()), (Err(Error::NoFrame), Err(Error::NoFrame))));
    assert_eq!(sees(&culler), [true; 3]);

    frame(&mut culler, |culler| culler.submit_box(&WALL));
    assert!(matches!((culler.submit_box(&WALL), culler.finalize()), (Err(Error::Finalized), Err(Error::Finalized))));
    assert_eq!(sees(&culler), [true, false, false]);

    // The last frame's buffer counts neither before finalizing, nor in a frame with no occluders.
    culler.begin_frame(camera(), Vec3::ZERO).unwrap();
    assert_eq!(sees(&culler), [true, true, false]);
    culler.finalize().unwrap();
    assert_eq!(sees(&culler), [true, true, false]);

    for bad in [Mat4::NAN, Mat4::ZERO, Mat4::from_scale(Vec3::new(1.0, 0.0, 1.0))] {
        frame(&mut culler, |culler| culler.submit_box(&WALL));
        assert!(culler.begin_frame(bad, Vec3::ZERO).is_err());
        assert_eq!(sees(&culler), [true; 3]);
    }
}

#[test]
fn bad_boxes_are_visible_and_are_refused_as_occluders() {
    for simd in SimdPath::available() {
        let mut culler = with(Settings { adaptive: false, simd, ..Default::default() });
        let mut bad = Vec::new();
        for (aabb, index) in [HIDDEN, OUTSIDE].into_iter().flat_map(|aabb| (0..6).map(move |index| (aabb, index))) {
            for value in [f32::NAN, if index < 3 { f32::INFINITY } else { -99.0 }] {
                let mut floats: [f32; 6] = bytemuck::cast(aabb);
                floats[index] = value;
                bad.push(bytemuck::cast(floats));
            }
        }
        frame(&mut culler, |culler| {
            for aabb in &bad {
                assert!(matches!(culler.submit_box(aabb), Err(Error::BadBox { .. })));
                let batch = [vec![IN_FRONT; 700], vec![*aabb]].concat();
                assert!(matches!(culler.submit_boxes(&batch), Err(Error::BadBox { index: 700, .. })));
            }
            culler.submit_box(&WALL)
        });
        assert_eq!(culler.stats().occluders_submitted, 1);

        bad.extend([f32::MAX, f32::INFINITY].map(|reach| Aabb::new([-reach; 3], [reach; 3])));
        let mut visible = vec![false; bad.len()];
        culler.test_boxes(&bad, &mut visible).unwrap();
        assert!(visible.iter().all(|visible| *visible));
        assert!(bad.iter().all(|aabb| culler.is_visible(aabb) && culler.is_visible_frustum_only(aabb)));
        assert!(matches!(culler.test_boxes(&bad, &mut []), Err(Error::LengthMismatch { .. })));
    }
}

#[test]
fn bad_meshes_are_refused() {
    let (mut culler, vertices) = (steady(), quad(-10.0));
    frame(&mut culler, |culler| {
        assert!(matches!(
            culler.submit_triangles(&vertices, &[0, 1, 4]),
            Err(Error::BadIndex { position: 2, index: 4, .. })
        ));
        assert!(matches!(culler.submit_triangles(&[], &QUAD), Err(Error::BadIndex { .. })));
        assert!(matches!(culler.submit_triangles(&vertices, &QUAD[..4]), Err(Error::PartialTriangle(4))));
        assert!(matches!(culler.submit_triangles(&quad(f32::NAN), &QUAD), Err(Error::BadVertex(0))));
        assert!(matches!(OccluderMesh::new(&vertices, &vec![0; 3 << 21]), Err(Error::TooMany { .. })));
        let mesh = OccluderMesh::new(&vertices, &QUAD)?;
        assert!(matches!(culler.submit_meshes([(&mesh, Mat4::IDENTITY), (&mesh, camera())]), Err(Error::NotAffine)));
        assert!(matches!(culler.submit_mesh(&mesh, Mat4::NAN), Err(Error::NotFinite(_))));

        // These are allowed, and hide nothing.
        culler.submit_mesh(&mesh, Mat4::from_scale(Vec3::new(0.0, 1.0, 1.0)))?;
        culler.submit_triangles(&vertices, &[0, 0, 1])?;
        culler.submit_triangles(&vertices, &[2, 1, 0, 3, 2, 0])?;
        culler.submit_triangles(&[], &[])
    });
    assert_eq!(sees(&culler), [true, true, false]);
}

#[test]
fn switches_and_counters() {
    for (frustum_culling, occlusion_culling) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut culler = with(Settings { frustum_culling, occlusion_culling, ..Default::default() });
        frame(&mut culler, |culler| culler.submit_boxes(&[OUTSIDE, WALL, OUTSIDE]));
        assert_eq!(sees(&culler), [true, !occlusion_culling, !frustum_culling]);
        assert!(culler.is_visible_frustum_only(&HIDDEN));
        let stats = culler.stats();
        assert_eq!(
            [stats.occluders_submitted, stats.occluders_rejected, stats.occluders_rasterized],
            [1, 2, occlusion_culling.into()]
        );
        assert_eq!(
            [stats.tested, stats.frustum_culled, stats.occlusion_culled],
            [4, frustum_culling.into(), occlusion_culling.into()]
        );
        assert_eq!(stats.rasterize_ms > 0.0, occlusion_culling);
    }
}

#[test]
fn the_budget_takes_exactly_the_nearest() {
    // Specks that are all a hair nearer than the wall, or a hair further.
    for (specks, distance, drawn) in [(191, 9.999, true), (192, 9.999, false), (400, 10.001, true)] {
        let mut culler = steady();
        frame(&mut culler, |culler| {
            let speck = Aabb::new([0.0, 0.0, -distance], [0.0, 0.0, -distance]);
            culler.submit_boxes(&vec![speck; specks / 2])?;
            culler.submit_triangles(&quad(-10.0), &QUAD)?;
            culler.submit_boxes(&vec![speck; specks - specks / 2])
        });
        assert_eq!((culler.stats().occluders_rasterized, culler.is_visible(&HIDDEN)), (192, !drawn));
    }
    let mut culler = with(Settings { max_occluders: 0, ..Default::default() });
    frame(&mut culler, |culler| culler.submit_box(&WALL));
    assert!(culler.is_visible(&HIDDEN));
}

#[test]
fn a_frame_that_culls_nothing_starts_a_pause() {
    let mut culler = with(Settings { probe_interval: 3, ..Default::default() });
    let run = |culler: &mut CullingSystem, aabb: Aabb| {
        frame(culler, |culler| culler.submit_box(&WALL));
        let (visible, stats) = (culler.is_visible(&aabb), culler.stats());
        assert_eq!(
            (visible, stats.occluders_rasterized),
            (stats.occlusion_skipped || aabb == IN_FRONT, (!stats.occlusion_skipped).into())
        );
        u8::from(stats.occlusion_skipped)
    };
    // A frame with no occluders draws nothing, and starts none.
    frame(&mut culler, |_| Ok(()));
    assert_eq!([IN_FRONT; 6].map(|aabb| run(&mut culler, aabb)), [0, 1, 1, 1, 0, 1]);
    assert_eq!([HIDDEN; 5].map(|aabb| run(&mut culler, aabb)), [1, 1, 0, 0, 0]);
    assert_eq!([IN_FRONT; 2].map(|aabb| run(&mut culler, aabb)), [0, 1]);
    culler.set_settings(&Settings { adaptive: false, ..culler.settings() }).unwrap();
    assert_eq!([IN_FRONT; 3].map(|aabb| run(&mut culler, aabb)), [0, 0, 0]);
}

#[test]
fn buffers_of_any_size_hold_clip_depths_from_the_top_row() {
    let mut culler = steady();
    let upper_half = Aabb::new([f32::NEG_INFINITY, 0.0, -11.0], [f32::INFINITY, f32::INFINITY, -10.0]);
    for (width, height) in [(256, 144), (1, 3), (7, 5), (257, 143), (MAX_BUFFER_SIZE, 9), (3, 700)] {
        culler.set_settings(&Settings { width, height, ..culler.settings() }).unwrap();
        assert_eq!(culler.depth_buffer(), vec![1.0; (width * height) as usize]);
        frame(&mut culler, |culler| culler.submit_box(&upper_half));
        let (wall, depths) = (camera().project_point3(Vec3::Z * -10.0).z, culler.depth_buffer());
        let rows: Vec<_> = depths.chunks(width as usize).collect();
        assert!(rows[0].iter().all(|depth| (wall..wall + 1e-5).contains(depth)), "{width}x{height}");
        assert!(rows[rows.len() / 2..].concat().iter().all(|depth| *depth == 1.0));
    }
    for (width, height) in [(0, 9), (9, 0), (MAX_BUFFER_SIZE + 1, 9), (u32::MAX, u32::MAX)] {
        assert!(matches!(
            culler.set_settings(&Settings { width, height, ..culler.settings() }),
            Err(Error::BadBufferSize(..))
        ));
    }
}

#[test]
fn a_given_frustum_is_the_one_that_is_tested() {
    let (mut culler, turned) = (steady(), camera() * Mat4::from_rotation_y(1.5));
    let frustum = Frustum::from_view_projection(turned, ClipDepth::ZeroToOne);
    culler.begin_frame_with_frustum(&frustum, camera(), Vec3::ZERO).unwrap();
    assert_eq!(sees(&culler), [false, false, true]);
    assert_eq!([IN_FRONT, HIDDEN, OUTSIDE].map(|aabb| frustum.intersects(&aabb)), [false, false, true]);
}

#[test]
fn seams_are_closed_and_the_narrowest_gap_is_not() {
    let mut culler = steady();
    for (gap, visible) in [(0.0, false), (1e-6, true)] {
        let planks = [
            Aabb::new([-4.0, -4.0, -10.01], [0.01, 4.0, -10.0]),
            Aabb::new([0.01 + gap, -4.0, -10.01], [4.0, 4.0, -10.0]),
        ];
        frame(&mut culler, |culler| culler.submit_boxes(&planks));
        assert_eq!(culler.is_visible(&HIDDEN), visible);

        // Two triangles with corners of their own.
        let [a, b, c, d] = quad(-10.0);
        frame(&mut culler, |culler| culler.submit_triangles(&[a, b, c, a + Vec3::Y * gap, c, d], &[0, 1, 2, 3, 4, 5]));
        assert_eq!(culler.is_visible(&HIDDEN), visible);
    }
}

#[test]
fn triangles_that_change_in_place_are_noticed() {
    let (mut culler, mut vertices) = (steady(), [quad(-10.0); 4].concat());
    for (x, visible) in [(4.0, false), (-3.0, true), (4.0, false)] {
        vertices[1].x = x;
        frame(&mut culler, |culler| culler.submit_triangles(&vertices, &QUAD));
        assert_eq!(culler.is_visible(&HIDDEN), visible);
    }
}

#[test]
fn meshes_follow_their_transform_mirrored_or_not() {
    let (mut culler, block) = (steady(), cube(&mut Rng::with_seed(0), 2));
    for mesh in [OccluderMesh::new(&block.vertices, &block.indices), OccluderMesh::new(&quad(0.0), &QUAD)] {
        for (x, mirror, visible) in [(0.0, 3.0, false), (0.0, -3.0, false), (14.0, 3.0, true)] {
            let transform =
                Mat4::from_translation(Vec3::new(x, 0.0, -12.0)) * Mat4::from_scale(Vec3::new(mirror, 3.0, 1.0));
            frame(&mut culler, |culler| culler.submit_mesh(mesh.as_ref().unwrap(), transform));
            assert_eq!(culler.is_visible(&HIDDEN), visible);
        }
    }
}

#[test]
fn many_threads_query_at_once() {
    let mut culler = steady();
    frame(&mut culler, |culler| culler.submit_box(&WALL));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..500).for_each(|_| assert_eq!(sees(&culler), [true, false, false])));
        }
    });
    let stats = culler.stats();
    assert_eq!([stats.tested, stats.frustum_culled, stats.occlusion_culled], [6000, 2000, 2000]);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let (mut culler, frames) = (steady(), (0..12).map(scenes::frame).collect::<Vec<_>>());
    let retained = OccluderMesh::new(&quad(-10.0), &QUAD).unwrap();
    let (boxes, mut visible, mut step) = ([HIDDEN; 1000], [false; 1000], 0.0);
    let mut pass = || {
        for scene in &frames {
            culler.begin_frame(scene.view_projection, scene.eye).unwrap();
            culler.submit_boxes(&scene.boxes).unwrap();
            scene.meshes.iter().for_each(|mesh| culler.submit_triangles(&mesh.vertices, &mesh.indices).unwrap());
            culler.finalize().unwrap();
        }
        step += 0.01;
        frame(&mut culler, |culler| {
            culler.submit_box(&WALL)?;
            culler.submit_mesh(&retained, Mat4::from_translation(Vec3::X * (3.0 + step)))?;
            culler.submit_triangles(&quad(-9.0 + step), &QUAD)
        });
        culler.test_boxes(&boxes, &mut visible).unwrap();
        assert!(
            !culler.is_visible(&HIDDEN) && culler.stats().occlusion_culled == 1001 && !culler.depth_buffer().is_empty()
        );
    };
    assert!(allocations_in(&mut pass) > 0);
    assert_eq!(allocations_in(|| (0..3).for_each(|_| pass())), 0);
}
