//! White balance, saturation, contrast, AgX and .cube tables.

use super::*;

fn grader(tone_mapping: ToneMapping) -> Rig {
    Rig::new(&RenderSettings { tone_mapping, ..plain_settings() })
}

/// From 0 to 255.
fn shown(rig: &mut Rig, radiance: Vec3) -> Vec3 {
    rig.change(|it| it.background_color = radiance.extend(1.0).into());
    finished(rig).mean().truncate()
}

fn encoded(linear: Vec3) -> Vec3 {
    255.0 * (1.055 * linear.powf(1.0 / 2.4) - 0.055)
}

#[test]
fn a_lamp_of_the_white_temperature_shows_grey() {
    let mut rig = grader(ToneMapping::None);
    // CIE illuminant A, of 2,856 K, in linear sRGB.
    let lamp = vec3(1.845, 0.826, 0.233) * 0.3;
    assert_near(shown(&mut rig, lamp), encoded(lamp), 0.6);
    rig.change(|it| it.white_temperature = 2856.0);
    assert_near(shown(&mut rig, lamp), encoded(Vec3::splat(0.3)), 4.0);
    rig.change(|it| it.white_tint = 0.5);
    let tinted = shown(&mut rig, lamp);
    assert!(tinted.y + 3.0 < tinted.x.min(tinted.z), "{tinted}");
}

#[test]
fn saturation_keeps_luminance_and_contrast_keeps_middle_grey() {
    let (mut rig, color) = (grader(ToneMapping::None), vec3(0.36, 0.18, 0.09));
    rig.change(|it| it.saturation = 0.0);
    assert_near(shown(&mut rig, color), encoded(Vec3::splat(color.dot(vec3(0.2126, 0.7152, 0.0722)))), 0.6);
    rig.change(|it| (it.saturation, it.contrast) = (1.0, 2.0));
    assert_near(shown(&mut rig, color), encoded(vec3(0.72, 0.18, 0.045)), 0.6);
}

#[test]
fn agx_shows_middle_grey_at_half_and_takes_bright_colours_to_white() {
    let mut rig = grader(ToneMapping::Agx);
    assert_near(shown(&mut rig, Vec3::splat(0.18)), Vec3::splat(127.5), 2.0);
    let blues = [0.1, 1.0, 10.0, 100.0, 1000.0].map(|radiance| shown(&mut rig, Vec3::Z * radiance));
    assert!(blues.windows(2).all(|it| it[0].x < it[1].x && (it[1].x - it[1].y).abs() < 2.0), "{blues:?}");
    assert_near(blues[4], Vec3::splat(255.0), 2.0);
}

#[test]
fn a_cube_file_maps_the_finished_colours_however_it_was_saved() {
    let (mut rig, color) = (grader(ToneMapping::None), vec3(0.6, 0.2, 0.05));
    let Vec3 { x: red, y: green, z: blue } = encoded(color);
    // It takes blue, the inverse of red, and green. Red changes fastest.
    let corners = (0..8).map(|at| format!("{} {} {}\n", at >> 2, 1 - (at & 1), at >> 1 & 1));
    let cube = format!("TITLE \"é\"\n# A comment\nLUT_3D_SIZE 2\n\n{}", corners.collect::<String>());
    for (file, expected) in [
        (cube.clone(), vec3(blue, 255.0 - red, green)),
        (format!("\u{feff}{}", cube.replace('\n', "\r\n").to_lowercase()), vec3(blue, 255.0 - red, green)),
        (format!("DOMAIN_MAX 2 2 2\n{cube}"), vec3(blue / 2.0, 255.0 - red / 2.0, green / 2.0)),
        ("LUT_1D_SIZE 2\n0 0 1\n1 0.5 0".into(), vec3(red, green / 2.0, 255.0 - blue)),
    ] {
        let table = rig.engine.create_color_table_from_memory(file.as_bytes()).unwrap();
        rig.change(|it| it.color_table = table);
        assert_near(shown(&mut rig, color), expected, 1.0);
    }
    for (file, cause) in [
        (&cube[..cube.len() - 6], "7 of its 8 entries"),
        ("LUT_3D_SIZE 2\n0 nan 0", "line 2: nan is not a finite number"),
        ("LUT_3D_SIZE 4000", "limit of 256"),
        ("<html>", "no .cube file"),
    ] {
        let message = rig.engine.create_color_table_from_memory(file.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
