//! What a pixel shows.

use fra::glam::{Mat4, Vec3, vec3};

use super::*;
use crate::support::rig::*;

fn pick(rig: &mut Rig, (x, y): (u32, u32)) -> Pick {
    rig.renderer.request_pick(x, y).unwrap();
    rig.frame();
    rig.renderer.wait_idle().unwrap();
    rig.renderer.poll_pick().unwrap()
}

#[test]
fn a_pick_gives_the_instance_and_the_point_in_both_renderers_and_projections() {
    let mut rig = Rig::new(&plain_settings());
    let wall = rig.add(&Shape::quad(), &unlit(Vec3::ONE), placed(Vec3::NEG_Z, Vec3::splat(2.0)));
    let cube = rig.add(&Shape::cube(), &unlit(Vec3::X), placed(Vec3::X, Vec3::splat(0.5)));
    for kind in BOTH_RENDERERS {
        rig.change(|settings| settings.renderer = kind);
        for projection in [Projection::Perspective, Projection::Orthographic] {
            rig.renderer.set_camera(&Camera { projection, half_height: 3.0, ..rig.renderer.camera() }).unwrap();
            for (id, point) in [(wall, vec3(-1.0, 1.5, -1.0)), (cube, vec3(1.2, -0.3, 0.5))] {
                let pixel = rig.pixel_of(point);
                let found = pick(&mut rig, pixel);
                assert_eq!((found.instance, (found.x, found.y), rig.pixel_of(found.position)), (id, pixel, pixel));
                assert!((found.position.z - point.z).abs() < 2e-3, "{found:?}");
            }
            assert!(pick(&mut rig, (0, 0)).instance.is_none());
        }
    }
}

#[test]
fn answers_come_in_order_within_two_frames_while_a_slot_changes_hands() {
    let mut rig = Rig::new(&plain_settings());
    let instance = rig.instance(&Shape::quad().data(), &unlit(Vec3::ONE), Mat4::IDENTITY);
    let (mut expected, mut answers) = (Vec::new(), Vec::new());
    for frame in 0..8 {
        rig.scene.clear();
        let id = if frame % 3 == 2 { InstanceId::default() } else { rig.scene.add(&instance).unwrap() };
        rig.renderer.begin_frame().unwrap();
        answers.extend(std::iter::from_fn(|| rig.renderer.poll_pick()).map(|pick| (pick.x, pick.instance)));
        assert!(answers.len() + 2 >= expected.len());
        rig.renderer.upload_scene(&rig.scene).unwrap();
        for x in [WIDTH / 2 + frame, WIDTH / 2 - frame] {
            rig.renderer.request_pick(x, HEIGHT / 2).unwrap();
            expected.push((x, id));
        }
        rig.renderer.end_scene().unwrap();
        if frame == 7 {
            rig.renderer.wait_idle().unwrap();
        }
        rig.renderer.present().unwrap();
    }
    answers.extend(std::iter::from_fn(|| rig.renderer.poll_pick()).map(|pick| (pick.x, pick.instance)));
    assert_eq!(answers, expected);
}

#[test]
fn a_plain_list_is_picked_by_its_index() {
    let mut rig = Rig::new(&plain_settings());
    let instance = rig.instance(&Shape::quad().data(), &unlit(Vec3::ONE), Mat4::IDENTITY);
    let at = |x: f32| Instance { transform: placed(Vec3::X * x, Vec3::splat(0.4)).to_cols_array(), ..instance };
    for (places, index) in [(&[-1.0, 0.0, 1.0][..], 1), (&[0.0], 0), (&[1.0, 2.0, -1.0, 0.0], 3)] {
        rig.renderer.begin_frame().unwrap();
        rig.renderer.upload_instances(&places.iter().copied().map(at).collect::<Vec<_>>()).unwrap();
        rig.renderer.request_pick(WIDTH / 2, HEIGHT / 2).unwrap();
        rig.renderer.end_frame().unwrap();
        rig.renderer.wait_idle().unwrap();
        let found = rig.renderer.poll_pick().unwrap();
        assert!(!found.instance.is_none() && found.index == index);
    }
}

#[test]
fn requests_outside_the_picture_or_past_the_limit_are_refused_and_a_resize_gives_misses() {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::quad(), &unlit(Vec3::ONE), placed(Vec3::ZERO, Vec3::splat(99.0)));
    assert_refused(rig.renderer.request_pick(WIDTH, 0), Status::InvalidArgument, "outside the picture of 128x96");
    (0..limits::MAX_PICKS).try_for_each(|_| rig.renderer.request_pick(100, 0)).unwrap();
    assert_refused(rig.renderer.request_pick(0, 0), Status::Limit, "picks are waiting");
    rig.renderer.resize(64, 64).unwrap();
    rig.render();
    let misses = std::iter::from_fn(|| rig.renderer.poll_pick()).filter(|pick| pick.instance.is_none());
    assert_eq!(misses.count(), limits::MAX_PICKS);
    rig.renderer.remove_stage("Pick").unwrap();
    assert_refused(rig.renderer.request_pick(0, 0), Status::InvalidState, "removed");
}
