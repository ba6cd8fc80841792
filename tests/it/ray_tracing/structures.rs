//! Acceleration structures are built only for what changed.

use fra::glam::{Mat4, Vec3};
use fra::*;

use super::{add_card, traced_settings};
use crate::support::rig::{Rig, Shape, placed, unlit};

/// Renders a frame, and returns its mesh builds, its mesh refits and its updates of the scene's structure.
fn work_of_frame(rig: &mut Rig) -> [u32; 3] {
    rig.frame();
    let stats = rig.renderer.stats();
    [stats.traced_mesh_builds, stats.traced_mesh_refits, stats.traced_scene_updates]
}

fn shows(rig: &mut Rig, point: Vec3) -> bool {
    let picture = rig.radiance();
    rig.seen(&picture, point).x > 0.5
}

#[test]
fn a_change_to_one_object_builds_no_other() {
    let mut rig = Rig::new(&traced_settings());
    let (left, right) = (Vec3::NEG_X * 2.0, Vec3::X * 2.0);
    let ball = rig.instance(&Shape::sphere(16).data(), &unlit(Vec3::X), placed(left, Vec3::splat(0.5)));
    let first = rig.scene.add(&ball).unwrap();
    add_card(&rig, &unlit(Vec3::X), Vec3::Y, 0.3);
    assert_eq!(work_of_frame(&mut rig), [2, 0, 1]);
    assert_eq!(work_of_frame(&mut rig), [0, 0, 0]);
    assert_eq!(work_of_frame(&mut rig), [0, 0, 1], "compaction moves the structures");
    assert!(shows(&mut rig, left));
    rig.look(Vec3::new(0.0, 0.1, 5.0), Vec3::ZERO);
    assert_eq!(work_of_frame(&mut rig), [0, 0, 0]);

    rig.scene.set_transform(first, placed(right, Vec3::splat(0.5))).unwrap();
    assert_eq!(work_of_frame(&mut rig), [0, 0, 1]);
    assert!(shows(&mut rig, right) && !shows(&mut rig, left));
    rig.scene.add(&Instance { material: rig.engine.create_material(&unlit(Vec3::ONE)).unwrap(), ..ball }).unwrap();
    assert_eq!(work_of_frame(&mut rig), [0, 0, 1], "instances share their mesh's structure");
    rig.scene.remove(first).unwrap();
    assert_eq!(work_of_frame(&mut rig), [0, 0, 1]);
    assert!(shows(&mut rig, left) && !shows(&mut rig, right));
    add_card(&rig, &unlit(Vec3::X), Vec3::ZERO, 0.3);
    assert_eq!(work_of_frame(&mut rig), [1, 0, 1]);
    rig.engine.destroy_mesh(ball.mesh).unwrap();
    assert_eq!(work_of_frame(&mut rig), [0, 0, 1]);
    assert!(!shows(&mut rig, left) && shows(&mut rig, Vec3::ZERO) && shows(&mut rig, Vec3::Y));
}

#[test]
fn a_deformed_mesh_is_refitted() {
    let mut rig = Rig::new(&traced_settings());
    let (quad, offsets) = (Shape::quad(), [[4.0, 0.0, 0.0]; 4]);
    let targets = [MorphTarget { positions: &offsets, ..Default::default() }];
    let mesh = MeshData { morph_targets: &targets, ..quad.data() };
    let id = rig.scene.add(&rig.instance(&mesh, &unlit(Vec3::X), Mat4::from_scale(Vec3::splat(0.5)))).unwrap();
    rig.scene.set_morph_weights(id, &[-1.0]).unwrap();
    assert_eq!(work_of_frame(&mut rig), [1, 0, 1]);
    assert!(shows(&mut rig, Vec3::NEG_X * 2.0));
    rig.scene.set_morph_weights(id, &[1.0]).unwrap();
    assert_eq!(work_of_frame(&mut rig), [0, 1, 1]);
    assert!(shows(&mut rig, Vec3::X * 2.0) && !shows(&mut rig, Vec3::NEG_X * 2.0));
    assert_eq!(work_of_frame(&mut rig), [0, 0, 0]);
    rig.scene.remove(id).unwrap();
    assert_eq!(work_of_frame(&mut rig), [0, 0, 1]);
}

#[test]
fn what_is_absurdly_large_or_far_is_left_out() {
    let mut rig = Rig::new(&traced_settings());
    add_card(&rig, &unlit(Vec3::X), Vec3::ZERO, 0.3);
    let (quad, offsets) = (Shape::quad(), [[4.0, 0.0, 0.0]; 4]);
    let targets = [MorphTarget { positions: &offsets, ..Default::default() }];
    for huge in [3e38, -3e38] {
        add_card(&rig, &unlit(Vec3::Y), Vec3::splat(huge), 1.0);
        let positions: Vec<_> = quad.positions.iter().map(|[x, y, _]| [x * huge, y * huge, -1.0]).collect();
        let vast = MeshData { positions: &positions, ..quad.data() };
        rig.scene.add(&rig.instance(&vast, &unlit(Vec3::Y), Mat4::IDENTITY)).unwrap();
        let morphed = MeshData { morph_targets: &targets, ..quad.data() };
        let id = rig.scene.add(&rig.instance(&morphed, &unlit(Vec3::Y), Mat4::IDENTITY)).unwrap();
        rig.scene.set_morph_weights(id, &[huge]).unwrap();
    }
    rig.frame();
    assert!(shows(&mut rig, Vec3::ZERO));
}

#[test]
fn many_meshes_and_instances_follow_moves_and_hiding() {
    let mut rig = Rig::new(&traced_settings());
    // More meshes than one batch takes, and enough instances for their structure to be refitted.
    let cards: Vec<_> =
        (0..150).map(|_| rig.instance(&Shape::quad().data(), &unlit(Vec3::X), Mat4::IDENTITY)).collect();
    let aside = |index: usize| placed(Vec3::new(20.0 + index as f32, 0.0, 0.0), Vec3::splat(0.3)).to_cols_array();
    let instances: Vec<_> =
        (0..1200).map(|index| Instance { transform: aside(index), ..cards[index % cards.len()] }).collect();
    let ids = rig.scene.add_many(&instances).unwrap();
    assert_eq!(work_of_frame(&mut rig), [150, 0, 1]);
    for (step, id) in ids.iter().step_by(299).enumerate() {
        let place = Vec3::X * (step as f32 - 2.0);
        rig.scene.set_transform(*id, placed(place, Vec3::splat(0.3))).unwrap();
        assert_eq!(work_of_frame(&mut rig), [0, 0, 1]);
        assert!(shows(&mut rig, place));
    }
    rig.scene.set_transform(ids[299], placed(Vec3::NEG_X, Vec3::ZERO)).unwrap();
    rig.frame();
    rig.scene.set_visible(ids[0], false).unwrap();
    rig.frame();
    assert!(!shows(&mut rig, Vec3::NEG_X * 2.0) && !shows(&mut rig, Vec3::NEG_X) && shows(&mut rig, Vec3::ZERO));
}
