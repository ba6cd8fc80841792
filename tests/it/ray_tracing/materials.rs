//! Mirrors, glass, alpha and textures.

use std::f32::consts::FRAC_PI_4;

use fra::glam::{Mat4, Vec3};
use fra::*;

use super::{add_card, average, checkers, glass, mirror, small_rig, traced_settings};
use crate::support::rig::{Rig, Shape, assert_near, lambert, placed, unlit};

#[test]
fn a_mirror_shows_what_is_behind_the_camera_until_bounces_run_out() {
    let mut rig = Rig::new(&traced_settings());
    add_card(&rig, &Material { base_color: [1.0, 0.5, 0.25, 1.0], ..mirror() }, Vec3::ZERO, 2.0);
    add_card(&rig, &Material { double_sided: true, ..unlit(Vec3::ONE) }, Vec3::new(2.0, 0.0, 6.0), 0.5);
    rig.renderer
        .add_light(&Light::area(Vec3::new(-2.0, 0.0, 6.0), Vec3::NEG_Z, Vec3::X, 0.5, 0.5, Vec3::ONE, 2.0))
        .unwrap();
    let picture = rig.render();
    assert_near(rig.seen(&picture, Vec3::new(2.0, 0.0, -6.0)), Vec3::new(1.0, 0.5, 0.25), 0.01);
    assert_near(rig.seen(&picture, Vec3::new(-2.0, 0.0, -6.0)), Vec3::new(2.0, 1.0, 0.5), 0.02);
    assert_near(picture.center().truncate(), Vec3::ZERO, 1e-4);
    rig.change(|settings| settings.specular_bounces = 0);
    assert_near(rig.render().mean().truncate(), Vec3::ZERO, 1e-4);
}

#[test]
fn glass_reflects_tints_and_absorbs() {
    let mut rig = small_rig(&traced_settings());
    rig.renderer.set_camera(&Camera { projection: Projection::Orthographic, ..rig.renderer.camera() }).unwrap();
    add_card(&rig, &unlit(Vec3::ONE), Vec3::NEG_Z * 3.0, 9.0);
    let slab = rig.instance(&Shape::cube().data(), &glass(1.0), Mat4::from_scale(Vec3::new(4.0, 4.0, 1.0)));
    rig.scene.add(&slab).unwrap();
    let absorbing = Material { attenuation_color: [1.0, 0.5, 0.25], attenuation_distance: 1.0, ..glass(1.0) };
    let inside = Vec3::new(1.0, 0.25, 0.0625);
    for (material, reflections_in_refraction, expected) in [
        // Each face reflects 4%, and light goes to and fro between them.
        (glass(1.0), true, Vec3::splat(0.96 / 1.04)),
        (glass(1.0), false, Vec3::splat(0.96)),
        (absorbing, false, inside * 0.96),
        (Material { base_color: [0.2, 0.4, 0.8, 1.0], ..glass(0.0) }, true, Vec3::new(0.2, 0.4, 0.8) * 0.96),
        (Material { roughness: 0.2, ..glass(1.0) }, true, Vec3::splat(0.96 / 1.04)),
    ] {
        rig.engine.update_material(slab.material, &material).unwrap();
        rig.change(|settings| settings.reflections_in_refraction = reflections_in_refraction);
        assert_near(average(&mut rig, 4).mean().truncate(), expected, 0.012);
    }
}

#[test]
fn a_slab_displaces_and_a_prism_reflects_totally() {
    let mut rig = Rig::new(&RenderSettings { reflections_in_refraction: false, ..traced_settings() });
    rig.renderer.set_camera(&Camera { projection: Projection::Orthographic, ..rig.renderer.camera() }).unwrap();
    let slab = rig.add(
        &Shape::cube(),
        &glass(1.0),
        Mat4::from_rotation_y(FRAC_PI_4) * Mat4::from_scale(Vec3::new(3.0, 3.0, 0.5)),
    );
    add_card(&rig, &unlit(Vec3::ONE), Vec3::NEG_Z * 4.0, 0.1);
    let inner = (FRAC_PI_4.sin() / 1.5).asin();
    let (picture, shift) = (rig.render(), (FRAC_PI_4 - inner).sin() / inner.cos());
    assert!(rig.seen(&picture, Vec3::X * shift).x > 0.9 && picture.center().x < 0.01);

    // A right-angled prism turns the line of sight to -X.
    rig.scene.remove(slab).unwrap();
    let face = |shape: Shape, from: Vec3, to: Vec3| {
        shape.with_grid(1, 1, |u, v| {
            (from.lerp(to, u) + Vec3::Y * (1.0 - 2.0 * v), (to - from).cross(Vec3::Y).normalize())
        })
    };
    let corners = [Vec3::new(-1.0, 0.0, 1.0), Vec3::new(1.0, 0.0, 1.0), Vec3::new(-1.0, 0.0, -1.0)];
    let prism = (0..3).fold(Shape::default(), |shape, side| face(shape, corners[side], corners[(side + 1) % 3]));
    rig.add(&prism, &glass(1.0), Mat4::IDENTITY);
    rig.add(&Shape::cube(), &unlit(Vec3::Y), Mat4::from_translation(Vec3::NEG_X * 4.0));
    assert_near(rig.render().center().truncate(), Vec3::Y * 0.96, 0.01);
}

#[test]
fn polished_materials_conserve_light_and_give_no_nan() {
    let white_world = RenderSettings {
        ambient: [1.0; 3],
        background_color: [1.0; 4],
        physical: true,
        bounces: 24,
        ..traced_settings()
    };
    let mut rig = small_rig(&white_world);
    let ball = rig.instance(&Shape::sphere(32).data(), &mirror(), Mat4::from_scale(Vec3::splat(2.5)));
    rig.scene.add(&ball).unwrap();
    let plastic = Material { roughness: 0.0, ..Default::default() };
    for material in [
        mirror(),
        glass(1.0),
        Material { ior: 1.0, ..glass(1.0) },
        plastic,
        Material { clearcoat: 1.0, roughness: 0.4, ..mirror() },
    ] {
        rig.engine.update_material(ball.material, &material).unwrap();
        let picture = average(&mut rig, 8);
        assert_near(picture.mean().truncate(), Vec3::ONE, 0.012);
        assert!(picture.pixels.iter().all(|pixel| pixel.x > 0.4), "a path was lost");
    }
}

#[test]
fn blended_layers_add_up_and_masks_cut_out() {
    let mut rig = small_rig(&RenderSettings {
        ambient: [1.0; 3],
        gi_samples: 0,
        background_color: [0.0; 4],
        ..traced_settings()
    });
    let blended =
        |color: Vec3| Material { alpha_mode: AlphaMode::Blend, base_color: color.extend(0.5).into(), ..lambert(color) };
    add_card(&rig, &blended(Vec3::X), Vec3::Z, 9.0);
    add_card(&rig, &blended(Vec3::Y), Vec3::ZERO, 9.0);
    let mean = average(&mut rig, 16).mean();
    assert!(mean.abs_diff_eq(Vec3::new(0.5, 0.25, 0.0).extend(0.75), 0.01), "{mean}");

    let mask = Material { alpha_mode: AlphaMode::Mask, base_color_texture: checkers(&rig, 2), ..unlit(Vec3::Z) };
    add_card(&rig, &mask, Vec3::NEG_Z, 4.0);
    let picture = average(&mut rig, 1);
    assert_eq!(rig.seen(&picture, Vec3::new(1.0, 1.0, -1.0)).z, 0.25);
    assert_eq!(rig.seen(&picture, Vec3::new(-1.0, 1.0, -1.0)).z, 0.0);
}

#[test]
fn ray_cones_filter_textures_in_curved_mirrors_too() {
    let mut rig = Rig::new(&traced_settings());
    let fine = Material { base_color_texture: checkers(&rig, 256), double_sided: true, ..unlit(Vec3::ONE) };
    rig.add(&Shape::cube(), &fine, Mat4::from_scale(Vec3::splat(6.0)));
    rig.add(&Shape::sphere(48), &mirror(), placed(Vec3::ZERO, Vec3::splat(1.5)));
    let picture = rig.render();
    assert!(picture.pixels.iter().filter(|pixel| (pixel.x - 0.5).abs() > 0.05).count() < 20);
    rig.look(Vec3::new(3.0, 0.0, -5.8), Vec3::new(3.0, 0.0, -6.0));
    assert!(rig.render().pixels.iter().all(|pixel| (pixel.x - 0.5).abs() > 0.49), "texels that are large stay sharp");
}
