//! Text in the host's fonts. `tests/fonts/make.py` has the sizes of the bars that stand for glyphs.

use fra::glam::{Vec2, vec2};

use super::*;
use crate::support::native::in_checkout;
use crate::support::rig::{BOTH_RENDERERS, plain_settings};

/// At this size, 100 units of the font are two pixels.
fn bars(rig: &Rig) -> TextStyle {
    let font = rig.engine.create_font_from_file(in_checkout("tests/fonts/bars.ttf")).unwrap();
    TextStyle { font, font_size: 20.0, line_height: 1.0, ..Default::default() }
}

/// The left edge and the height of each bar in a line.
fn bars_in(picture: &RgbaImage, line: u32) -> Vec<(u32, usize)> {
    let height = |x: u32| (20 * line..20 * line + 20).filter(|y| picture[(x, *y)][0] > 127).count();
    (1..picture.width()).filter(|x| height(*x) > 0 && height(x - 1) == 0).map(|x| (x, height(x))).collect()
}

fn set(rig: &mut Rig, style: &TextStyle, text: &str) -> RgbaImage {
    drawn(rig, |draw| draw.paragraph(Vec2::ZERO, style, text))
}

#[test]
fn text_is_kerned_ligated_joined_and_run_from_the_right() {
    for renderer in BOTH_RENDERERS {
        let mut rig = Rig::new(&RenderSettings { renderer, ..plain_settings() });
        let style = bars(&rig);
        for (text, expected) in [
            ("VAV", &[(2, 12), (12, 14), (20, 12)][..]),
            ("iffi", &[(2, 8), (10, 10), (18, 16)]),
            // Final, medial and initial from the left, and then the first letter, which joins nothing.
            ("اببب", &[(2, 10), (10, 8), (18, 6), (26, 16)]),
            ("A اب 日", &[(2, 14), (22, 4), (30, 16), (48, 6)]),
        ] {
            assert_eq!(bars_in(&set(&mut rig, &style, text), 0), expected, "{text}");
        }
    }
}

#[test]
fn lines_wrap_align_and_measure_as_they_are_drawn() {
    let mut rig = Rig::new(&plain_settings());
    let style = TextStyle { max_width: 60.0, ..bars(&rig) };
    for (align, lefts) in [(TextAlign::Start, [2, 2]), (TextAlign::Center, [7, 22]), (TextAlign::Right, [12, 42])] {
        let picture = set(&mut rig, &TextStyle { align, ..style }, "AA AA AA");
        assert_eq!([0, 1].map(|line| bars_in(&picture, line)[0].0), lefts);
    }
    assert_eq!(bars_in(&set(&mut rig, &style, "ا"), 0), [(54, 16)]);
    for (text, size) in
        [("AA AA AA", vec2(50.0, 40.0)), ("日日日日", vec2(60.0, 40.0)), ("A\r\nA", vec2(10.0, 40.0)), ("", Vec2::ZERO)]
    {
        assert_eq!(rig.engine.measure_paragraph(&style, text).unwrap(), size, "{text}");
    }
}

#[test]
fn what_a_font_lacks_comes_from_another_and_has_the_ink_that_another_rasterizer_gives() {
    let mut rig = Rig::new(&plain_settings());
    let file = epaint_default_fonts::UBUNTU_LIGHT;
    let style =
        TextStyle { font: rig.engine.create_font_from_memory(file).unwrap(), font_size: 60.0, ..Default::default() };
    let peer = fontdue::Font::from_bytes(file, Default::default()).unwrap();
    let ink = |letter| peer.rasterize(letter, 60.0).1.iter().map(|it| f32::from(*it) / 255.0).sum::<f32>();
    let ratio = coverage(&set(&mut rig, &style, "Qé&"), 0) / "Qé&".chars().map(ink).sum::<f32>();
    assert!((0.93..1.07).contains(&ratio), "{ratio}");

    let other = bars(&rig);
    assert_eq!(bars_in(&set(&mut rig, &TextStyle { font: style.font, ..other }, "日"), 0), [(2, 6)]);
    // The terminal's grid falls back too.
    let [left, top, right, bottom] = lit_bounds(&drawn(&mut rig, |draw| draw.text(Vec2::ZERO, 20.0, WHITE, "日")));
    assert!((right - left).abs_diff(16) <= 1 && (bottom - top).abs_diff(6) <= 1, "{left} {top} {right} {bottom}");
}

#[test]
fn the_overlay_and_its_text_take_a_scale() {
    let mut rig = Rig::new(&plain_settings());
    let style = bars(&rig);
    let draw = |scale: f32| {
        move |draw: &mut DrawList| {
            draw.rect(vec2(3.0, 30.0) * scale, vec2(9.0, 4.0) * scale, RED)?;
            draw.text(vec2(30.0, 24.0) * scale, 10.0 * scale, GREEN, "Fra")?;
            draw.paragraph(vec2(4.0, 2.0) * scale, &TextStyle { font_size: 20.0 * scale, ..style }, "AV")
        }
    };
    let large = drawn(&mut rig, draw(2.0));
    rig.renderer.set_overlay_scale(2.0).unwrap();
    assert!(drawn(&mut rig, draw(1.0)) == large && coverage(&large, 1) > 100.0);
}

#[test]
fn damaged_fonts_are_refused_or_drawn_and_never_crash() {
    let (mut rig, mut random) = (Rig::new(&plain_settings()), fastrand::Rng::with_seed(3));
    let file = std::fs::read(in_checkout("tests/fonts/bars.ttf")).unwrap();
    assert_refused(
        rig.engine.create_font_from_memory(b"<html>"),
        Status::InvalidData,
        "not a TrueType or OpenType font",
    );
    assert_refused(rig.engine.create_font_from_memory(b"wOF2...."), Status::InvalidData, "WOFF");
    assert_refused(rig.engine.create_font_from_file("absent.ttf"), Status::File, "absent.ttf");
    for _ in 0..60 {
        let mut damaged = file.clone();
        (0..8).for_each(|_| damaged[random.usize(..file.len())] = random.u8(..));
        let Ok(font) = rig.engine.create_font_from_memory(&damaged) else { continue };
        rig.renderer.draw().paragraph(Vec2::ZERO, &TextStyle { font, ..Default::default() }, "AV fi").ok();
        rig.frame();
        rig.engine.destroy_font(font).unwrap();
    }
    let style = bars(&rig);
    assert_eq!(bars_in(&set(&mut rig, &style, "A"), 0), [(2, 14)]);
}
