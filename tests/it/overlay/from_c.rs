//! The C API, and the examples of custom stages.

use std::collections::HashSet;

use image::RgbImage;

use super::*;
use crate::support::native::{Linkage, NativeProgram, run};

/// What an example prints, and its picture.
fn run_example(name: &str, shader: &str) -> (String, RgbImage) {
    let program = NativeProgram::build(format!("examples/c/{name}.c"), Linkage::Shared, &[]);
    let printed = run(program.command().arg(shader_file(shader, "1.0")));
    let file = std::fs::read(program.folder().join(format!("{name}.ppm"))).unwrap();
    let picture = RgbImage::from_raw(480, 270, file.strip_prefix(b"P6 480 270 255\n").unwrap().to_vec()).unwrap();
    if let Some(folder) = std::env::var_os("FRA_TEST_PICTURES") {
        picture.save(PathBuf::from(folder).join(format!("example-{name}.png"))).unwrap();
    }
    (printed, picture)
}

#[test]
fn the_cel_example_bands_and_inks_the_bound_balls_alone() {
    let (_, picture) = run_example("cel", "cel");
    // Down the middle of the green ball, and of the blue one.
    let [bound, free] =
        [(240, 1), (342, 2)].map(|(x, channel)| (85..180).map(|y| picture[(x, y)][channel]).collect::<Vec<_>>());
    // Bloom lays a little of the ball over its black ink.
    let is_ink = |value: &u8| *value < bound.iter().max().unwrap() / 10;
    assert!(bound.iter().any(is_ink) && !free.iter().any(is_ink), "{bound:?} {free:?}");
    let tones = |column: &[u8]| column[15..85].iter().map(|value| value / 6).collect::<HashSet<_>>().len();
    assert!(tones(&bound) < tones(&free), "{bound:?} {free:?}");
}

#[test]
fn the_selection_example_outlines_the_ball_under_the_crosshair() {
    let (printed, picture) = run_example("selection", "outline");
    assert_eq!(printed, "★ ball 1 at z = 0.9\n");
    let orange = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == [255, 188, 0]);
    let distances: Vec<_> = orange.map(|(x, y, _)| (x as f32 - 239.5).hypot(y as f32 - 134.5)).collect();
    // The ball has a radius of 44.2 pixels.
    assert!(distances.len() > 200 && distances.iter().all(|distance| (43.0..46.5).contains(distance)));
}

#[test]
fn every_call_of_the_draw_list_works_from_c() {
    run(&mut NativeProgram::build("tests/native/draw.c", Linkage::Shared, &[]).command());
}
