//! Exposure, tone curves and the 8-bit picture.

use super::*;

fn srgb_byte(linear: f32) -> f32 {
    255.0 * if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// A lit ball before a plain background, with automatic exposure.
fn metered(light: f32, background_color: [f32; 4]) -> Rig {
    let rig =
        Rig::new(&RenderSettings { auto_exposure: true, ambient: [light; 3], background_color, ..plain_settings() });
    rig.add(&Shape::sphere(16), &lambert(Vec3::splat(0.5)), Mat4::from_scale(Vec3::splat(0.5)));
    rig
}

#[test]
fn curves_match_their_formulas_and_dithering_keeps_the_mean() {
    let mut rig = Rig::new(&RenderSettings { exposure: 0.5, ..plain_settings() });
    let aces = |x: f32| (x * (x + 0.024_578_6) - 0.000_090_537) / (x * (0.983_729 * x + 0.432_951) + 0.238_081);
    for (curve, exposed, expected) in [
        (ToneMapping::Aces, Vec3::splat(0.18), Vec3::splat(aces(0.18))),
        (ToneMapping::Aces, Vec3::splat(4.0), Vec3::splat(aces(4.0))),
        (ToneMapping::Aces, vec3(1.0, 0.25, 0.125), vec3(0.6661, 0.1904, 0.0838)),
        (ToneMapping::Neutral, vec3(0.5, 0.25, 0.125), vec3(0.46, 0.21, 0.085)),
        (ToneMapping::Neutral, Vec3::splat(2.0), Vec3::splat(0.96)),
        (ToneMapping::Reinhard, vec3(3.0, 1.0, 0.25), vec3(0.75, 0.5, 0.2)),
        (ToneMapping::None, vec3(3.0, 0.3, 0.002), vec3(1.0, 0.3, 0.002)),
        (ToneMapping::Aces, Vec3::ZERO, Vec3::ZERO),
    ] {
        rig.change(|it| (it.tone_mapping, it.background_color) = (curve, (exposed * 2.0).extend(1.0).into()));
        assert_near(finished(&mut rig).mean().truncate(), expected.map(srgb_byte), 0.2);
    }
}

#[test]
fn the_picture_s_alpha_is_straight() {
    let settings = RenderSettings {
        background_color: [0.0; 4],
        tone_mapping: ToneMapping::None,
        accumulate: true,
        ..plain_settings()
    };
    let mut rig = Rig::new(&settings);
    rig.add(&Shape::sphere(16), &glowing(Vec3::splat(0.5)), Mat4::IDENTITY);
    after_frames(&mut rig, 7);
    let picture = finished(&mut rig);
    assert!(picture.at(0, 0).w == 0.0 && picture.pixels.iter().any(|pixel| (100.0..150.0).contains(&pixel.w)));
    for pixel in picture.pixels.iter().filter(|pixel| pixel.w > 0.0) {
        assert_near(pixel.truncate(), Vec3::splat(srgb_byte(0.5)), 1.1);
    }
}

#[test]
fn the_first_frame_is_exposed_alike_in_any_light_and_before_any_dark_background() {
    let mut rig = metered(1.0, [0.0, 0.0, 0.0, 1.0]);
    let expected = finished(&mut rig).center().truncate();
    assert!((120.0..190.0).contains(&expected.x), "{expected}");
    for (light, background) in
        [(0.003, [0.0, 0.0, 0.0, 1.0]), (20_000.0, [9.0, 9.0, 9.0, 0.0]), (5.0, [0.01, 0.01, 0.01, 1.0])]
    {
        rig.change(|it| (it.ambient, it.background_color) = ([light; 3], background));
        rig.renderer.reset_history();
        assert_near(finished(&mut rig).center().truncate(), expected, 4.0);
    }
}

#[test]
fn under_the_sky_a_white_model_stays_light_and_a_black_one_dark() {
    let mut rig = Rig::new(&RenderSettings {
        auto_exposure: true,
        ibl_intensity: 1.0,
        background: Background::Environment,
        ..plain_settings()
    });
    for (albedo, range) in [(0.9, 150.0..235.0), (0.03, 5.0..70.0)] {
        rig.scene.clear();
        rig.add(&Shape::sphere(16), &lambert(Vec3::splat(albedo)), Mat4::from_scale(Vec3::splat(1.5)));
        rig.renderer.reset_history();
        let picture = finished(&mut rig);
        assert!(range.contains(&picture.center().y) && picture.at(0, 0).y < 225.0, "{albedo}: {}", picture.center());
    }
}

#[test]
fn exposure_adapts_by_time_and_not_by_frames() {
    let mut rig = metered(1.0, [0.0, 0.0, 0.0, 1.0]);
    rig.change(|it| (it.tone_mapping, it.exposure_speed) = (ToneMapping::None, 2.0));
    for frames in [1, 10] {
        rig.change(|it| it.ambient = [1.0; 3]);
        rig.renderer.reset_history();
        let settled = ((finished(&mut rig).center().x / 255.0 + 0.055) / 1.055).powf(2.4);
        rig.change(|it| it.ambient = [1.0 / 16.0; 3]);
        rig.renderer.set_time_step(0.5 / frames as f32).unwrap();
        (1..frames).for_each(|_| rig.frame());
        // Of four stops, 1/e are left after half a second.
        let expected = srgb_byte(settled * (-4.0 / std::f32::consts::E).exp2());
        assert_near(finished(&mut rig).center().truncate(), Vec3::splat(expected), 1.5);
    }
}

#[test]
fn an_accumulated_picture_is_the_same_at_any_frame_rate() {
    let mut rig = Rig::new(&RenderSettings { auto_exposure: true, accumulate: true, ..Default::default() });
    rig.add(&Shape::sphere(16), &Material::default(), Mat4::IDENTITY);
    let [fast, slow] = [0.001, 1.0].map(|step| {
        rig.renderer.set_time_step(step).unwrap();
        rig.renderer.reset_history();
        after_frames(&mut rig, 5);
        finished(&mut rig)
    });
    assert!(fast == slow);
}
