//! Shadow maps against the geometry that casts them.

use fra::glam::{Mat4, Vec3};
use fra::*;

use crate::support::rig::*;

fn casting(light: Light) -> Light {
    Light { cast_shadows: true, ..light }
}

fn sun(direction: Vec3) -> Light {
    casting(Light::directional(direction, Vec3::ONE, 3.0))
}

/// One of each kind, all shining on the origin from (-2, 4, 0).
fn lights() -> [Light; 3] {
    let (position, direction) = (Vec3::new(-2.0, 4.0, 0.0), Vec3::new(2.0, -4.0, 0.0));
    let spot = Light::spot(position, direction, Vec3::ONE, 0.0, 0.7, 0.8, 60.0);
    [sun(direction), casting(spot), casting(Light::point(position, Vec3::ONE, 0.0, 60.0))]
}

/// A white floor seen from above, and a small cube that shades the origin from `lights()`.
fn stage(settings: &RenderSettings) -> (Rig, InstanceId) {
    let mut rig = Rig::new(settings);
    rig.add(&Shape::floor(), &lambert(Vec3::ONE), placed(Vec3::ZERO, Vec3::splat(20.0)));
    let cube = rig.add(&Shape::cube(), &lambert(Vec3::ONE), placed(Vec3::new(-1.0, 2.0, 0.0), Vec3::splat(0.3)));
    rig.look(Vec3::new(2.0, 4.0, 3.0), Vec3::ZERO);
    (rig, cube)
}

fn origin_is_shadowed(rig: &mut Rig) -> bool {
    let picture = rig.render();
    assert!(rig.seen(&picture, Vec3::new(0.0, 0.0, 1.5)).x > 0.3, "the floor beside the shadow is dark");
    rig.seen(&picture, Vec3::ZERO).x < 0.01
}

#[test]
fn presets_have_their_documented_values() {
    let values = |quality| {
        let mut it = RenderSettings::default();
        it.set_shadow_quality(quality);
        [
            it.shadow_map_resolution,
            it.shadow_cascade_count,
            it.max_spot_shadows,
            it.max_point_shadows,
            it.shadow_sample_count,
        ]
    };
    let presets = [Quality::Low, Quality::Medium, Quality::High, Quality::Ultra];
    assert_eq!(presets.map(values), [[512, 2, 2, 2, 4], [1024, 3, 4, 2, 8], [2048, 4, 4, 2, 16], [4096, 4, 4, 2, 16]]);
}

#[test]
fn every_kind_of_light_casts_at_every_preset() {
    let (mut rig, _) = stage(&plain_settings());
    for light in lights() {
        rig.renderer.clear_lights();
        rig.renderer.add_light(&light).unwrap();
        for quality in [Quality::Low, Quality::Off, Quality::Ultra, Quality::Medium, Quality::High] {
            rig.change(|settings| settings.set_shadow_quality(quality));
            assert_eq!(origin_is_shadowed(&mut rig), quality != Quality::Off, "{:?} at {quality:?}", light.kind);
        }
    }
}

#[test]
fn lights_instances_and_budgets_can_each_turn_a_shadow_off() {
    let (mut rig, cube) = stage(&plain_settings());
    let budgets: [fn(&mut RenderSettings); 3] =
        [|it| it.max_directional_shadows = 0, |it| it.max_spot_shadows = 0, |it| it.max_point_shadows = 0];
    for (light, empty_budget) in lights().into_iter().zip(budgets) {
        let id = rig.renderer.add_light(&Light { cast_shadows: false, ..light }).unwrap();
        assert!(!origin_is_shadowed(&mut rig));
        rig.renderer.update_light(id, &light).unwrap();
        assert!(origin_is_shadowed(&mut rig));

        let instance = rig.scene.get(cube).unwrap();
        rig.scene.update(cube, &Instance { cast_shadows: false, ..instance }).unwrap();
        assert!(!origin_is_shadowed(&mut rig));
        rig.scene.update(cube, &instance).unwrap();
        rig.change(empty_budget);
        assert!(!origin_is_shadowed(&mut rig));
        rig.renderer.remove_light(id).unwrap();
    }
}

#[test]
fn the_budget_goes_to_the_most_important_light() {
    let (mut rig, _) = stage(&RenderSettings { max_point_shadows: 1, ..plain_settings() });
    let [.., lamp] = lights();
    for (color, intensity) in [(Vec3::X, 20.0), (Vec3::Y, 60.0), (Vec3::Z, 30.0)] {
        rig.renderer.add_light(&Light { color: color.into(), intensity, ..lamp }).unwrap();
    }
    let picture = rig.render();
    assert_eq!(rig.seen(&picture, Vec3::ZERO).cmpgt(Vec3::splat(0.01)).bitmask(), 0b101);
}

#[test]
fn a_lone_surface_does_not_shadow_itself() {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::floor(), &lambert(Vec3::ONE), placed(Vec3::ZERO, Vec3::splat(40.0)));
    rig.look(Vec3::new(1.0, 1.5, 6.0), Vec3::ZERO);
    for light in [0.05, 0.3, 1.0, 30.0].into_iter().flat_map(|height: f32| {
        let position = Vec3::new(-1.0, height, 0.4) * 2.0 / height.max(1.0);
        [sun(-position), casting(Light::point(position, Vec3::ONE, 0.0, 3.0))]
    }) {
        rig.renderer.clear_lights();
        let id = rig.renderer.add_light(&light).unwrap();
        let with_shadows = rig.render();
        rig.renderer.update_light(id, &Light { cast_shadows: false, ..light }).unwrap();
        assert_eq!(with_shadows.count_differing(&rig.render(), 2e-3), 0, "{light:?}");
    }
}

#[test]
fn a_shadow_starts_at_its_casters_foot_and_has_its_length() {
    let mut rig = Rig::new(&RenderSettings { shadow_map_resolution: 2048, lod_error: 1.0, ..plain_settings() });
    rig.add(&Shape::floor(), &lambert(Vec3::ONE), placed(Vec3::ZERO, Vec3::splat(20.0)));
    // A wall without thickness that faces away from the sun, 1 m high along X = 0.
    rig.add(&Shape::quad(), &lambert(Vec3::ONE), Mat4::from_rotation_y(std::f32::consts::FRAC_PI_2));
    rig.renderer.add_light(&sun(Vec3::new(1.0, -1.0, 0.0))).unwrap();
    rig.look(Vec3::new(0.5, 1.5, 0.01), Vec3::X * 0.5);
    let picture = rig.render();
    let light_at = |x: f32| rig.seen(&picture, Vec3::X * x).x;
    assert!(light_at(0.025) < 0.01 && light_at(0.96) < 0.01 && light_at(1.04) > 0.66, "{}", light_at(0.025));
}

#[test]
fn cascades_do_not_shimmer_under_a_moving_camera() {
    let (mut rig, _) = stage(&RenderSettings { shadow_cascade_count: 1, cache_shadows: false, ..plain_settings() });
    rig.renderer.add_light(&sun(Vec3::new(0.7, -1.0, 0.3))).unwrap();
    let lens = Camera { projection: Projection::Orthographic, half_height: 2.4, ..Camera::default() };
    // Moved by whole pixels, the camera samples the same points of the floor, with the cascade elsewhere.
    let pictures = [0, 1, 4, 9].map(|pixels| {
        let target = Vec3::X * (pixels as f32 * 4.8 / HEIGHT as f32);
        rig.renderer.set_camera(&lens.looking_at(target + Vec3::Y * 5.0, target, Vec3::NEG_Z)).unwrap();
        (pixels, rig.render())
    });
    let first = &pictures[0].1;
    assert!(first.pixels.iter().any(|pixel| (0.1..0.5).contains(&pixel.x)), "there is no penumbra");
    for (shift, picture) in &pictures {
        for (x, y) in (0..WIDTH - shift).flat_map(|x| (0..HEIGHT).map(move |y| (x, y))) {
            assert!((picture.at(x, y).x - first.at(x + shift, y).x).abs() < 0.005, "at {x}, {y} after {shift}");
        }
    }
}

#[test]
fn a_masked_caster_is_cut_out() {
    for rasterizer in [Rasterizer::Hardware, Rasterizer::Hybrid, Rasterizer::Compute] {
        let mut rig = Rig::new(&RenderSettings { rasterizer, shadow_map_resolution: 512, ..plain_settings() });
        let texture =
            TextureData { width: 2, height: 1, bytes: &[255, 255, 255, 0, 255, 255, 255, 255], ..Default::default() };
        let base_color_texture =
            TextureRef { mag_filter: Filter::Nearest, ..rig.engine.create_texture(&texture).unwrap().into() };
        let masked = Material { alpha_mode: AlphaMode::Mask, base_color_texture, ..unlit(Vec3::Z) };
        rig.add(&Shape::floor(), &lambert(Vec3::ONE), placed(Vec3::ZERO, Vec3::splat(20.0)));
        rig.add(&Shape::floor(), &masked, Mat4::from_translation(Vec3::Y * 2.0));
        rig.renderer.add_light(&sun(Vec3::NEG_Y)).unwrap();
        rig.look(Vec3::new(0.0, 4.0, 6.0), Vec3::Y);
        let picture = rig.render();
        let lit = Vec3::splat(3.0 / std::f32::consts::PI);
        assert_near(rig.seen(&picture, Vec3::new(-0.5, 0.0, 0.0)), lit, 0.01);
        assert_near(rig.seen(&picture, Vec3::new(0.5, 0.0, 0.0)), Vec3::ZERO, 0.01);
        assert_near(rig.seen(&picture, Vec3::new(-0.5, 2.0, 0.0)), lit, 0.01);
        assert_near(rig.seen(&picture, Vec3::new(0.5, 2.0, 0.0)), Vec3::Z, 0.01);
    }
}

#[test]
fn a_changed_static_caster_redraws_the_cache() {
    let (mut rig, cube) = stage(&plain_settings());
    rig.renderer.add_light(&lights()[0]).unwrap();
    rig.scene.set_mobility(cube, Mobility::Static).unwrap();
    let instance = rig.scene.get(cube).unwrap();
    for _ in 0..3 {
        assert!(origin_is_shadowed(&mut rig));
    }
    rig.scene.set_transform(cube, Mat4::from_translation(Vec3::X * 50.0)).unwrap();
    assert!(!origin_is_shadowed(&mut rig));
    rig.scene.update(cube, &instance).unwrap();
    assert!(origin_is_shadowed(&mut rig));
    let invisible = Material { alpha_mode: AlphaMode::Mask, base_color: [0.0; 4], ..Default::default() };
    rig.engine.update_material(instance.material, &invisible).unwrap();
    assert!(!origin_is_shadowed(&mut rig));
    rig.engine.destroy_material(instance.material).unwrap();
    assert!(origin_is_shadowed(&mut rig));
    rig.engine.destroy_mesh(instance.mesh).unwrap();
    assert!(!origin_is_shadowed(&mut rig));
}

#[test]
fn a_still_point_light_waits_for_its_update_period() {
    let (mut rig, cube) = stage(&RenderSettings { shadow_point_update_period: 3, ..plain_settings() });
    let lamp = rig.renderer.add_light(&lights()[2]).unwrap();
    assert!(origin_is_shadowed(&mut rig));
    rig.scene.set_visible(cube, false).unwrap();
    assert_eq!([(); 3].map(|()| origin_is_shadowed(&mut rig)), [true, true, false]);
    rig.scene.set_visible(cube, true).unwrap();
    rig.renderer.set_light_position(lamp, Vec3::new(-2.0, 4.0, 0.01)).unwrap();
    assert!(origin_is_shadowed(&mut rig), "a light that moves must not wait");
}

#[test]
fn only_a_static_casters_material_has_the_cache_drawn_again() {
    let mut rig = Rig::new(&RenderSettings { shadow_cascade_count: 1, ..plain_settings() });
    rig.renderer.add_light(&Light { cast_shadows: true, ..Light::directional(Vec3::NEG_Z, Vec3::ONE, 1.0) }).unwrap();
    let [fixed, moving] = [(Mobility::Static, -1.5), (Mobility::Dynamic, 1.5)].map(|(mobility, x)| {
        let card = rig.instance(&Shape::quad().data(), &Material::default(), Mat4::from_translation(Vec3::X * x));
        rig.scene.add(&Instance { mobility, ..card }).unwrap();
        card.material
    });
    rig.render();
    let drawn = [moving, fixed].map(|material| {
        rig.engine.update_material(material, &Material { alpha_mode: AlphaMode::Mask, ..Default::default() }).unwrap();
        rig.render();
        rig.renderer.stats().shadow_clusters
    });
    assert_eq!(drawn, [1, 2]);
}

#[test]
fn a_static_caster_has_only_the_maps_that_it_reaches_drawn_again() {
    let mut rig = Rig::new(&plain_settings());
    let cards = [-2.0, 2.0].map(|x| {
        let light = Light::spot(Vec3::new(x, 0.0, 2.0), Vec3::NEG_Z, Vec3::ONE, 10.0, 0.2, 0.3, 1.0);
        rig.renderer.add_light(&Light { cast_shadows: true, ..light }).unwrap();
        let card = rig.instance(&Shape::quad().data(), &Material::default(), placed(Vec3::X * x, Vec3::splat(0.3)));
        rig.scene.add(&Instance { mobility: Mobility::Static, ..card }).unwrap()
    });
    let drawn = [None, Some(-2.1), None, Some(-40.0), Some(-50.0), Some(2.1)].map(|moved_to| {
        if let Some(x) = moved_to {
            rig.scene.set_transform(cards[0], placed(Vec3::X * x, Vec3::splat(0.3))).unwrap();
        }
        rig.render();
        rig.renderer.stats().shadow_clusters
    });
    assert_eq!(drawn, [2, 1, 0, 0, 0, 2]);
}
