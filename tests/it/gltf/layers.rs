//! Layers, blend spaces and updates of many placements, against closed forms.

use fra::glam::{Mat4, Quat, Vec3};
use fra::{AnimationLayer, BlendPoint, Placement};
use serde_json::json;

use super::file::*;
use crate::support::allocations::allocations_in;

/// Node 1 is a child of node 0. Each clip takes both from a point to another, in so many seconds.
fn pair(clips: &[(f32, Vec3, Vec3)]) -> File {
    let mut file = File::triangle();
    file.push("nodes", json!({}));
    file.set("nodes/0/children", json!([1]));
    for (seconds, from, to) in clips {
        let clip = file.clip(0, "translation", "LINEAR", &[0.0, *seconds], &[from.to_array(), to.to_array()]);
        let channels = file.json["animations"][clip]["channels"].as_array_mut().unwrap();
        channels.push(json!({"sampler": 0, "target": {"node": 1, "path": "translation"}}));
    }
    file
}

fn at(placement: &Placement, node: usize) -> Vec3 {
    origin(placement.node_transform(node).unwrap())
}

#[test]
fn layers_replace_or_add_by_their_weights_within_their_masks() {
    let (_scene, mut it) =
        pair(&[(1.0, Vec3::ZERO, Vec3::X * 4.0), (1.0, Vec3::Y * 8.0, Vec3::Y * 8.0), (1.0, Vec3::Z, Vec3::Z * 5.0)])
            .place();
    it.play(0, true).unwrap();
    it.set_layer(3, &AnimationLayer { clip: 1, weight: 0.25, ..Default::default() }).unwrap();
    it.set_layer_mask(3, 1, 1.0).unwrap();
    it.set_layer(7, &AnimationLayer { clip: 2, weight: 0.5, additive: true, ..Default::default() }).unwrap();
    it.update(0.5).unwrap();
    assert_near(at(&it, 0), [2.0, 0.0, 1.0]);
    assert_near(at(&it, 1), [1.5, 2.0, 1.0]);
    assert_eq!(allocations_in(|| it.update(1.0).unwrap()), 0);

    it.remove_layer(7).unwrap();
    it.set_layer(3, &AnimationLayer { clip: 1, fade_seconds: 4.0, ..Default::default() }).unwrap();
    it.update(1.0).unwrap();
    assert_near(at(&it, 1), [1.0, 4.0, 0.0]);
    it.stop();
    assert_near(at(&it, 1), [0.0; 3]);
    assert!(it.layer(3).is_err());
}

#[test]
fn an_additive_turn_is_applied_in_the_joint() {
    let (mut file, base) = (File::triangle(), Quat::from_rotation_y(1.0));
    file.clip(0, "rotation", "LINEAR", &[0.0, 1.0], &[base.to_array(); 2]);
    file.clip(0, "rotation", "LINEAR", &[0.0, 1.0], &[0.2, 1.0].map(|angle| Quat::from_rotation_x(angle).to_array()));
    let (_scene, mut it) = file.place();
    it.play(0, true).unwrap();
    it.set_layer(0, &AnimationLayer { clip: 1, additive: true, ..Default::default() }).unwrap();
    it.update(0.5).unwrap();
    assert!(it.node_transform(0).unwrap().abs_diff_eq(Mat4::from_quat(base * Quat::from_rotation_x(0.4)), 1e-4));
}

#[test]
fn a_blend_space_keeps_its_clips_in_step() {
    let (_scene, mut it) =
        pair(&[(1.0, Vec3::ZERO, Vec3::X), (3.0, Vec3::ZERO, Vec3::Y), (1.0, Vec3::ZERO, Vec3::Z)]).place();
    let points = [[0.0, 0.0], [4.0, 0.0], [0.0, 4.0]];
    let points: Vec<_> =
        (0..).zip(points).map(|(clip, position)| BlendPoint { clip, position, ..Default::default() }).collect();
    // A cycle lasts as long as the mean of its clips.
    for (count, blend, seconds, shares) in [
        (2, [1.0, 0.0], 1.5, [0.75, 0.25, 0.0]),
        (2, [9.0, 0.0], 3.0, [0.0, 1.0, 0.0]),
        (3, [0.0, 4.0], 1.0, [0.0, 0.0, 1.0]),
        (3, [0.0, 2.0], 1.0, [0.5, 0.0, 0.5]),
    ] {
        it.set_layer(0, &AnimationLayer { blend, ..Default::default() }).unwrap();
        it.set_blend_space(0, &points[..count]).unwrap();
        it.set_layer_phase(0, 0.0).unwrap();
        it.update(1.4 * seconds).unwrap();
        assert_near(at(&it, 0), shares.map(|share| 0.4 * share));
        assert!((it.layer_phase(0).unwrap() - 0.4).abs() < 1e-5);
    }
}

#[test]
fn a_crowd_that_threads_update_has_each_at_its_own_time() {
    let (model, scene) = (pair(&[(100.0, Vec3::ZERO, Vec3::X * 100.0)]).load(), fra::Scene::new());
    let mut crowd: Vec<_> = (0..90).map(|_| model.place(engine(), &scene, Mat4::IDENTITY).unwrap()).collect();
    for (index, it) in crowd.iter_mut().enumerate() {
        it.play(0, true).and_then(|()| it.seek(index as f32)).unwrap();
    }
    for threads in [0, 1, 4] {
        Placement::update_all(&mut Vec::from_iter(&mut crowd), 0.25, threads).unwrap();
    }
    for (index, it) in crowd.iter().enumerate() {
        assert_near(origin(drawn_at(&scene, it, 0)), [index as f32 + 0.75, 0.0, 0.0]);
    }
}
