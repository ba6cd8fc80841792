//! One filtered sample a pixel, against the converged picture and against plain averages of as many frames.

use fra::glam::{Mat4, Vec3};
use fra::*;

use super::{average, checkers, glass, mirror, small_rig, traced_settings};
use crate::support::rig::{Picture, Rig, Shape, assert_near, lambert, placed};

/// A room with a glowing panel, two lamps, a textured floor, a mirror, and a box, which is returned.
fn furnish(rig: &mut Rig) -> InstanceId {
    let walls = Material { double_sided: true, ..lambert(Vec3::new(0.7, 0.6, 0.5)) };
    rig.add(&Shape::cube(), &walls, placed(Vec3::Y * 1.9, Vec3::new(3.0, 2.0, 5.0)));
    let tiles = Material { base_color_texture: checkers(rig, 12), roughness: 0.7, ..Default::default() };
    rig.add(&Shape::floor(), &tiles, Mat4::from_scale(Vec3::new(3.0, 1.0, 5.0)));
    rig.add(
        &Shape::floor(),
        &Material { emissive: [8.0; 3], ..lambert(Vec3::ZERO) },
        placed(Vec3::new(0.0, 3.8, 2.5), Vec3::new(1.0, -1.0, 1.0)),
    );
    rig.add(&Shape::quad(), &mirror(), placed(Vec3::new(-1.2, 1.3, -3.0), Vec3::splat(1.3)));
    rig.add(&Shape::sphere(24), &glass(1.0), placed(Vec3::new(-1.5, 0.5, 0.0), Vec3::splat(0.5)));
    for x in [-2.0, 2.0] {
        let lamp = Light::area(
            Vec3::new(x, 3.5, -1.0),
            Vec3::NEG_Y,
            Vec3::X,
            0.4,
            0.4,
            Vec3::new(1.0 + x / 3.0, 1.0, 1.0 - x / 3.0),
            8.0,
        );
        rig.renderer.add_light(&Light { cast_shadows: true, ..lamp }).unwrap();
    }
    rig.add(&Shape::cube(), &lambert(Vec3::new(0.2, 0.5, 0.8)), box_at(1.0))
}

fn box_at(x: f32) -> Mat4 {
    placed(Vec3::new(x, 0.6, -0.5), Vec3::splat(0.6))
}

/// Each pixel's, after a tone curve, so that no few bright pixels decide a sum of them.
fn errors(picture: &Picture, truth: &Picture) -> impl Iterator<Item = f32> {
    picture.pixels.iter().zip(&truth.pixels).map(|(a, b)| (a / (a + 1.0) - b / (b + 1.0)).length())
}

fn error(picture: &Picture, truth: &Picture) -> f32 {
    errors(picture, truth).sum::<f32>() / truth.pixels.len() as f32
}

fn squared_error(picture: &Picture, truth: &Picture) -> f32 {
    errors(picture, truth).map(|error| error * error).sum::<f32>() / truth.pixels.len() as f32
}

/// The mean of so many frames, all through the pixels' centres.
fn converged(rig: &mut Rig, frames: u32) -> Picture {
    let mut mean = rig.render();
    for count in 2..=frames {
        let next = rig.render().pixels;
        mean.pixels.iter_mut().zip(next).for_each(|(mean, next)| *mean = mean.lerp(next, 1.0 / count as f32));
    }
    mean
}

#[test]
fn sixteen_frames_in_motion_are_cleaner_than_the_mean_of_sixteen_at_rest() {
    // Without jitter, so that all of the error is noise or its filtering, and none is anti-aliasing.
    let mut rig = Rig::new(&RenderSettings { denoise: true, lighting_quality: Quality::High, ..traced_settings() });
    let moving = furnish(&mut rig);
    // The camera moves, and then the box. Both end in the same view, so one converged picture serves.
    let [after_camera, after_box] = [(1.0, 0.0), (0.0, 1.0)].map(|(camera_way, box_way)| {
        rig.renderer.reset_history();
        for frame in 0..16 {
            let left = 1.0 - frame as f32 / 15.0;
            let eye = Vec3::new(0.5, 1.8, 3.7) + Vec3::new(-1.0, 0.0, 0.3) * (left * camera_way);
            rig.look(eye, Vec3::new(0.0, 0.8, -1.0));
            rig.scene.set_transform(moving, box_at(0.5 + left * box_way)).unwrap();
            rig.frame();
        }
        rig.radiance()
    });
    rig.change(|settings| settings.denoise = false);
    let averaged = converged(&mut rig, 16);
    let truth = converged(&mut rig, 256);
    for denoised in [after_camera, after_box] {
        assert_near(denoised.mean().truncate() / truth.mean().truncate(), Vec3::ONE, 0.05);
        // A trail covers few pixels, and shows in the squares.
        for measure in [error, squared_error] {
            let [filtered, plain] = [&denoised, &averaged].map(|picture| measure(picture, &truth));
            assert!(filtered < plain, "{filtered} against {plain}");
        }
    }
}

#[test]
fn textures_stay_sharp_also_in_a_mirror() {
    let mut rig = Rig::new(&RenderSettings {
        denoise: true,
        lighting_quality: Quality::High,
        ambient: [1.0; 3],
        ..traced_settings()
    });
    let tiles = Material { base_color_texture: checkers(&rig, 8), ..lambert(Vec3::ONE) };
    rig.add(&Shape::floor(), &tiles, placed(Vec3::NEG_Y * 2.0, Vec3::splat(3.0)));
    add_mirror_wall(&rig);
    for frame in 0..8 {
        rig.look(Vec3::new(0.05 * frame as f32, 3.0, 4.0), Vec3::NEG_Y * 2.0);
        rig.frame();
    }
    let denoised = rig.radiance();
    rig.change(|settings| (settings.denoise, settings.gi_samples) = (false, 0));
    // Without indirect light there is no noise. The mirror hides half of the sky at most, and shows the floor.
    let sharp = rig.render();
    let pairs = || denoised.pixels.iter().zip(&sharp.pixels).map(|(a, b)| (a.x, b.x));
    assert!(pairs().filter(|(_, sharp)| *sharp == 0.0).all(|(denoised, _)| denoised == 0.0));
    assert!(pairs().filter(|(_, sharp)| *sharp > 0.99).all(|(denoised, _)| denoised > 0.5));
}

fn add_mirror_wall(rig: &Rig) {
    rig.add(&Shape::quad(), &mirror(), placed(Vec3::NEG_Z, Vec3::splat(3.0)));
}

#[test]
fn accumulation_gets_cleaner_with_every_frame_and_restarts_on_a_change() {
    let mut rig = small_rig(&RenderSettings { denoise: true, lighting_quality: Quality::High, ..traced_settings() });
    let moving = furnish(&mut rig);
    rig.look(Vec3::new(0.0, 1.8, 4.0), Vec3::new(0.0, 0.8, -1.0));
    let steps = [4, 12, 48, 256];
    let filtered = steps.map(|frames| average(&mut rig, frames));
    assert_eq!(rig.renderer.stats().accumulated_frames, 320);
    rig.change(|settings| settings.denoise = false);
    // Later, the plain mean of so small and calm a picture has less noise than the filter blurs.
    let plain = [4, 12, 48].map(|frames| average(&mut rig, frames));
    rig.change(|settings| settings.gi_samples = 4);
    let truth = average(&mut rig, 512);
    let (filtered, plain) = (filtered.map(|it| error(&it, &truth)), plain.map(|it| error(&it, &truth)));
    assert!(filtered.is_sorted_by(|earlier, later| later < earlier), "{filtered:?}");
    assert!(filtered.iter().zip(plain).all(|(filtered, plain)| *filtered < plain), "{filtered:?} against {plain:?}");
    let paint = rig.scene.get(moving).unwrap().material;
    let changes: [&dyn Fn(&mut Rig); 5] = [
        &|rig| rig.scene.set_transform(moving, box_at(0.0)).unwrap(),
        &|rig| rig.engine.update_material(paint, &mirror()).unwrap(),
        &|rig| rig.renderer.clear_lights(),
        &|rig| rig.look(Vec3::Z, Vec3::ZERO),
        &|rig| rig.change(|settings| settings.bounces = 2),
    ];
    for change in changes {
        change(&mut rig);
        (0..2).for_each(|_| rig.frame());
        assert_eq!(rig.renderer.stats().accumulated_frames, 2);
    }
}
