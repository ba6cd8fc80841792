//! Volumetric fog, against single scattering.

use std::f32::consts::PI;

use super::*;

const DENSITY: f32 = 0.1;
const ANISOTROPY: f32 = 0.3;

fn phase(cosine: f32) -> f32 {
    (1.0 - ANISOTROPY.powi(2)) / (4.0 * PI * (1.0 + ANISOTROPY.powi(2) - 2.0 * ANISOTROPY * cosine).powf(1.5))
}

/// With a black wall 10 m before the camera.
fn foggy(settings: &RenderSettings) -> Rig {
    let rig = Rig::new(&RenderSettings { volumetric_density: DENSITY, ..*settings });
    add_wall(&rig, &lambert(Vec3::ZERO), -5.0);
    rig
}

#[test]
fn uniform_fog_scatters_a_sun_and_a_lamp_once() {
    for settings in each_frame() {
        let mut rig = foggy(&RenderSettings { volumetric_color: [1.0, 0.5, 0.5], ..settings });
        let (to_sun, lamp) = (vec3(0.0, 0.6, -0.8), vec3(0.0, 1.5, 0.0));
        let sun = rig.renderer.add_light(&Light::directional(-to_sun, Vec3::ONE, 5.0)).unwrap();
        let expected = 5.0 * phase(0.8) * (1.0 - (-10.0 * DENSITY).exp());
        assert_near(after_frames(&mut rig, 2).middle(2).truncate(), vec3(1.0, 0.5, 0.5) * expected, 0.02 * expected);

        rig.renderer.remove_light(sun).unwrap();
        rig.renderer.add_light(&Light::point(lamp, Vec3::ONE, 1000.0, 20.0)).unwrap();
        rig.renderer.reset_history();
        let scattered = |distance: f32| {
            let way = lamp - Vec3::Z * (5.0 - distance);
            DENSITY * phase(-way.normalize().z) * 20.0 / way.length_squared()
                * (-DENSITY * (distance + way.length())).exp()
        };
        let expected = (0..1000).map(|step| scattered((step as f32 + 0.5) / 100.0) / 100.0).sum();
        assert_within(after_frames(&mut rig, 8).middle(2).x, expected, 0.04);
    }
}

#[test]
fn a_gap_in_a_roof_throws_a_shaft() {
    for settings in each_frame() {
        let mut rig = foggy(&settings);
        rig.renderer
            .add_light(&Light { cast_shadows: true, ..Light::directional(Vec3::NEG_Y, Vec3::ONE, 50.0) })
            .unwrap();
        // It is open from Z = -1 to 1, on the left.
        for (x, z, depth) in [(0.0, 11.0, 10.0), (0.0, -11.0, 10.0), (21.0, 0.0, 1.0)] {
            rig.add(&Shape::cube(), &lambert(Vec3::ZERO), placed(vec3(x, 8.0, z), vec3(20.0, 0.1, depth)));
        }
        let picture = after_frames(&mut rig, 12);
        assert_within(picture.middle(4).x, 50.0 * phase(0.0) * ((-4.0 * DENSITY).exp() - (-6.0 * DENSITY).exp()), 0.08);
        assert_near(rig.seen(&picture, Vec3::X * 3.0), Vec3::ZERO, 0.005);
    }
}

#[test]
fn fog_thins_with_height_and_volumes_add_their_own() {
    let mut rig = Rig::new(&RenderSettings { volumetric_color: [0.0; 3], ..plain_settings() });
    add_wall(&rig, &unlit(Vec3::ONE), -5.0);
    let transform = Mat4::from_scale(vec3(2.0, 2.0, 3.0)).to_cols_array();
    let volume = FogVolume { transform, density: 0.4, softness: 0.0, emission: [0.0, 2.0, 0.0], ..Default::default() };
    let id = rig.renderer.add_fog_volume(&volume).unwrap();
    for is_round in [false, true] {
        rig.renderer.update_fog_volume(id, &FogVolume { is_round, ..volume }).unwrap();
        let (picture, passed) = (rig.render(), (-1.2f32).exp());
        assert_near(picture.center().truncate(), vec3(passed, 2.0 - passed, passed), 0.02);
        assert_near(rig.seen(&picture, Vec3::X * 3.0), Vec3::ONE, 0.002);
    }
    rig.renderer.remove_fog_volume(id).unwrap();
    rig.change(|it| (it.volumetric_density, it.volumetric_height, it.volumetric_falloff) = (DENSITY, 1.0, 0.7));
    let picture = rig.render();
    for top in [-4.0f32, 0.5, 4.0] {
        let density = |step: u32| DENSITY * (-0.7 * (top * (step as f32 + 0.5) / 100.0 - 1.0).max(0.0)).exp();
        let depth = (0..100).map(density).sum::<f32>() * 10f32.hypot(top) / 100.0;
        assert_within(rig.seen(&picture, vec3(0.0, top, -5.0)).x, (-depth).exp(), 0.02);
    }
}

#[test]
fn thick_fog_takes_the_light_of_the_surfaces_around_it() {
    for settings in &each_frame()[1..] {
        let mut rig = Rig::new(settings);
        let walls = Material { double_sided: true, ..glowing(vec3(1.0, 0.5, 0.0)) };
        rig.add(&Shape::cube(), &walls, Mat4::from_scale(Vec3::splat(8.0)));
        let transform = Mat4::from_scale(Vec3::splat(5.0)).to_cols_array();
        rig.renderer
            .add_fog_volume(&FogVolume { transform, density: 3.0, color: [0.5; 3], ..Default::default() })
            .unwrap();
        assert_near(after_frames(&mut rig, 16).middle(12).truncate(), vec3(0.5, 0.25, 0.0), 0.04);
    }
}

#[test]
fn a_weapons_view_adds_no_fog_or_smoke_to_the_world_behind_it() {
    let mut rig = foggy(&plain_settings());
    rig.renderer.add_light(&Light::directional(Vec3::NEG_Y, Vec3::ONE, 5.0)).unwrap();
    rig.renderer.add_fog_volume(&FogVolume::default()).unwrap();
    let smoke = rig.renderer.add_emitter(&Emitter { rate: 0.0, ..Default::default() }).unwrap();
    rig.renderer.set_particles(smoke, &[Particle { width: 3.0, ..Default::default() }]).unwrap();
    let alone = after_frames(&mut rig, 2);
    let weapon = rig.renderer.add_view(&View { layers: 2, transparent: true, ..Default::default() }).unwrap();
    rig.renderer.set_view_camera(weapon, &rig.renderer.camera()).unwrap();
    let shown = |rig: &mut Rig| rig.renderer.read_rgba8().unwrap();
    let before = shown(&mut rig);
    rig.render();
    assert!(alone.mean().x > 0.1);
    assert!(shown(&mut rig).iter().zip(before).all(|(now, before)| now.abs_diff(before) <= 3));
}
