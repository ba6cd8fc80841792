//! Glass and blended surfaces, for light and for the camera.

use super::*;

fn glass(ior: f32, thickness: f32) -> Material {
    Material { transmission: 1.0, roughness: 0.0, ior, thickness, ..Default::default() }
}

#[test]
fn light_passes_a_pane_as_far_as_it_is_clear() {
    let (tint, face) = (vec3(0.9, 0.4, 0.1), 1.0 - 0.04);
    let base_color = tint.extend(1.0).into();
    let absorbing = Material { attenuation_color: tint.into(), attenuation_distance: 0.2, ..glass(1.5, 1.0) };
    let blended = Material { alpha_mode: AlphaMode::Blend, base_color: [0.0, 0.0, 0.0, 0.25], ..lambert(Vec3::ZERO) };
    // Each pane has two faces, 20 cm apart.
    let panes = [
        (Material { base_color, ..glass(1.5, 0.0) }, (tint * face).powf(2.0)),
        (Material { base_color, ..glass(1.5, 1.0) }, tint * face * face),
        (absorbing, tint * face * face),
        (blended, Vec3::splat(0.75 * 0.75)),
    ];
    let build = |rig: &mut Rig| {
        look_at_floor(rig);
        rig.change(|settings| settings.gi_samples = 0);
        rig.renderer.add_light(&sun_overhead()).unwrap();
        rig.scene.get(add_box(rig, &Material::default(), vec3(0.3, 3.0, 0.1), vec3(9.0, 0.1, 5.0))).unwrap().material
    };
    in_every_way(build, |rig, pane| {
        for (material, passed) in &panes {
            rig.engine.update_material(*pane, material).unwrap();
            assert_near(rig.render().mean().truncate(), *passed, 0.01);
        }
    });
}

#[test]
fn a_blended_surface_gets_the_light_of_an_opaque_one() {
    let build = |rig: &mut Rig| {
        // Half of the sky is hidden by a wall, and a black floor lies under the card.
        rig.add(&Shape::floor(), &lambert(Vec3::ZERO), placed(Vec3::NEG_Y, Vec3::splat(900.0)));
        add_box(rig, &lambert(Vec3::ZERO), vec3(0.0, 0.0, -3.0), vec3(900.0, 900.0, 0.1));
        let card = Material { alpha_mode: AlphaMode::Blend, base_color: [1.0, 1.0, 1.0, 0.5], ..lambert(Vec3::ONE) };
        rig.add(&Shape::floor(), &card, Mat4::from_scale(Vec3::splat(2.5)));
        rig.change(|settings| settings.ambient = [1.0; 3]);
        rig.renderer.set_camera(&rig.renderer.camera().looking_at(Vec3::Y * 2.0, Vec3::ZERO, Vec3::NEG_Z)).unwrap();
    };
    in_every_way(build, |rig, ()| assert_near(after(rig, 16).mean().truncate(), Vec3::splat(0.5 * 0.5), 0.02));
}

#[test]
fn a_stack_of_panes_loses_only_what_it_reflects() {
    let build = |rig: &mut Rig| {
        (0..8).for_each(|index| {
            _ = add_box(rig, &glass(1.5, 1.0), Vec3::NEG_Z * 0.2 * index as f32, vec3(1.0, 1.0, 0.005))
        });
        rig.add(&Shape::quad(), &unlit(Vec3::ONE), placed(Vec3::NEG_Z * 3.0, Vec3::splat(9.0)));
    };
    in_every_way(build, |rig, ()| {
        // Between the light that is never reflected, and Stokes's sum of all that is reflected back and forth.
        let (radiance, faces) = (after(rig, 8).middle(4).x, 16.0);
        assert!(
            (0.96_f32.powf(faces) - 0.01..0.96 / (1.0 + (faces - 1.0) * 0.04) + 0.02).contains(&radiance),
            "{radiance}"
        );
    });
}

#[test]
fn a_solid_within_one_of_the_same_index_cannot_be_seen() {
    let build = |rig: &mut Rig| {
        add_box(rig, &glass(1.5, 1.0), Vec3::ZERO, Vec3::splat(1.5));
        add_box(rig, &unlit(Vec3::ONE), vec3(4.5, 0.0, -4.0), vec3(4.0, 9.0, 0.1));
        rig.change(|settings| settings.reflections_in_refraction = false);
        rig.add(&Shape::sphere(24), &glass(1.5, 1.0), Mat4::IDENTITY)
    };
    in_every_way(build, |rig, ball| {
        let paint = rig.scene.get(*ball).unwrap().material;
        let [without, alike, other] = [(false, 1.5), (true, 1.5), (true, 1.0)].map(|(is_there, ior)| {
            rig.scene.set_visible(*ball, is_there).unwrap();
            rig.engine.update_material(paint, &glass(ior, 1.0)).unwrap();
            rig.render()
        });
        assert_eq!(alike.count_differing(&without, 0.2), 0);
        assert!(other.count_differing(&without, 0.2) > 20, "a bubble of air bends the picture");
    });
}

#[test]
fn lines_and_points_show_also_behind_a_pane() {
    let build = |rig: &mut Rig| {
        let positions = &[[-2.0, 0.03, 0.0], [2.0, 0.03, 0.0]];
        for (topology, height) in [(Topology::Lines, 0.0), (Topology::Points, 1.0)] {
            let mesh = MeshData { positions, topology, ..Default::default() };
            rig.scene.add(&rig.instance(&mesh, &unlit(Vec3::X), Mat4::from_translation(Vec3::Y * height))).unwrap();
        }
        add_box(rig, &unlit(Vec3::Z), vec3(-1.0, 0.0, 1.0), Vec3::splat(0.2));
        let pane = Material { alpha_mode: AlphaMode::Blend, base_color: [0.0, 0.0, 0.0, 0.5], ..unlit(Vec3::ZERO) };
        rig.add(&Shape::quad(), &pane, placed(vec3(1.0, 0.0, 1.0), Vec3::splat(0.4)));
    };
    in_every_way(build, |rig, ()| {
        let picture = rig.render();
        for (point, color) in [
            (Vec3::ZERO, Vec3::X),
            (vec3(2.0, 1.0, 0.0), Vec3::X),
            (Vec3::X * 1.25, Vec3::X / 2.0),
            (Vec3::X * -1.25, Vec3::Z),
        ] {
            assert_near(rig.seen(&picture, point + Vec3::Y * 0.03), color, 0.01);
        }
    });
}
