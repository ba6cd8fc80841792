//! Billboards and lines in the world.

use fra::glam::{Vec3, vec3};

use super::*;
use crate::support::rig::*;

/// The pixels of a metre at the origin, for the rig's camera.
fn pixels_per_metre() -> f32 {
    HEIGHT as f32 / 2.0 / (5.0 * (Camera::default().fov_y / 2.0).tan())
}

#[track_caller]
fn assert_area(pixels: f32, square_metres: f32) {
    let expected = square_metres * pixels_per_metre().powi(2);
    assert!((pixels - expected).abs() <= expected * 0.03, "{pixels} pixels are not {expected}");
}

#[test]
fn a_screen_billboard_keeps_its_area_and_a_cylindrical_one_stays_upright() {
    let mut rig = Rig::new(&plain_settings());
    let billboard = Billboard { width: 1.5, height: 0.75, ..Default::default() };
    for (eye, cosine) in [(vec3(0.0, 0.0, 5.0), 1.0), (vec3(-4.0, 0.0, -3.0), 1.0), (vec3(3.0, 4.0, 0.0), 0.6)] {
        rig.look(eye, Vec3::ZERO);
        assert_area(coverage(&drawn(&mut rig, |draw| draw.billboard(&billboard)), 0), 1.125);
        let upright = Billboard { align: BillboardAlign::Cylindrical, ..billboard };
        assert_area(coverage(&drawn(&mut rig, |draw| draw.billboard(&upright)), 0), 1.125 * cosine);
    }
    let behind = Billboard { position: [6.0, 8.0, 0.0], ..billboard };
    assert_eq!(coverage(&drawn(&mut rig, |draw| draw.billboard(&behind)), 0), 0.0);
}

#[test]
fn the_scene_hides_what_is_not_on_top_in_both_renderers() {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::quad(), &unlit(Vec3::ZERO), placed(vec3(-2.0, 0.0, 1.0), Vec3::splat(2.0)));
    for kind in BOTH_RENDERERS {
        rig.change(|settings| settings.renderer = kind);
        for (on_top, share) in [(false, 0.5), (true, 1.0)] {
            let picture = drawn(&mut rig, |draw| {
                draw.billboard(&Billboard { width: 4.0, color: RED, on_top, ..Default::default() })?;
                let style = LineStyle { color: GREEN, width: 2.0, on_top, ..Default::default() };
                draw.world_line(vec3(-2.0, 1.0, 0.0), vec3(2.0, 1.0, 0.0), &style)
            });
            assert_area(coverage(&picture, 0), 4.0 * share);
            assert_area(coverage(&picture, 1), 4.0 * share * 2.0 / pixels_per_metre());
        }
    }
}

#[test]
fn billboards_blend_from_far_to_near_in_any_order_and_additive_ones_add() {
    let mut rig = Rig::new(&plain_settings());
    let layer = |z, color, additive| Billboard { position: [0.0, 0.0, z], color, additive, ..Default::default() };
    let mut layers =
        [layer(-1.0, RED, false), layer(0.0, [0.0, 1.0, 0.0, 0.5], false), layer(1.0, [0.0, 0.0, 1.0, 0.25], true)];
    for _ in 0..3 {
        layers.rotate_left(1);
        let picture = drawn(&mut rig, |draw| layers.iter().try_for_each(|layer| draw.billboard(layer)));
        assert_color(picture[(WIDTH / 2, HEIGHT / 2)], [127, 128, 64, 255]);
    }
}

#[test]
fn a_health_bar_fills_from_the_left_from_any_side() {
    let mut rig = Rig::new(&plain_settings());
    rig.look(Vec3::NEG_Z * 5.0, Vec3::ZERO);
    let bar = HealthBar { width: 4.0, height: 1.0, background: RED, foreground: GREEN, ..Default::default() };
    for (fill, share) in [(-1.0, 0.0), (0.25, 0.25), (7.0, 1.0)] {
        let picture = drawn(&mut rig, |draw| draw.health_bar(&HealthBar { fill, ..bar }));
        assert_area(coverage(&picture, 1), 4.0 * share);
        let is_green = |x| picture[(rig.pixel_of(Vec3::X * x).0, HEIGHT / 2)][1] == 255;
        assert_eq!([is_green(1.5), is_green(-1.5)], [share > 0.0, share == 1.0]);
    }
}

#[test]
fn a_label_is_centred_and_as_high_as_it_is_told() {
    let mut rig = Rig::new(&plain_settings());
    let picture = drawn(&mut rig, |draw| draw.label(&Label { height: 1.5, ..Default::default() }, "████\n██"));
    assert_area(coverage(&picture, 0), 6.0 * 1.5 * 0.7525);
    let [left, top, right, bottom] = lit_bounds(&picture);
    assert_eq!((left + right, top + bottom), (WIDTH, HEIGHT));

    let marker = Label { height: 20.0, in_pixels: true, position: [0.0, 0.0, -300.0], ..Default::default() };
    let picture = drawn(&mut rig, |draw| draw.label(&marker, "Ab"));
    let corner = glam::vec2(WIDTH as f32, HEIGHT as f32) / 2.0 - text_size(20.0, "Ab").unwrap() / 2.0;
    assert!(picture == drawn(&mut rig, |draw| draw.text(corner, 20.0, WHITE, "Ab")));
}

#[test]
fn a_grid_on_the_floor_shows_in_full_even_where_it_passes_the_camera() {
    let mut rig = Rig::new(&plain_settings());
    rig.look(vec3(0.3, 1.0, 5.0), Vec3::ZERO);
    let grid = |draw: &mut DrawList| {
        let lines = [-2.0, 0.0, 2.0]
            .map(|at| [[vec3(at, 0.0, -9.0), vec3(at, 0.0, 9.0)], [vec3(-9.0, 0.0, at), vec3(9.0, 0.0, at)]]);
        draw.world_lines(lines.as_flattened(), &LineStyle { width: 3.0, ..Default::default() })
    };
    let alone = drawn(&mut rig, grid);
    assert_eq!(lit_bounds(&alone)[3], HEIGHT);
    let floor = rig.add(&Shape::floor(), &unlit(Vec3::ZERO), placed(Vec3::ZERO, Vec3::splat(100.0)));
    assert!(drawn(&mut rig, grid) == alone);
    rig.scene.set_transform(floor, placed(Vec3::Y * 0.8, Vec3::splat(100.0))).unwrap();
    assert_eq!(coverage(&drawn(&mut rig, grid), 0), 0.0);
}

#[test]
fn billboards_leave_no_trail_hold_still_behind_edges_and_let_frames_accumulate() {
    for accumulate in [false, true] {
        let mut rig = Rig::new(&RenderSettings { taa_quality: Quality::High, accumulate, ..plain_settings() });
        let ball = rig.add(&Shape::sphere(32), &unlit(Vec3::ZERO), placed(Vec3::Z, Vec3::splat(0.7)));
        rig.renderer.set_outline(&[ball], GREEN).unwrap();
        let billboard = Billboard { width: 3.0, height: 3.0, color: RED, ..Default::default() };
        let first = drawn(&mut rig, |draw| draw.billboard(&billboard));
        for _ in 0..5 {
            drawn(&mut rig, |draw| draw.billboard(&Billboard { position: [2.0, 0.0, 0.0], ..billboard }));
            assert!(drawn(&mut rig, |draw| draw.billboard(&billboard)) == first);
        }
        assert_eq!(rig.renderer.stats().accumulated_frames, if accumulate { 11 } else { 0 });
    }
}
