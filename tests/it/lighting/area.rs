//! Rectangular lights.

use super::*;

/// The integral of `lobe` over the directions from the origin to a light of radiance 1.
fn integral_over(light: &Light, lobe: impl Fn(Vec3) -> f32) -> f32 {
    const STEPS: u32 = 64;
    let (normal, tangent) = (Vec3::from(light.direction), Vec3::from(light.tangent));
    let steps = || (0..STEPS).map(|step| (2 * step + 1) as f32 / STEPS as f32 - 1.0);
    let points = steps().flat_map(|u| {
        steps().map(move |v| {
            Vec3::from(light.position) + tangent * u * light.half_width + normal.cross(tangent) * v * light.half_height
        })
    });
    let sum: f32 = points.map(|point| lobe(point.normalize()) * -normal.dot(point) / point.length().powi(3)).sum();
    sum * 4.0 * light.half_width * light.half_height / (STEPS * STEPS) as f32
}

fn panel(center: Vec3, normal: Vec3, half_width: f32, half_height: f32) -> Light {
    Light::area(center, normal.normalize(), Vec3::X, half_width, half_height, Vec3::ONE, 1.0)
}

fn seen_under(rig: &mut Rig, light: &Light, material: &Material, to_viewer: Vec3) -> f32 {
    rig.renderer.clear_lights();
    rig.renderer.add_light(light).unwrap();
    floor_seen_from(rig, material, to_viewer).x
}

#[test]
fn diffuse_light_is_exact() {
    let mut rig = Rig::new(&plain_settings());
    for (case, light) in [
        ("overhead", panel(vec3(0.5, 1.0, 0.0), Vec3::NEG_Y, 1.5, 0.4)),
        ("cut by the horizon", panel(vec3(0.3, 0.2, -1.0), Vec3::Z, 1.0, 0.8)),
        ("small and far", Light { intensity: 1e4, ..panel(vec3(2.0, 9.0, -4.0), Vec3::NEG_Y, 0.02, 0.01) }),
    ] {
        let expected = light.intensity * integral_over(&light, |to_light| to_light.y.max(0.0) / PI);
        assert_within(seen_under(&mut rig, &light, &lambert(Vec3::ONE), vec3(0.0, 0.6, 0.8)), expected, 0.005, case);
    }
}

#[test]
fn a_light_shines_from_one_side() {
    let mut rig = Rig::new(&plain_settings());
    for light in [panel(Vec3::Y, Vec3::Y, 1.0, 1.0), panel(Vec3::NEG_Y, Vec3::Y, 1.0, 1.0)] {
        assert_eq!(seen_under(&mut rig, &light, &Material::default(), vec3(0.0, 0.6, 0.8)), 0.0);
    }
}

#[test]
fn glossy_reflections_follow_ggx() {
    let mut rig = Rig::new(&plain_settings());
    for (roughness, height) in
        [0.3, 0.5, 0.8].into_iter().flat_map(|roughness| [0.4, 1.0, 4.0].map(|height| (roughness, height)))
    {
        let to_viewer = vec3(0.0, height, 1.0).normalize();
        let mirrored = to_viewer * vec3(1.0, 1.0, -1.0);
        let light = panel(mirrored * 2.0 + Vec3::X * 0.4, -mirrored, 1.0, 0.6);
        let expected = integral_over(&light, |to_light| ggx(Vec3::Y, to_viewer, to_light, roughness))
            / ggx_albedo(to_viewer, roughness);
        assert_within(seen_under(&mut rig, &light, &metal(roughness), to_viewer), expected, 0.15, (roughness, height));
    }
}

#[test]
fn a_mirror_shows_the_light_with_sharp_edges() {
    let mut rig = Rig::new(&plain_settings());
    let to_viewer = vec3(0.0, 0.6, 0.8);
    for (offset, expected) in
        [(Vec3::X * 0.98, 1.0), (Vec3::X * 1.02, 0.0), (Vec3::Y * 0.48, 1.0), (Vec3::Y * 0.52, 0.0)]
    {
        let seen =
            seen_under(&mut rig, &panel(vec3(0.0, 1.5, -2.0) + offset, Vec3::Z, 1.0, 0.5), &metal(0.0), to_viewer);
        assert!((seen - expected).abs() < 0.01, "{offset}: {seen}");
    }
}
