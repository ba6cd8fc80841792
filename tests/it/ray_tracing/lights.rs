//! Direct and indirect light.

use std::f32::consts::{FRAC_PI_2, PI};

use fra::glam::{Mat4, Vec3};
use fra::*;

use super::{add_floor, around, average, glass, small_rig, traced_settings};
use crate::support::rig::{Rig, Shape, assert_near, lambert, placed, unlit};

/// The mean difference of the two renderers' averaged pictures, as a share of their brightness.
fn disagreement(rig: &mut Rig, frames: u32) -> f32 {
    let [rasterized, traced] =
        [(RendererKind::Raster, frames.min(16)), (RendererKind::RayTraced, frames)].map(|(kind, frames)| {
            rig.change(|settings| settings.renderer = kind);
            average(rig, frames)
        });
    rasterized.mean_difference(&traced) / rasterized.mean().truncate().max_element()
}

#[test]
fn both_renderers_agree_on_direct_light() {
    let direct = RenderSettings {
        physical: true,
        bounces: 0,
        shadow_map_resolution: 1024,
        shadow_distance: 12.0,
        ..traced_settings()
    };
    let mut rig = small_rig(&direct);
    add_floor(&rig);
    let plastic = Material {
        base_color: [0.7, 0.2, 0.1, 1.0],
        roughness: 0.4,
        clearcoat: 1.0,
        clearcoat_roughness: 0.3,
        ..Default::default()
    };
    rig.add(&Shape::sphere(48), &plastic, placed(Vec3::new(-1.0, 0.7, 0.0), Vec3::splat(0.7)));
    rig.add(
        &Shape::cube(),
        &Material { metallic: 1.0, ..Default::default() },
        placed(Vec3::new(1.0, 0.5, 0.0), Vec3::splat(0.5)),
    );
    rig.look(Vec3::new(0.5, 3.5, 3.0), Vec3::ZERO);
    let lights = [
        Light::directional(Vec3::new(1.0, -1.5, -0.4), Vec3::ONE, 2.0),
        Light::point(Vec3::new(0.0, 2.5, 1.0), Vec3::new(1.0, 0.8, 0.5), 8.0, 12.0),
        Light::spot(Vec3::new(2.0, 4.0, 2.0), Vec3::new(-0.5, -1.0, -0.5), Vec3::ONE, 0.0, 0.3, 0.6, 60.0),
    ];
    // Alone each is shaded exactly, and together two are sampled.
    for lights in [&lights[..1], &lights[1..2], &lights[2..], &lights] {
        rig.renderer.clear_lights();
        lights.iter().for_each(|light| _ = rig.renderer.add_light(&Light { cast_shadows: true, ..*light }).unwrap());
        let share = disagreement(&mut rig, if lights.len() == 1 { 16 } else { 64 });
        assert!(share < 0.025, "{share} with {lights:?}");
    }
}

#[test]
fn many_lights_of_limited_range_add_up() {
    let mut rig = small_rig(&RenderSettings { max_lights: 300, gi_samples: 0, ..traced_settings() });
    add_floor(&rig);
    rig.look(Vec3::new(0.0, 6.0, 1.0), Vec3::ZERO);
    for index in 0..256 {
        let position = Vec3::new((index % 16) as f32 - 7.5, 0.6, (index / 16) as f32 - 7.5);
        let color = Vec3::new((index % 3) as f32, (index % 5) as f32 / 2.0, 1.0);
        let point = Light::point(position, color, 2.0, 0.4);
        let area = Light { radius: 2.0, ..Light::area(position, Vec3::NEG_Y, Vec3::X, 0.1, 0.2, color, 5.0) };
        rig.renderer.add_light(&Light { cast_shadows: false, ..if index % 7 == 0 { area } else { point } }).unwrap();
    }
    let share = disagreement(&mut rig, 64);
    assert!(share < 0.04, "{share}");
}

/// A sun straight above a floor, which it lights to 0.5, with the camera below anything at a height of 2.
fn under_the_sun(settings: &RenderSettings) -> (Rig, LightId) {
    let mut rig = small_rig(settings);
    add_floor(&rig);
    rig.look(Vec3::new(0.0, 1.5, 3.0), Vec3::ZERO);
    let sun = rig
        .renderer
        .add_light(&Light { cast_shadows: true, ..Light::directional(Vec3::NEG_Y, Vec3::ONE, PI) })
        .unwrap();
    (rig, sun)
}

#[test]
fn shadows_follow_the_light_the_instance_and_its_material() {
    let (mut rig, sun) = under_the_sun(&RenderSettings { gi_samples: 0, ..traced_settings() });
    let roof = rig.instance(&Shape::floor().data(), &lambert(Vec3::ONE), Mat4::from_translation(Vec3::Y * 2.0));
    let id = rig.scene.add(&roof).unwrap();
    let with_alpha =
        |alpha_mode, alpha| Material { alpha_mode, base_color: [1.0, 1.0, 1.0, alpha], ..Default::default() };
    for (material, lit) in [
        (with_alpha(AlphaMode::Mask, 0.4), Vec3::ONE),
        (with_alpha(AlphaMode::Mask, 0.6), Vec3::ZERO),
        (with_alpha(AlphaMode::Blend, 0.25), Vec3::splat(0.75)),
        (Material { base_color: [1.0, 0.5, 0.0, 1.0], ..glass(0.0) }, Vec3::new(1.0, 0.5, 0.0) * 0.96),
        (glass(1.0), Vec3::splat(0.96)),
    ] {
        rig.engine.update_material(roof.material, &material).unwrap();
        assert_near(rig.render().center().truncate(), lit * 0.5, 0.005);
    }
    rig.scene.update(id, &Instance { cast_shadows: false, ..roof }).unwrap();
    assert_near(rig.render().center().truncate(), Vec3::splat(0.5), 0.005);
    rig.scene.update(id, &roof).unwrap();
    rig.renderer.update_light(sun, &Light { cast_shadows: false, ..rig.renderer.light(sun).unwrap() }).unwrap();
    assert_near(rig.render().center().truncate(), Vec3::splat(0.5), 0.005);
}

#[test]
fn an_area_light_and_an_emitter_give_the_same_soft_shadow() {
    let mut rig = small_rig(&RenderSettings { physical: true, bounces: 0, ..traced_settings() });
    add_floor(&rig);
    rig.look(Vec3::new(0.0, 0.9, 1.5), Vec3::ZERO);
    // Its edge is over the origin, from where it hides half of the light.
    rig.add(&Shape::floor(), &lambert(Vec3::ZERO), placed(Vec3::new(3.0, 2.0, 0.0), Vec3::splat(3.0)));
    // The form factor of a square of half width 1, from 4 below its centre.
    let slope = 1.0 / 17.0f32.sqrt();
    let half_lit = Vec3::splat(0.5 * 10.0 * (4.0 / PI * slope * slope.atan()) / 2.0);

    let light = Light::area(Vec3::Y * 4.0, Vec3::NEG_Y, Vec3::X, 1.0, 1.0, Vec3::ONE, 10.0);
    rig.renderer.add_light(&Light { cast_shadows: true, ..light }).unwrap();
    let by_light = average(&mut rig, 64);
    rig.renderer.clear_lights();
    let turned = Mat4::from_translation(Vec3::Y * 4.0)
        * Mat4::from_rotation_x(FRAC_PI_2)
        * Mat4::from_scale(Vec3::new(0.5, -2.0, 1.0));
    let uneven = Shape::default().with_grid(5, 3, |u, v| (Vec3::new(4.0 * u * u - 2.0, 0.5 - v, 0.0), Vec3::Z));
    rig.add(&uneven, &Material { emissive: [10.0; 3], ..lambert(Vec3::ZERO) }, turned);
    let by_emitter = average(&mut rig, 64);
    for picture in [&by_light, &by_emitter] {
        assert_near(around(&rig, picture, Vec3::ZERO), half_lit, 0.015);
    }
    assert_near(by_light.mean().truncate(), by_emitter.mean().truncate(), 0.002);
}

#[test]
fn each_bounce_adds_a_term_of_the_series() {
    let mut rig = small_rig(&traced_settings());
    let glowing = Material { emissive: [1.0; 3], double_sided: true, ..lambert(Vec3::splat(0.5)) };
    // Flat faces, since smooth normals on a coarse mesh send some rays into it.
    rig.add(&Shape { normals: Vec::new(), ..Shape::sphere(16) }, &glowing, Mat4::from_scale(Vec3::splat(8.0)));
    for (physical, gi_samples, bounces, terms) in
        [(false, 0, 1, 2), (false, 1, 1, 3), (false, 4, 1, 3), (false, 2, 4, 6), (true, 1, 0, 2), (true, 1, 3, 5)]
    {
        rig.change(|settings| {
            (settings.physical, settings.gi_samples, settings.bounces) = (physical, gi_samples, bounces)
        });
        assert_near(average(&mut rig, 8).mean().truncate(), Vec3::splat(2.0 - 2.0 * 0.5f32.powi(terms)), 0.006);
    }
}

#[test]
fn the_last_bounce_is_traced_only_if_it_can_find_light() {
    let (mut rig, _) = under_the_sun(&RenderSettings { physical: true, bounces: 0, ..traced_settings() });
    rig.look(Vec3::new(0.0, 1.5, 0.1), Vec3::ZERO);
    average(&mut rig, 3);
    assert_eq!(rig.renderer.stats().rays, 2 * 48 * 36, "a line of sight and a shadow ray for each pixel");
    rig.add(&Shape::cube(), &unlit(Vec3::ONE), placed(Vec3::Y * 3.0, Vec3::new(30.0, 1.0, 30.0)));
    assert_near(average(&mut rig, 3).mean().truncate(), Vec3::splat(0.5), 0.01);
}

#[test]
fn many_shadowed_lights_bounce_as_each_does_alone() {
    let mut rig = small_rig(&traced_settings());
    add_floor(&rig);
    // The camera sees a ceiling that the lights, which point down, reach only by way of the floor.
    rig.add(&Shape::cube(), &lambert(Vec3::splat(0.5)), placed(Vec3::Y * 3.0, Vec3::new(30.0, 1.0, 30.0)));
    rig.look(Vec3::new(0.0, 0.2, 0.1), Vec3::Y * 2.0);
    let lights = [(-1.0, 5.0), (0.0, 10.0), (0.5, 2.0), (1.0, 20.0)].map(|(x, intensity)| Light {
        cast_shadows: true,
        ..Light::spot(Vec3::new(x, 1.5, 0.0), Vec3::NEG_Y, Vec3::ONE, 0.0, 0.6, 1.0, intensity)
    });
    let mut brightness = |lights: &[Light], physical| {
        rig.change(|settings| settings.physical = physical);
        rig.renderer.clear_lights();
        lights.iter().for_each(|light| _ = rig.renderer.add_light(light).unwrap());
        average(&mut rig, 16).mean().x
    };
    let apart: f32 = lights.chunks(1).map(|light| brightness(light, true)).sum();
    let together = brightness(&lights, false);
    assert!((together / apart - 1.0).abs() < 0.03, "{together} and {apart}");
}

#[test]
fn the_shortcuts_skip_shadow_rays_unless_physical() {
    let (mut rig, _) = under_the_sun(&traced_settings());
    // The camera sees the underside of a roof that shades all the floor, which is all that could light it.
    rig.add(&Shape::cube(), &lambert(Vec3::ONE), placed(Vec3::Y * 3.0, Vec3::new(30.0, 1.0, 30.0)));
    rig.look(Vec3::new(0.0, 1.0, 0.1), Vec3::Y * 2.0);
    for (gi_shadows, shadow_ray_depth, physical, expected) in
        [(true, 1, false, 0.0), (false, 1, false, 0.5), (true, 0, false, 0.5), (false, 0, true, 0.0)]
    {
        rig.change(|it| (it.gi_shadows, it.shadow_ray_depth, it.physical) = (gi_shadows, shadow_ray_depth, physical));
        assert_near(rig.render().mean().truncate(), Vec3::splat(expected), 0.02);
    }
}

#[test]
fn the_sky_and_the_ambient_term_light_an_open_floor_as_in_raster() {
    let mut rig = small_rig(&RenderSettings { ibl_intensity: 1.0, ambient: [0.3, 0.2, 0.1], ..traced_settings() });
    add_floor(&rig);
    rig.look(Vec3::new(0.0, 3.0, 1.0), Vec3::ZERO);
    for gi_samples in [0, 1] {
        rig.change(|settings| settings.gi_samples = gi_samples);
        let share = disagreement(&mut rig, 128);
        assert!(share < 0.04, "{share} with {gi_samples} samples");
    }
}
