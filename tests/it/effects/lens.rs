//! Depth of field against a real lens, and motion blur against the mean of many moments.

use super::*;

fn add_cards(rig: &Rig) {
    let checks = rig.texture(8, |x, y| [255 * ((x + y) % 2) as u8, 128, 0, 255]);
    rig.add(
        &Shape::quad(),
        &Material { base_color_texture: checks, ..unlit(Vec3::ONE) },
        placed(Vec3::NEG_Z * 15.0, Vec3::splat(16.0)),
    );
    rig.add(&Shape::quad(), &unlit(Vec3::Z), placed(Vec3::X, Vec3::ONE));
    rig.add(&Shape::quad(), &unlit(Vec3::ONE), placed(vec3(-0.5, 0.0, 2.5), Vec3::splat(0.5)));
}

fn focus(rig: &mut Rig, aperture: f32) {
    rig.renderer.set_camera(&Camera { aperture, focus_distance: 5.0, ..rig.renderer.camera() }).unwrap();
}

fn through_real_lens() -> Rig {
    let mut rig = Rig::new(&RenderSettings { physical: true, accumulate: true, ..each_frame()[2] });
    focus(&mut rig, 0.6);
    rig
}

#[test]
fn the_real_lens_spreads_an_edge_over_the_circle_of_confusion() {
    let mut rig = through_real_lens();
    rig.add(&Shape::quad(), &unlit(Vec3::ONE), placed(vec3(9.0, 0.0, 2.5), Vec3::splat(9.0)));
    // A frame's pixels all look through one point of the lens, so only more frames lessen the noise.
    let picture = after_frames(&mut rig, 384);
    // Halfway to the plane of focus, the circle is as wide there as the lens.
    let radius = 0.3 * HEIGHT as f32 / 2.0 / (5.0 * 30f32.to_radians().tan());
    for x in WIDTH / 2 - 7..WIDTH / 2 + 7 {
        let at = ((x as f32 + 0.5 - WIDTH as f32 / 2.0) / radius).clamp(-1.0, 1.0);
        let expected = 0.5 + (at * (1.0 - at * at).sqrt() + at.asin()) / std::f32::consts::PI;
        let got = (0..HEIGHT).map(|y| picture.at(x, y).x).sum::<f32>() / HEIGHT as f32;
        assert!((got - expected).abs() < 0.02, "{got} is not {expected} at {x}");
    }
}

#[test]
fn depth_of_field_comes_close_to_the_real_lens() {
    let mut real = through_real_lens();
    add_cards(&real);
    let truth = after_frames(&mut real, 64);
    for settings in each_frame() {
        let mut rig =
            Rig::sharing(&real.engine, &real.scene, &RenderSettings { taa_quality: Quality::High, ..settings });
        let sharp = after_frames(&mut rig, 8).mean_difference(&truth);
        focus(&mut rig, 0.6);
        let picture = after_frames(&mut rig, 4);
        let blurred = picture.mean_difference(&truth);
        assert!(blurred < 0.02 && blurred < 0.4 * sharp, "{blurred} against {sharp} when sharp");
        // What is in focus keeps its edge before what is not.
        assert_near(rig.seen(&picture, vec3(1.85, 0.0, 0.0)), Vec3::Z, 0.03);
    }
}

#[test]
fn motion_blur_is_the_mean_of_the_moments_around_a_frame() {
    for settings in each_frame() {
        let mut rig = Rig::new(&settings);
        add_wall(&rig, &unlit(Vec3::Z), -2.0);
        let card = rig.add(&Shape::quad(), &unlit(Vec3::X), Mat4::IDENTITY);
        let shown_at = |rig: &mut Rig, x: f32| {
            rig.scene.set_transform(card, Mat4::from_translation(Vec3::X * x)).map(|()| rig.render()).unwrap()
        };
        let sharp = shown_at(&mut rig, 0.0);
        let mut truth = Picture { pixels: vec![Default::default(); sharp.pixels.len()], ..sharp };
        for moment in 0..16 {
            let picture = shown_at(&mut rig, (moment as f32 - 7.5) / 16.0);
            truth.pixels.iter_mut().zip(picture.pixels).for_each(|(sum, pixel)| *sum += pixel / 16.0);
        }
        rig.change(|it| it.motion_blur = 0.5);
        shown_at(&mut rig, -2.0);
        let (blurred, unblurred) = (shown_at(&mut rig, 0.0).mean_difference(&truth), sharp.mean_difference(&truth));
        assert!(blurred < 0.25 * unblurred, "{blurred} against {unblurred} when sharp");
        assert_eq!(shown_at(&mut rig, 0.0).count_differing(&sharp, 0.01), 0);
    }
}
