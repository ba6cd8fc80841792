//! Borrowed clips, root motion, events and inverse kinematics, against geometry.

use std::f32::consts::FRAC_PI_2;

use fra::glam::{Mat4, Quat, Vec3, vec3};
use fra::{LookAt, Placement, Reach, Status};
use serde_json::json;

use super::file::*;

const HIPS: usize = 1;
const KNEE: usize = 2;
const FOOT: usize = 3;

/// A leg that hangs straight down to the ground, whose joints have their axes turned so.
fn leg(thigh: f32, shin: f32, axes: Quat) -> File {
    let (mut file, down) = (File::triangle(), axes.inverse() * Vec3::NEG_Y);
    file.push(
        "nodes",
        json!({"name": "Hips", "translation": [0, thigh + shin, 0], "rotation": axes.to_array(), "children": [KNEE]}),
    );
    file.push("nodes", json!({"name": "Knee", "translation": (down * thigh).to_array(), "children": [FOOT]}));
    file.push("nodes", json!({"name": "Foot", "translation": (down * shin).to_array()}));
    file.set("scenes/0/nodes", json!([0, HIPS]));
    file
}

fn at(placement: &Placement, node: usize) -> Vec3 {
    origin(placement.node_world_transform(node).unwrap())
}

/// Its hips go 1 m along +Z in a second and rise by 0.1, while a joint turns by a quarter.
fn walker(joint: usize, axis: Vec3) -> File {
    let mut file = leg(0.5, 0.5, Quat::IDENTITY);
    file.clip(HIPS, "translation", "LINEAR", &[0.0, 1.0], &[[0.0, 1.0, 0.0], [0.0, 1.1, 1.0]]);
    file.clip(
        joint,
        "rotation",
        "LINEAR",
        &[0.0, 1.0],
        &[0.0, FRAC_PI_2].map(|it| Quat::from_axis_angle(axis, it).to_array()),
    );
    let turn = file.json["animations"].as_array_mut().unwrap().pop().unwrap();
    file.json["animations"][0]["samplers"].as_array_mut().unwrap().push(turn["samplers"][0].clone());
    file.json["animations"][0]["channels"]
        .as_array_mut()
        .unwrap()
        .push(json!({"sampler": 1, "target": turn["channels"][0]["target"]}));
    file
}

#[test]
fn a_borrowed_clip_keeps_the_proportions_and_axes_of_its_new_skeleton() {
    let (_scene, mut tall) = leg(1.2, 0.8, Quat::from_axis_angle(Vec3::ONE.normalize(), 2.0)).place();
    let clip = tall.add_clip(&walker(KNEE, Vec3::X).load(), 0).unwrap();
    tall.play(clip, false).and_then(|()| tall.update(1.0)).unwrap();
    assert_near(at(&tall, HIPS), [0.0, 2.2, 2.0]);
    assert_near(at(&tall, KNEE), [0.0, 1.0, 2.0]);
    assert_near(at(&tall, FOOT), [0.0, 1.0, 1.2]);

    let error = File::triangle().place().1.add_clip(&walker(KNEE, Vec3::X).load(), 0).unwrap_err();
    assert!(error.status() == Status::InvalidArgument && error.to_string().contains("name"), "{error}");
}

#[test]
fn root_motion_adds_up_over_laps_whatever_the_steps() {
    for steps in [1, 7, 100] {
        // Turning a quarter in each lap, it goes round a square.
        for (turns, expected) in [(false, [0.0, 1.05, 2.5]), (true, [1.0, 1.05, 0.5])] {
            let (_scene, mut it) = walker(HIPS, Vec3::Y).place();
            it.play(0, true).and_then(|()| it.set_root_motion(Some(HIPS), turns)).unwrap();
            for _ in 0..steps {
                it.update(2.5 / steps as f32).unwrap();
                let way = it.take_root_motion();
                it.set_transform(it.transform() * way).unwrap();
            }
            assert_near(origin(it.node_transform(HIPS).unwrap()), [0.0, 1.05, 0.0]);
            assert_near(at(&it, HIPS), expected);
        }
    }
}

#[test]
fn events_come_once_in_each_lap_in_the_order_of_time() {
    let (_scene, mut it) = walker(KNEE, Vec3::X).place();
    for (seconds, id) in [(0.75, 3), (0.0, 1), (0.25, 2)] {
        it.add_event(0, seconds, id).unwrap();
    }
    it.play(0, true).unwrap();
    for (speed, seconds, expected) in
        [(1.0, 0.25, &[1][..]), (1.0, 0.25, &[2]), (1.0, 0.125, &[]), (1.0, 1.25, &[3, 1, 2, 3]), (-1.0, 0.75, &[3, 2])]
    {
        it.set_speed(speed).and_then(|()| it.update(seconds)).unwrap();
        assert_eq!(it.events(), expected);
    }
}

#[test]
fn a_limb_reaches_its_target_with_its_bones_whole_until_the_next_update() {
    let ((_scene, mut it), mut random) =
        (leg(1.2, 0.8, Quat::from_rotation_z(0.7)).place(), fastrand::Rng::with_seed(5));
    it.set_transform(Mat4::from_rotation_translation(Quat::from_rotation_y(1.0), Vec3::X * 3.0)).unwrap();
    let (hips, mut any) = (at(&it, HIPS), || Vec3::from_array([0; 3].map(|_| 4.0 * random.f32() - 2.0)));
    for _ in 0..50 {
        let (way, bend) = (any(), any());
        it.reach(&Reach { node: FOOT as u32, target: (hips + way).into(), bend: bend.into(), ..Default::default() })
            .unwrap();
        let [knee, foot] = [KNEE, FOOT].map(|node| at(&it, node) - hips);
        assert_near(foot, way.clamp_length(0.4, 2.0).into());
        assert_near([knee.length(), knee.distance(foot), 0.0], [1.2, 0.8, 0.0]);
        assert!(knee.reject_from(way).dot(bend) > -1e-3 && knee.dot(way.cross(bend).normalize()).abs() < 1e-3);
        it.update(0.0).unwrap();
        assert_near(at(&it, FOOT), [3.0, 0.0, 0.0]);
    }
}

#[test]
fn a_node_faces_its_target_as_far_as_it_may_turn() {
    let axes = Quat::from_rotation_z(0.7);
    let (_scene, mut it) = leg(1.0, 1.0, axes).place();
    for (max_angle, weight, angle) in [(3.0, 1.0, FRAC_PI_2), (0.5, 1.0, 0.5), (3.0, 0.5, FRAC_PI_2 / 2.0)] {
        it.look_at(&LookAt { node: KNEE as u32, target: [5.0, 1.0, 0.0], max_angle, weight, ..Default::default() })
            .unwrap();
        let facing = it.node_world_transform(KNEE).unwrap().transform_vector3(axes.inverse() * Vec3::Z);
        assert_near(facing, vec3(angle.sin(), 0.0, angle.cos()).into());
        it.update(0.0).unwrap();
    }
}
