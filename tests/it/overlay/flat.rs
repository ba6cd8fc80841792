//! The 2D overlay.

use fra::glam::{Vec2, Vec3, vec2};

use super::*;
use crate::support::allocations::allocations_in;
use crate::support::rig::*;

fn checker(engine: &Engine) -> TextureId {
    let bytes = [[255, 0, 0, 255], [0, 128, 0, 255], [0, 0, 64, 255], [255, 255, 255, 0]];
    engine
        .create_texture(&TextureData { width: 2, height: 2, bytes: bytes.as_flattened(), ..Default::default() })
        .unwrap()
}

#[test]
fn rectangles_have_their_pixels_and_colours_whatever_the_exposure_for_one_frame() {
    let mut rig = Rig::new(&RenderSettings { exposure: 0.01, ..plain_settings() });
    let picture = drawn(&mut rig, |draw| {
        draw.rect(vec2(10.0, 20.0), vec2(30.0, 5.0), [0.2159, 1.0, 0.0, 1.0])?;
        draw.rect(vec2(20.0, 20.0), vec2(20.0, 5.0), [0.0, 0.0, 1.0, 0.5])?;
        draw.set_clip(Some((vec2(30.0, 22.0), vec2(32.0, 23.0))))?;
        draw.rect(Vec2::splat(-1e30), Vec2::splat(3e30), RED)
    });
    assert_eq!(lit_bounds(&picture), [10, 20, 40, 25]);
    assert_color(picture[(10, 20)], [128, 255, 0, 255]);
    assert_color(picture[(39, 24)], [64, 127, 128, 255]);
    assert_eq!(picture.pixels().filter(|pixel| pixel.0 == [255, 0, 0, 255]).count(), 2);
    assert!(shown(&mut rig).pixels().all(|pixel| pixel.0 == BLACK));
}

#[test]
fn a_transparent_picture_keeps_straight_alpha() {
    let mut rig = Rig::new(&RenderSettings { background_color: [0.0; 4], ..plain_settings() });
    let picture = drawn(&mut rig, |draw| draw.rect(Vec2::ZERO, Vec2::ONE, [1.0, 0.0, 0.0, 0.25]));
    assert_color(picture[(0, 0)], [255, 0, 0, 64]);
    assert_eq!(picture[(1, 0)][3], 0);
}

#[test]
fn an_image_shows_its_texels_the_right_way_up_and_turns_counter_clockwise() {
    let mut rig = Rig::new(&plain_settings());
    let texture = checker(&rig.engine);
    let image = OverlayImage { texture, width: 20.0, height: 20.0, pixelated: true, ..Default::default() };
    let turned = OverlayImage { position: [40.0, 0.0], rotation: std::f32::consts::FRAC_PI_2, ..image };
    let picture = drawn(&mut rig, |draw| draw.image(&image).and(draw.image(&turned)));
    let (red, green, blue) = ([255, 0, 0, 255], [0, 128, 0, 255], [0, 0, 64, 255]);
    for (at, color) in
        [((9, 9), red), ((10, 9), green), ((9, 10), blue), ((10, 10), BLACK), ((45, 5), green), ((45, 15), red)]
    {
        assert_color(picture[at], color);
    }

    let engine = rig.engine.clone();
    let picture = drawn(&mut rig, |draw| draw.image(&image).and(engine.destroy_texture(texture)));
    assert_eq!(coverage(&picture, 0), 0.0);
    assert_refused(rig.renderer.draw().image(&image), Status::InvalidId, "stale");
}

#[test]
fn a_line_covers_its_area_at_any_angle() {
    let mut rig = Rig::new(&plain_settings());
    for (angle, width) in [(0.0, 1.0), (0.3, 0.5), (0.8, 3.0), (2.0, 1.5)] {
        let (middle, half) = (vec2(64.2, 48.3), Vec2::from_angle(angle) * 30.0);
        let picture = drawn(&mut rig, |draw| draw.line(middle - half, middle + half, width, RED));
        assert!((coverage(&picture, 0) / (60.0 * width) - 1.0).abs() < 0.04, "at {angle}");
        assert!(picture.pixels().any(|pixel| (20..235).contains(&pixel[0])));
    }
}

#[test]
fn triangles_take_the_offsets_clips_and_scale_of_dear_imgui() {
    let mut rig = Rig::new(&plain_settings());
    let quad = |left: f32, color| {
        [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|uv: [f32; 2]| OverlayVertex {
            position: [left + uv[0] * 10.0, 100.0 + uv[1] * 10.0],
            uv,
            color,
        })
    };
    let vertices = [quad(100.0, [10, 20, 200, 255]), quad(120.0, [255; 4])].concat();
    // The two triangles of each quad wind in opposite ways.
    let indices: [u16; 12] = [0, 1, 2, 0, 3, 2, 2, 1, 0, 0, 2, 3];
    let first = TriangleBatch { index_count: 6, origin: [100.0; 2], scale: [2.0; 2], ..Default::default() };
    let (texture, clip) = (checker(&rig.engine), [0.0, 0.0, 128.0, 104.0]);
    let second = TriangleBatch { first_index: 6, vertex_offset: 4, texture, clip, ..first };
    let picture = drawn(&mut rig, |draw| {
        let past_the_end = TriangleBatch { vertex_offset: 5, ..first };
        let refused =
            draw.triangles(&vertices, &indices, &[TriangleBatch { origin: [50.0; 2], ..first }, past_the_end]);
        assert_refused(refused, Status::InvalidArgument, "batches[1]: it uses vertex 8");
        draw.triangles(&vertices, &indices, &[first])?;
        draw.triangles(&vertices, &indices, &[second])?;
        draw.rect(Vec2::ZERO, Vec2::ONE, GREEN)
    });
    assert_eq!(lit_bounds(&picture), [0, 0, 56, 20]);
    assert_eq!(picture.pixels().filter(|pixel| pixel.0 == [10, 20, 200, 255]).count(), 399);
    assert_color(picture[(41, 1)], [255, 0, 0, 255]);
    assert_color(picture[(55, 1)], [0, 128, 0, 255]);
    assert_color(picture[(41, 8)], BLACK);
}

#[test]
fn blocks_and_box_drawing_join_at_every_size() {
    let mut rig = Rig::new(&plain_settings());
    for size in [7.0, 11.5, 13.0, 16.0, 25.0] {
        let picture = drawn(&mut rig, |draw| draw.text(vec2(3.4, 1.6), size, WHITE, "████\n████"));
        let Vec2 { x: width, y: height } = text_size(size, "████\n████").unwrap();
        assert_eq!(lit_bounds(&picture), [3, 2, 3 + width as u32, 2 + height as u32]);
        assert_eq!(coverage(&picture, 0), width * height);

        let picture = drawn(&mut rig, |draw| draw.text(Vec2::ZERO, size, WHITE, "┌──┐\n│  │\n└──┘"));
        let [left, top, right, bottom] = lit_bounds(&picture);
        let rim = (left..right)
            .flat_map(|x| [(x, top), (x, bottom - 1)])
            .chain((top..bottom).flat_map(|y| [(left, y), (right - 1, y)]));
        assert!(rim.into_iter().all(|at| picture[at].0 == [255; 4]), "at {size}");
    }
}

#[test]
fn letters_accents_arrows_and_symbols_each_have_their_own_shape_in_their_cell() {
    let mut rig = Rig::new(&plain_settings());
    let (cell, mut seen) = (text_cell_size(20.0).unwrap(), Vec::new());
    for text in ["\u{10fffd}", "e", "é", "ê", "ệ", "q", "q\u{301}", "Ж", "→", "←", "★", "☆", "⚠", "▸", "●", "⣿"]
    {
        let picture = drawn(&mut rig, |draw| draw.text(Vec2::splat(20.0), 20.0, WHITE, text));
        let [left, top, right, bottom] = lit_bounds(&picture);
        assert!(coverage(&picture, 0) > 10.0 && !seen.contains(&picture), "{text}");
        assert!(left >= 18 && top >= 20 && right <= 22 + cell.x as u32 && bottom <= 21 + cell.y as u32, "{text}");
        seen.push(picture);
    }
}

#[test]
fn text_is_sharp_when_large_and_outlives_a_full_glyph_cache() {
    let mut rig = Rig::new(&plain_settings());
    let stem = |draw: &mut DrawList| draw.text(vec2(-30.0, -150.0), 300.0, WHITE, "l");
    let before = drawn(&mut rig, stem);
    let row = || (0..WIDTH).map(|x| before[(x, 20)][0]);
    assert!(
        row().filter(|value| *value == 255).count() > 15 && row().filter(|value| (1..255).contains(value)).count() <= 2
    );
    for size in 480..512 {
        drawn(&mut rig, |draw| draw.text(Vec2::ZERO, size as f32, WHITE, "█▓"));
    }
    assert!(drawn(&mut rig, stem) == before);
}

#[test]
fn the_crosshair_stays_at_the_centre_until_it_is_hidden() {
    let mut rig = Rig::new(&plain_settings());
    rig.renderer.set_crosshair(true);
    for kind in BOTH_RENDERERS {
        rig.change(|settings| settings.renderer = kind);
        assert_eq!(lit_bounds(&shown(&mut rig)), [WIDTH / 2 - 6, HEIGHT / 2 - 6, WIDTH / 2 + 7, HEIGHT / 2 + 7]);
    }
    rig.renderer.set_crosshair(false);
    assert_eq!(coverage(&shown(&mut rig), 0), 0.0);
}

#[test]
fn numbers_that_make_no_sense_are_refused_and_huge_ones_are_harmless() {
    let mut rig = Rig::new(&plain_settings());
    drawn(&mut rig, |draw| {
        assert_refused(draw.rect(Vec2::NAN, Vec2::ONE, RED), Status::InvalidArgument, "position[0] is NaN");
        assert_refused(draw.text(Vec2::ZERO, 0.0, RED, "a"), Status::InvalidArgument, "font_size is 0");
        assert_refused(draw.text(Vec2::ZERO, 9.0, RED, &"a".repeat(limits::MAX_DRAW_ITEMS)), Status::Limit, "at most");
        let short = TriangleBatch { index_count: 3, ..Default::default() };
        assert_refused(draw.triangles::<u32>(&[], &[], &[short]), Status::InvalidArgument, "reach to 3");
        for huge in [f32::MAX, -1e20, 1e-40] {
            draw.text(Vec2::splat(huge), limits::MAX_FONT_SIZE, RED, "a\u{1b}\0")?;
            draw.line(Vec2::splat(-huge), Vec2::splat(huge), huge.abs(), RED)?;
            draw.world_line(Vec3::splat(-huge), Vec3::splat(huge), &LineStyle::default())?;
            draw.label(&Label { height: huge.abs(), ..Default::default() }, "a")?;
            draw.billboard(&Billboard { position: [huge; 3], width: huge.abs(), ..Default::default() })?;
        }
        Ok(())
    });
}

#[test]
fn a_steady_frame_with_everything_allocates_nothing() {
    let mut rig = Rig::new(&plain_settings());
    let id = rig.add(&Shape::cube(), &unlit(Vec3::ONE), placed(Vec3::ZERO, Vec3::ONE));
    let options = StageOptions { push_constant_size: 32, ..Default::default() };
    let stage = CustomStage::from_file(&options, shader_file("affine", "1.0")).unwrap();
    rig.renderer.append_stage(&stage).unwrap();
    let mut frame = |number: u8| {
        let renderer = &mut rig.renderer;
        renderer.begin_frame()?;
        renderer.upload_scene(&rig.scene)?;
        renderer.set_outline(&[id], RED)?;
        renderer.request_pick(1, 1)?;
        stage.set_push_constants(&[number])?;
        let draw = renderer.draw();
        draw.text(Vec2::splat(number.into()), 12.0, WHITE, "Score ★ é")?;
        draw.label(&Label::default(), "name")?;
        draw.health_bar(&HealthBar::default())?;
        draw.world_line(Vec3::ZERO, Vec3::ONE, &LineStyle::default())?;
        draw.triangles(
            &[OverlayVertex::default()],
            &[0u32; 3],
            &[TriangleBatch { index_count: 3, ..Default::default() }],
        )?;
        renderer.end_frame()?;
        while renderer.poll_pick().is_some() {}
        Ok::<_, Error>(())
    };
    (0..6).try_for_each(&mut frame).unwrap();
    assert_eq!(allocations_in(|| (6..10).try_for_each(&mut frame).unwrap()), 0);
}
