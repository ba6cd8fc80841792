//! What is drawn over the picture, picking, and custom stages.

mod flat;
mod from_c;
mod outline;
mod paragraphs;
mod picking;
mod shaders;
mod stages;
mod world;

use std::path::PathBuf;

use fra::*;
use image::RgbaImage;

use crate::support::rig::Rig;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
const WHITE: [f32; 4] = [1.0; 4];

/// The finished picture of a frame in which `draw` adds to the draw list.
fn drawn(rig: &mut Rig, draw: impl FnOnce(&mut DrawList) -> Result<()>) -> RgbaImage {
    rig.renderer.begin_frame().unwrap();
    rig.renderer.upload_scene(&rig.scene).unwrap();
    draw(rig.renderer.draw()).unwrap();
    rig.renderer.end_frame().unwrap();
    rig.radiance();
    let (width, height) = rig.renderer.size();
    RgbaImage::from_raw(width, height, rig.renderer.read_rgba8().unwrap()).unwrap()
}

fn shown(rig: &mut Rig) -> RgbaImage {
    drawn(rig, |_| Ok(()))
}

/// The left, top, right and bottom of the pixels that are not black, the last two not included.
fn lit_bounds(picture: &RgbaImage) -> [u32; 4] {
    let lit = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 != BLACK);
    lit.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y, _)| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

/// How many pixels' worth of a channel a picture has.
fn coverage(picture: &RgbaImage, channel: usize) -> f32 {
    picture.pixels().map(|pixel| f32::from(pixel[channel]) / 255.0).sum()
}

#[track_caller]
fn assert_color(got: image::Rgba<u8>, expected: [u8; 4]) {
    assert!(got.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{:?} is not {expected:?}", got.0);
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, status: Status, words: &str) {
    let error = result.err().unwrap_or_else(|| panic!("there is no error about {words:?}"));
    assert!(error.status() == status && error.to_string().contains(words), "{:?}: {error}", error.status());
}

/// A shader of `examples/shaders` or `tests/shaders`, as the build compiled it for a version of SPIR-V.
fn shader_file(name: &str, version: &str) -> PathBuf {
    [env!("OUT_DIR"), "stages", version, &format!("{name}.spv")].iter().collect()
}
