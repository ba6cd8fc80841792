//! The physical sky against an integral of single scattering, and a map that is turned.

use std::f32::consts::{FRAC_PI_2, PI};

use fra::glam::{DVec3, dvec3};
use image::{ImageFormat, Rgb, Rgb32FImage};

use super::*;
use crate::gltf::file::encode;

/// In kilometres. The air is clean.
const GROUND: f64 = 6360.0;
const VIEWER: DVec3 = dvec3(0.0, GROUND + 0.2, 0.0);
const RAYLEIGH: DVec3 = dvec3(5.802e-3, 13.558e-3, 33.1e-3);
const OZONE: DVec3 = dvec3(0.65e-3, 1.881e-3, 0.085e-3);
const STEP: f64 = 0.2;

/// What each step of a ray to space scatters, what it takes, and where it is.
fn steps(from: DVec3, direction: DVec3) -> impl Iterator<Item = (DVec3, DVec3, DVec3)> {
    let points = (0..).map(move |step| from + direction * (f64::from(step) + 0.5) * STEP);
    points.take_while(|point| point.length() < GROUND + 100.0).map(|point| {
        let height = point.length() - GROUND;
        let scattered = RAYLEIGH * (-height / 8.0).exp() * STEP;
        (scattered, scattered + OZONE * (1.0 - (height - 25.0).abs() / 15.0).max(0.0) * STEP, point)
    })
}

fn passed(from: DVec3, direction: DVec3) -> DVec3 {
    (-steps(from, direction).map(|step| step.1).sum::<DVec3>()).exp()
}

fn scattered_once(direction: DVec3, to_sun: DVec3) -> Vec3 {
    let (mut sum, mut depth) = (DVec3::ZERO, DVec3::ZERO);
    for (scattered, taken, point) in steps(VIEWER, direction) {
        sum += (-depth - taken / 2.0).exp() * scattered * passed(point, to_sun);
        depth += taken;
    }
    (sum * 3.0 / 16.0 * (1.0 + direction.dot(to_sun).powi(2))).as_vec3() / PI
}

fn under_sky(settings: &RenderSettings) -> Rig {
    Rig::new(&RenderSettings { ibl_intensity: 1.0, background: Background::Environment, ..*settings })
}

fn set_sun(rig: &mut Rig, elevation: f32) -> Vec3 {
    let to_sun = vec3(0.0, elevation.sin(), elevation.cos());
    let clean = Atmosphere {
        to_sun: to_sun.into(),
        sun_intensity: 1.0,
        haze: 0.0,
        ground_color: [0.0; 3],
        night_glow: 0.0,
        ..Default::default()
    };
    rig.renderer.set_environment(&Environment::Atmosphere(clean)).map(|()| to_sun).unwrap()
}

#[test]
fn the_sky_has_the_light_that_is_scattered_once_and_a_little_more() {
    let mut rig = under_sky(&plain_settings());
    for (elevation, direction) in [(1.2, vec3(0.0, 0.6, -0.8)), (0.5, vec3(0.6, 0.8, 0.0)), (0.1, vec3(0.0, 0.6, -0.8))]
    {
        let to_sun = set_sun(&mut rig, elevation);
        rig.look(Vec3::ZERO, direction);
        let ratio = rig.render().center().truncate() / scattered_once(direction.as_dvec3(), to_sun.as_dvec3());
        // Further scattering grows with the depth of the air, which is greatest for blue.
        assert!(0.98 < ratio.x && ratio.x < 1.25 && ratio.x < ratio.z && ratio.z < 2.0, "{ratio} at {elevation}");
    }
    set_sun(&mut rig, -0.5);
    assert_near(rig.render().mean().truncate(), Vec3::ZERO, 1e-5);
}

#[test]
fn its_sun_lights_the_scene_from_noon_to_night_and_casts_shadows() {
    for settings in each_frame() {
        let mut rig = under_sky(&settings);
        add_wall(&rig, &lambert(Vec3::ONE), 0.0);
        let blind = rig.add(&Shape::cube(), &lambert(Vec3::ZERO), Mat4::IDENTITY);
        for elevation in [1.0, 0.06] {
            let to_sun = set_sun(&mut rig, elevation);
            rig.scene.set_transform(blind, placed(to_sun * 12.0 + Vec3::X * 2.0, Vec3::ONE)).unwrap();
            rig.renderer.reset_history();
            let picture = after_frames(&mut rig, 8);
            let [lit, shaded] = [-2.0, 2.0].map(|x| rig.seen(&picture, Vec3::X * x));
            let expected = passed(VIEWER, to_sun.as_dvec3()).as_vec3() * to_sun.z / PI;
            assert_near(lit - shaded, expected, 0.06 * expected.x);
            assert!(shaded.min_element() > 0.0);
        }
        set_sun(&mut rig, -0.5);
        rig.renderer.reset_history();
        assert_near(after_frames(&mut rig, 2).mean().truncate(), Vec3::ZERO, 1e-4);
    }
}

#[test]
fn distant_things_fade_by_the_air_before_them() {
    let mut rig = under_sky(&RenderSettings { draw_distance: 50_000.0, ..plain_settings() });
    set_sun(&mut rig, 1.0);
    let [black, white] = [0.0, 1.0].map(|grey| {
        rig.scene.clear();
        rig.add(&Shape::quad(), &unlit(Vec3::splat(grey)), placed(Vec3::NEG_Z * 20_000.0, Vec3::splat(9000.0)));
        rig.render().center().truncate()
    });
    assert_near(white - black, (-RAYLEIGH * 20.0).exp().as_vec3(), 0.01);
    assert!(black.z > black.x && black.x > 0.0, "{black}");
}

#[test]
fn a_map_turns_with_the_light_that_it_gives() {
    // Red on the side of +X, and green on the other.
    let map =
        encode(Rgb32FImage::from_fn(64, 32, |x, _| Rgb([(x / 32) as f32, (1 - x / 32) as f32, 0.0])), ImageFormat::Hdr);
    for settings in each_frame() {
        let mut rig = under_sky(&settings);
        rig.renderer.set_environment(&Environment::Memory(&map)).unwrap();
        rig.add(&Shape::quad(), &lambert(Vec3::ONE), Mat4::IDENTITY);
        // Counter-clockwise from above takes +X to -Z.
        for (turn, behind, before) in [(FRAC_PI_2, Vec3::X, Vec3::Y), (-FRAC_PI_2, Vec3::Y, Vec3::X)] {
            rig.renderer.set_environment_rotation(turn).unwrap();
            rig.renderer.reset_history();
            let picture = after_frames(&mut rig, 8);
            assert_near(rig.seen(&picture, Vec3::X * 2.0), behind, 0.02);
            assert_near(picture.middle(8).truncate(), before, 0.08);
        }
    }
}
