//! The BRDF under single lights and uniform light.

use super::*;

#[test]
fn white_surfaces_vanish_in_a_white_world() {
    let under_a_map = surrounded_by(&panorama(8, |_| Vec3::ONE));
    let ambient = RenderSettings { ambient: [1.0; 3], background_color: [1.0; 4], ..plain_settings() };
    for mut rig in [under_a_map, Rig::new(&ambient)] {
        for (index, metallic) in [0.0, 0.5, 1.0].into_iter().enumerate() {
            for (column, roughness) in [0.0, 0.15, 0.4, 0.7, 1.0].into_iter().enumerate() {
                let material = Material {
                    metallic,
                    roughness,
                    clearcoat: (column % 2) as f32,
                    clearcoat_roughness: 0.3,
                    ..Default::default()
                };
                rig.add(
                    &Shape::sphere(16),
                    &material,
                    placed(vec3(column as f32 - 2.0, index as f32 - 1.0, 0.0), Vec3::splat(0.45)),
                );
            }
        }
        for pixel in rig.render().pixels {
            assert_near(pixel.truncate(), Vec3::ONE, 0.006);
        }
    }
}

#[test]
fn no_specular_is_lambert_even_at_a_grazing_angle() {
    let mut rig = Rig::new(&plain_settings());
    let to_light = vec3(0.0, 0.3, -1.0).normalize();
    rig.renderer.add_light(&Light::directional(-to_light, Vec3::ONE, 2.0)).unwrap();
    for height in [0.02, 0.3, 3.0] {
        let seen = floor_seen_from(
            &mut rig,
            &Material { roughness: 0.3, ..lambert(Vec3::ONE) },
            vec3(0.0, height, 1.0).normalize(),
        );
        assert_within(seen.x, 2.0 * to_light.y / PI, 0.003, height);
    }
}

#[test]
fn a_metal_s_highlight_is_ggx_with_its_lost_energy() {
    let mut rig = Rig::new(&plain_settings());
    let to_light = vec3(0.2, 1.0, -0.8).normalize();
    rig.renderer.add_light(&Light::directional(-to_light, Vec3::ONE, 1.0)).unwrap();
    for (roughness, height) in [(0.4, 1.0), (0.6, 0.3), (1.0, 2.0)] {
        let to_viewer = vec3(0.0, height, 1.0).normalize();
        let expected = ggx(Vec3::Y, to_viewer, to_light, roughness) / ggx_albedo(to_viewer, roughness);
        assert_within(floor_seen_from(&mut rig, &metal(roughness), to_viewer).x, expected, 0.01, roughness);
    }
}

#[test]
fn smooth_black_reflects_by_its_index_and_its_coat() {
    let mut rig = Rig::new(&RenderSettings { ambient: [1.0; 3], ..plain_settings() });
    let black = Material { base_color: [0.0, 0.0, 0.0, 1.0], roughness: 0.0, ..Default::default() };
    let schlick = |f0: f32, cosine: f32| f0 + (1.0 - f0) * (1.0 - cosine).powi(5);
    for height in [0.25, 4.0] {
        let to_viewer = vec3(0.0, height, 1.0).normalize();
        let glass = schlick(0.04, to_viewer.y);
        for (material, expected) in [
            (black, glass),
            (Material { ior: 3.0, ..black }, schlick(0.25, to_viewer.y)),
            (Material { specular: 0.4, ..black }, 0.4 * glass),
            (Material { clearcoat: 1.0, ..black }, glass + (1.0 - glass) * glass),
        ] {
            assert_within(floor_seen_from(&mut rig, &material, to_viewer).x, expected, 0.02, height);
        }
    }
}

#[test]
fn a_mirror_shows_a_point_light() {
    let mut rig = Rig::new(&plain_settings());
    rig.renderer.add_light(&Light::point(vec3(0.0, 2.0, -2.0), Vec3::ONE, 0.0, 1.0)).unwrap();
    assert!(floor_seen_from(&mut rig, &metal(0.0), vec3(0.0, 1.0, 1.0).normalize()).x > 100.0);
}
