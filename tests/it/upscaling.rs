//! Views that are rendered smaller than they are shown, against an average of many frames at full size.

use fra::glam::{Mat4, Vec3, vec3};
use fra::*;

use crate::support::rig::*;

/// Thin spokes before a wall whose texels are about a pixel wide.
fn furnished(settings: &RenderSettings) -> (Rig, InstanceId) {
    let (rig, mut random) = (Rig::new(settings), fastrand::Rng::with_seed(1));
    let base_color_texture = rig.texture(64, |_, _| [random.u8(..), 128, 60, 255]);
    let wall = rig.add(
        &Shape::quad(),
        &Material { base_color_texture, ..unlit(Vec3::ONE) },
        placed(Vec3::ZERO, Vec3::splat(2.5)),
    );
    for spoke in 0..5 {
        let place = Mat4::from_rotation_z(spoke as f32 * 0.63 + 0.1) * placed(Vec3::Z * 0.2, vec3(3.0, 0.04, 1.0));
        rig.add(&Shape::quad(), &unlit(Vec3::Y), place);
    }
    (rig, wall)
}

fn after(rig: &mut Rig, frames: u32, change: impl FnOnce(&mut RenderSettings)) -> Picture {
    rig.change(change);
    (1..frames).for_each(|_| rig.frame());
    rig.render()
}

#[test]
fn frames_at_half_size_add_up_to_the_detail_of_full_size() {
    for renderer in BOTH_RENDERERS {
        let (mut rig, _) = furnished(&RenderSettings { renderer, render_scale: 0.5, ..plain_settings() });
        let stretched = rig.render();
        let truth = after(&mut rig, 48, |it| it.accumulate = true);
        assert_eq!(rig.renderer.stats().render_scale, 1.0);
        rig.renderer.reset_history();
        let upscaled = after(&mut rig, 48, |it| (it.accumulate, it.taa_quality) = (false, Quality::High));
        assert_eq!((rig.renderer.stats().render_scale, upscaled.width), (0.5, WIDTH));
        let [stretched, upscaled] = [stretched, upscaled].map(|it| it.mean_difference(&truth));
        assert!(upscaled < stretched / 3.0, "{renderer:?}: {upscaled} against {stretched}");
    }
}

#[test]
fn a_moving_camera_leaves_no_trail_and_another_scale_keeps_the_history() {
    let (mut rig, _) =
        furnished(&RenderSettings { taa_quality: Quality::High, render_scale: 0.67, ..plain_settings() });
    for step in (0..30).rev() {
        rig.look(vec3(step as f32 * 0.03, 0.0, 5.0), Vec3::X * step as f32 * 0.03);
        rig.frame();
    }
    let (moving, rescaled) = (rig.radiance(), after(&mut rig, 1, |it| it.render_scale = 0.55));
    let stretched = after(&mut rig, 1, |it| (it.render_scale, it.taa_quality) = (0.67, Quality::Off));
    let truth = after(&mut rig, 48, |it| it.accumulate = true);
    let [moving, rescaled, stretched] = [moving, rescaled, stretched].map(|it| it.mean_difference(&truth));
    assert!(moving.max(rescaled) < 0.75 * stretched, "{moving} and {rescaled} against {stretched}");
}

#[test]
fn traced_light_stays_as_clean_when_the_scale_changes() {
    let settings = RenderSettings { lighting_quality: Quality::High, ambient: [1.0; 3], ..plain_settings() };
    let mut rig = Rig::new(&RenderSettings { render_scale: 0.8, ..settings });
    rig.add(&Shape::floor(), &lambert(Vec3::splat(0.5)), placed(Vec3::NEG_Y, Vec3::splat(9.0)));
    rig.add(&Shape::cube(), &lambert(Vec3::splat(0.5)), Mat4::IDENTITY);
    rig.look(vec3(3.0, 2.0, 4.0), Vec3::ZERO);
    after(&mut rig, 40, |_| ());
    let (kept, truth) = (after(&mut rig, 1, |it| it.render_scale = 0.6), after(&mut rig, 80, |_| ()));
    rig.renderer.reset_history();
    let [kept, afresh] = [kept, rig.render()].map(|it| it.mean_difference(&truth));
    assert!(kept < 0.6 * afresh, "{kept} against {afresh}");
}

#[test]
fn the_overlay_and_picks_are_at_full_size() {
    let (mut rig, wall) =
        furnished(&RenderSettings { taa_quality: Quality::High, render_scale: 0.5, ..plain_settings() });
    let (x, y) = rig.pixel_of(vec3(2.2, 1.0, 0.0));
    rig.renderer.request_pick(x, y).unwrap();
    rig.renderer.draw().rect(glam::vec2(3.0, 3.0), glam::Vec2::ONE, [1.0; 4]).unwrap();
    rig.frame();
    let picture = rig.renderer.read_rgba8().unwrap();
    assert_eq!([2, 3, 4].map(|x| picture[(3 * WIDTH as usize + x) * 4] > 250), [false, true, false]);
    let pick = rig.renderer.poll_pick().unwrap();
    assert_eq!(pick.instance, wall);
    assert_near(pick.position, vec3(2.2, 1.0, 0.0), 0.1);
}

#[test]
fn the_automatic_scale_goes_to_either_end_and_each_view_has_its_own() {
    let (mut rig, _) = furnished(&RenderSettings { render_scale: 0.9, ..plain_settings() });
    let inset = rig.renderer.add_view(&View { rectangle: [0.0, 0.0, 0.5, 0.5], ..Default::default() }).unwrap();
    rig.renderer.set_view_settings(inset, Some(&plain_settings())).unwrap();
    let corner = |picture: &Picture| (0..40 * 60).map(|at| picture.at(at % 60, at / 60)).collect::<Vec<_>>();
    let before = corner(&rig.render());
    for (target_frame_ms, scale) in [(1e-6, 0.5), (1e9, 0.9)] {
        let picture = after(&mut rig, 30, |it| it.target_frame_ms = target_frame_ms);
        assert!(rig.renderer.stats().render_scale == scale && corner(&picture) == before);
    }
    let refusal = rig.renderer.set_settings(&RenderSettings { render_scale: 0.4, ..plain_settings() }).unwrap_err();
    assert!(refusal.to_string().contains("render_scale"));
}
