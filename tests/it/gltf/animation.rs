//! Clips, against closed forms.

use std::f32::consts::FRAC_PI_2;

use fra::glam::{Mat4, Quat, Vec3};
use fra::{Placement, Status};

use super::file::*;
use crate::support::allocations::allocations_in;
use crate::support::rig::{Rig, plain_settings};

fn x(placement: &Placement) -> f32 {
    origin(placement.node_world_transform(0).unwrap()).x
}

fn along_x<const N: usize>(values: [f32; N]) -> [[f32; 3]; N] {
    values.map(|x| [x, 0.0, 0.0])
}

#[test]
fn the_three_interpolations_follow_their_formulas() {
    let (mut file, times) = (File::triangle(), [1.0, 3.0, 4.0]);
    file.clip(0, "translation", "STEP", &times, &along_x([1.0, 27.0, 64.0]));
    file.clip(0, "translation", "LINEAR", &times, &along_x([1.0, 27.0, 64.0]));
    // The cube of time, with its slopes, which a cubic spline gives exactly. Outer tangents are unused.
    file.clip(0, "translation", "CUBICSPLINE", &times, &along_x([99.0, 1.0, 3.0, 27.0, 27.0, 27.0, 48.0, 64.0, 99.0]));
    let (scene, mut placement) = file.place();
    for (time, expected) in
        [(0.5, [1.0; 3]), (1.5, [1.0, 7.5, 3.375]), (3.0, [27.0; 3]), (3.5, [27.0, 45.5, 42.875]), (9.0, [64.0; 3])]
    {
        for (clip, expected) in expected.into_iter().enumerate() {
            placement.play(clip, false).unwrap();
            placement.seek(time).unwrap();
            assert_near(origin(drawn_at(&scene, &placement, 0)), [expected, 0.0, 0.0]);
        }
    }
}

#[test]
fn rotations_turn_evenly_the_short_way_and_keep_the_rest_of_the_node() {
    let mut file = File::triangle();
    let quarter = Quat::from_rotation_z(FRAC_PI_2);
    file.clip(0, "rotation", "LINEAR", &[0.0, 1.0], &[Quat::IDENTITY.into(), (-quarter).to_array()]);
    file.clip(
        0,
        "rotation",
        "CUBICSPLINE",
        &[0.0, 1.0],
        &[[0.0; 4], Quat::IDENTITY.into(), [0.0; 4], [0.0; 4], quarter.into(), [0.0; 4]],
    );
    let rest = Mat4::from_scale_rotation_translation(Vec3::splat(2.0), Quat::IDENTITY, Vec3::Z);
    let (_, mut placement) = file.set("nodes/0/matrix", rest.to_cols_array().to_vec().into()).place();
    for (clip, time) in [(0, 0.25), (1, 0.5)] {
        placement.play(clip, false).unwrap();
        placement.update(time).unwrap();
        let (sin, cos) = (FRAC_PI_2 * time).sin_cos();
        assert_near(placement.node_world_transform(0).unwrap().transform_point3(Vec3::X), [2.0 * cos, 2.0 * sin, 1.0]);
    }
}

#[test]
fn a_clip_loops_or_finishes_in_either_direction() {
    let mut file = File::triangle();
    file.clip(0, "translation", "LINEAR", &[0.0, 2.0], &along_x([0.0, 2.0]));
    let (_, mut placement) = file.place();
    assert_eq!(placement.seek(1.0).unwrap_err().status(), Status::InvalidState);
    assert_eq!(placement.model().clips()[placement.model().find_clip("translation of 0").unwrap()].duration(), 2.0);
    for (speed, looping, expected) in
        [(1.0, true, 0.5), (1.0, false, 2.0), (-1.0, true, 1.5), (-1.0, false, 0.0), (0.5, false, 1.25)]
    {
        placement.set_speed(speed).unwrap();
        placement.play(0, looping).unwrap();
        placement.update(2.5).unwrap();
        let playback = placement.playback().unwrap();
        assert_eq!((x(&placement), playback.time, playback.finished), (expected, expected, !looping && speed != 0.5));
    }
    assert!(
        placement.play(1, true).is_err()
            && placement.update(f32::NAN).is_err()
            && placement.cross_fade(0, true, -1.0).is_err()
    );
    assert_eq!(placement.playback().unwrap().time, 1.25);
}

#[test]
fn a_cross_fade_blends_running_clips_and_never_jumps() {
    let mut file = File::triangle();
    file.clip(0, "translation", "LINEAR", &[0.0, 10.0], &along_x([0.0, 10.0]));
    file.clip(0, "translation", "STEP", &[0.0], &along_x([100.0]));
    file.clip(0, "scale", "STEP", &[0.0], &[[3.0; 3]]);
    let (_, mut placement) = file.place();
    placement.play(0, true).unwrap();
    placement.update(3.0).unwrap();
    placement.cross_fade(1, true, 4.0).unwrap();
    assert_eq!(x(&placement), 3.0);
    placement.update(1.0).unwrap();
    assert_eq!((x(&placement), placement.playback().unwrap().weight), (0.75 * 4.0 + 0.25 * 100.0, 0.25));

    placement.cross_fade(2, true, 1.0).unwrap();
    assert_eq!(x(&placement), 28.0);
    placement.update(0.5).unwrap();
    assert_near(placement.node_world_transform(0).unwrap().transform_point3(Vec3::Y), [14.0, 2.0, 0.0]);
    placement.update(0.75).unwrap();
    assert_eq!(placement.node_world_transform(0).unwrap(), Mat4::from_scale(Vec3::splat(3.0)));
}

#[test]
fn a_clip_leaves_other_nodes_to_the_host_and_gives_its_own_back() {
    let mut file = File::triangle();
    file.push("nodes", serde_json::json!({}));
    file.clip(0, "translation", "STEP", &[0.0], &along_x([5.0]));
    file.clip(1, "translation", "STEP", &[0.0], &along_x([6.0]));
    let (_, mut placement) = file.place();
    placement.play(0, true).unwrap();
    placement.play(1, true).unwrap();
    assert_eq!(x(&placement), 0.0);
    placement.set_node_transform(0, Mat4::from_translation(Vec3::X)).unwrap();
    placement.update(0.1).unwrap();
    placement.stop();
    assert_eq!(
        (x(&placement), placement.node_world_transform(1).unwrap(), placement.playback()),
        (1.0, Mat4::IDENTITY, None)
    );
}

#[test]
fn playing_fading_and_moving_allocate_nothing() {
    let mut file = File::triangle();
    file.skin(&[[0.0; 3]; 2], [0.5, 0.5, 0.0, 0.0]);
    file.primitive()["targets"] = serde_json::json!([{"POSITION": 0}]);
    file.clip(1, "translation", "LINEAR", &[0.0, 1.0], &along_x([0.0, 1.0]));
    file.clip(0, "weights", "LINEAR", &[0.0, 1.0], &[[0.0], [1.0]]);
    assert!(allocations_in(|| drop(file.load())) > 0);
    let (_, mut placement) = file.place();
    let allocations = allocations_in(|| {
        for frame in 0..3000 {
            if frame % 40 == 0 {
                placement.cross_fade(frame / 40 % 2, true, 0.3).unwrap();
            }
            placement.update(1.0 / 60.0).unwrap();
            placement.set_node_transforms(&[2], &[Mat4::from_rotation_y(frame as f32).to_cols_array()]).unwrap();
        }
    });
    assert_eq!(allocations, 0);
}

#[test]
fn a_cross_fade_starts_from_what_the_host_set() {
    let mut file = File::triangle();
    file.clip(0, "translation", "STEP", &[0.0], &along_x([100.0]));
    let turned = Mat4::from_rotation_translation(Quat::from_rotation_z(1.0), Vec3::X * 20.0);
    let sheared = Mat4::from_scale(Vec3::new(1.0, 3.0, 1.0)) * turned;
    let [mirrored, flat] = [-1.0, 0.0].map(|y| turned * Mat4::from_scale(Vec3::new(1.0, y, 2.0)));
    for (set, is_playing) in [turned, sheared, mirrored, flat].into_iter().flat_map(|set| [(set, false), (set, true)]) {
        let (scene, mut placement) = file.place();
        if is_playing {
            placement.play(0, true).unwrap();
        }
        placement.set_node_transform(0, set).unwrap();
        placement.cross_fade(0, true, 4.0).unwrap();
        assert!(drawn_at(&scene, &placement, 0).abs_diff_eq(set, 1e-5), "{set}");
        placement.update(1.0).unwrap();
        let drawn = drawn_at(&scene, &placement, 0);
        assert_near(origin(drawn), [40.0, 0.0, 0.0]);
        assert!(set != turned || drawn.x_axis.abs_diff_eq(Mat4::from_rotation_z(0.75).x_axis, 1e-5));
        placement.update(3.0).unwrap();
        assert_eq!(drawn_at(&scene, &placement, 0), Mat4::from_translation(Vec3::X * 100.0));
    }
}

#[test]
fn a_cross_fade_leaves_the_hosts_nodes_that_neither_clip_moves() {
    let mut file = File::triangle();
    file.push("nodes", serde_json::json!({}));
    file.clip(0, "translation", "STEP", &[0.0], &along_x([5.0]));
    file.clip(1, "translation", "STEP", &[0.0], &along_x([6.0]));
    let (_, mut placement) = file.place();
    placement.set_node_transform(0, Mat4::from_translation(Vec3::X)).unwrap();
    for seconds in [0.5, 0.25, 2.0] {
        placement.cross_fade(1, true, 1.0).unwrap();
        placement.update(seconds).unwrap();
        assert_eq!(x(&placement), 1.0);
    }
    placement.cross_fade(0, true, 1.0).unwrap();
    placement.update(0.5).unwrap();
    assert_eq!(x(&placement), 3.0);
}

#[test]
fn a_cross_fade_starts_from_the_hosts_morph_weights() {
    let mut file = File::square(serde_json::json!({"extensions": {"KHR_materials_unlit": {}}}));
    let target = file.accessor(F32, &along_x([2.0; 4]));
    file.primitive()["targets"] = serde_json::json!([{"POSITION": target}]);
    file.clip(0, "weights", "STEP", &[0.0], &[[0.0]]);
    let (scene, mut placement) = file.place();
    let mut rig = Rig::sharing(engine(), &scene, &plain_settings());
    let [half, whole] = [0.5, 1.0].map(|weight| {
        placement.set_node_weights(0, &[weight]).unwrap();
        rig.render()
    });
    placement.cross_fade(0, true, 1.0).unwrap();
    assert!(half != whole && rig.render() == whole);
    placement.update(0.5).unwrap();
    assert!(rig.render() == half);
}
