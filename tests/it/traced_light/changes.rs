//! The light follows the scene within a few frames.

use super::*;

#[test]
fn a_flash_is_forgotten() {
    let build = |rig: &mut Rig| {
        add_room(rig, &lambert(Vec3::splat(0.7)), Vec3::ZERO, vec3(3.0, 1.5, 6.0));
        rig.renderer.add_light(&shadowed(Light::point(Vec3::Y, Vec3::ONE, 0.0, 5.0))).unwrap();
        rig.scene.get(add_box(rig, &lambert(Vec3::ZERO), vec3(1.0, -1.0, 5.5), Vec3::splat(0.3))).unwrap().material
    };
    in_every_way(build, |rig, glowing| {
        let before = after(rig, 32).mean().truncate();
        let lamp = rig.renderer.add_light(&shadowed(Light::point(Vec3::Z, Vec3::X, 0.0, 500.0))).unwrap();
        assert!(after(rig, 6).mean().x > 20.0 * before.x);
        rig.renderer.remove_light(lamp).unwrap();
        assert_near(after(rig, 12).mean().truncate() / before, Vec3::ONE, 0.15);

        rig.engine.update_material(*glowing, &Material { emissive: [1e4; 3], ..lambert(Vec3::ZERO) }).unwrap();
        assert!(after(rig, 2).mean().x > 20.0 * before.x);
        rig.engine.update_material(*glowing, &lambert(Vec3::ZERO)).unwrap();
        assert_near(after(rig, 12).mean().truncate() / before, Vec3::ONE, 0.15);
    });
}

#[test]
fn a_skinned_lid_shuts_out_the_sky() {
    let build = |rig: &mut Rig| {
        look_at_floor(rig);
        rig.change(|settings| settings.ambient = [1.0; 3]);
        let lid = Shape::sphere(24);
        let (joints, weights) = (vec![[0; 4]; lid.positions.len()], vec![[1.0, 0.0, 0.0, 0.0]; lid.positions.len()]);
        let black = Material { double_sided: true, ..lambert(Vec3::ZERO) };
        rig.scene
            .add(&rig.instance(&MeshData { joints: &joints, weights: &weights, ..lid.data() }, &black, Mat4::IDENTITY))
            .unwrap()
    };
    in_every_way(build, |rig, lid| {
        for (place, radiance) in [(Vec3::X * 500.0, 1.0), (Vec3::ZERO, 0.0), (Vec3::X * 500.0, 1.0)] {
            rig.scene.set_joint_matrices(*lid, &[placed(place, Vec3::splat(5.0)).to_cols_array()]).unwrap();
            assert_near(after(rig, 4).mean().truncate(), Vec3::splat(radiance), 0.02);
        }
    });
}
