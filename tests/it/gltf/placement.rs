//! Models in scenes.

use fra::glam::{Mat4, Quat, Vec3};
use fra::{Mobility, Scene, Status};
use serde_json::json;

use super::file::*;

/// Node 2 is within 1, which is within 0. Node 3 stands alone.
fn family() -> File {
    let step = |children: &[u32]| json!({"mesh": 0, "translation": [1, 0, 0], "children": children});
    File::triangle()
        .set("nodes", json!([step(&[1]), step(&[2]), step(&[]), step(&[])]))
        .set("scenes/0/nodes", json!([3, 0]))
        .clone()
}

#[test]
fn random_moves_give_the_products_of_the_transforms() {
    let mut random = fastrand::Rng::with_seed(2);
    let parents: Vec<_> = (0..60).map(|node| (node < 55).then(|| random.usize(node + 1..60))).collect();
    let children = |node| (0..60).filter(|child| parents[*child] == Some(node)).collect::<Vec<_>>();
    let mut file = File::triangle();
    file.set("nodes", (0..60).map(|node| json!({"mesh": 0, "children": children(node)})).collect());
    let (scene, mut placement) = file.set("scenes/0/nodes", (55..60).collect()).place();

    let (mut locals, mut root) = ([Mat4::IDENTITY; 60], Mat4::IDENTITY);
    for round in 0..50 {
        let nodes: Vec<_> = (0..random.usize(1..12)).map(|_| random.usize(..60)).collect();
        let mut matrix =
            || Mat4::from_rotation_translation(Quat::from_rotation_z(random.f32()), Vec3::splat(random.f32()));
        nodes.iter().for_each(|node| locals[*node] = matrix());
        placement
            .set_node_transforms(&nodes, &nodes.iter().map(|node| locals[*node].to_cols_array()).collect::<Vec<_>>())
            .unwrap();
        if round % 7 == 0 {
            root = matrix();
            placement.set_transform(root).unwrap();
        }
        for node in 0..60 {
            let line = std::iter::successors(Some(node), |node| parents[*node]);
            let expected = root * line.fold(Mat4::IDENTITY, |below, node| locals[node] * below);
            assert!(drawn_at(&scene, &placement, node).abs_diff_eq(expected, 1e-4));
            assert!(placement.node_world_transform(node).unwrap().abs_diff_eq(expected, 1e-4));
            assert_eq!(placement.node_transform(node).unwrap(), locals[node]);
            assert_eq!(placement.node_of(placement.node_instances(node).unwrap()[0]), Some(node));
        }
    }
}

#[test]
fn instances_are_static_until_they_can_move_or_do() {
    let mut file = family();
    file.clip(1, "scale", "STEP", &[0.0], &[[2.0; 3]]);
    let (scene, mut placement) = file.place();
    let dynamic = |placement: &fra::Placement| {
        [0, 1, 2, 3]
            .map(|node| scene.get(placement.node_instances(node).unwrap()[0]).unwrap().mobility == Mobility::Dynamic)
    };
    placement.set_node_transform(0, placement.node_transform(0).unwrap()).unwrap();
    assert_eq!(dynamic(&placement), [false, true, true, false]);
    placement.set_node_transform(3, Mat4::IDENTITY).unwrap();
    assert_eq!(dynamic(&placement), [false, true, true, true]);
}

#[test]
fn a_node_is_seen_when_it_and_its_ancestors_are_visible() {
    let (scene, mut placement) = family().set("nodes/2/extensions/KHR_node_visibility/visible", json!(false)).place();
    let mut seen_after = |node, visible| {
        placement.set_node_visible(node, visible).unwrap();
        [0, 1, 2, 3].map(|node| scene.get(placement.node_instances(node).unwrap()[0]).unwrap().visible)
    };
    assert_eq!(seen_after(0, true), [true, true, false, true]);
    assert_eq!(seen_after(0, false), [false, false, false, true]);
    assert_eq!(seen_after(2, true), [false, false, false, true]);
    assert_eq!(seen_after(0, true), [true; 4]);
}

#[test]
fn a_refused_move_changes_nothing() {
    let (scene, mut placement) = family().place();
    let moved = Mat4::from_translation(Vec3::Y).to_cols_array();
    for (nodes, transforms) in [(&[0, 4][..], [moved; 2]), (&[0, 1], [moved, [f32::NAN; 16]]), (&[0], [moved; 2])] {
        assert_eq!(placement.set_node_transforms(nodes, &transforms).unwrap_err().status(), Status::InvalidArgument);
    }
    assert!(placement.set_transform(Mat4::NAN).is_err() && placement.set_node_weights(0, &[1.0]).is_err());
    assert!(placement.model().place(engine(), &scene, Mat4::from_scale(Vec3::splat(f32::MAX))).is_err());
    placement.set_node_transform(3, Mat4::IDENTITY).unwrap();
    assert_eq!((scene.len(), origin(drawn_at(&scene, &placement, 2))), (4, Vec3::X * 3.0));
}

#[test]
fn instances_that_the_host_removed_are_skipped() {
    let (scene, mut placement) = family().place();
    let gone = placement.node_instances(1).unwrap()[0];
    let copy = scene.get(gone).unwrap();
    scene.remove(gone).unwrap();
    let reused = scene.add(&copy).unwrap();
    placement.set_transform(Mat4::from_translation(Vec3::Y)).unwrap();
    assert_near(origin(drawn_at(&scene, &placement, 2)), [3.0, 1.0, 0.0]);
    assert_eq!(placement.node_of(reused), None);
    placement.remove();
    placement.set_transform(Mat4::IDENTITY).unwrap();
    assert_eq!((scene.len(), scene.get(reused).unwrap(), placement.node_instances(2).unwrap().len()), (1, copy, 0));
}

#[test]
fn assets_are_made_once_and_live_as_long_as_an_instance() {
    let (model, scene) = (File::square(json!({})).load(), Scene::new());
    let place = || model.place(engine(), &scene, Mat4::IDENTITY).unwrap().assets().materials()[0];
    let [first, second] =
        std::thread::scope(|scope| [scope.spawn(place), scope.spawn(place)].map(|thread| thread.join().unwrap()));
    assert_eq!((first, scene.len()), (second, 2));
    model.unload(engine());
    assert!(engine().material(first).is_ok());
    scene.clear();
    assert!(engine().material(first).is_err());

    let third = model.upload(engine()).unwrap().materials()[0];
    assert!(engine().material(third).is_ok());
    drop(model);
    assert!(engine().material(third).is_err());
}
