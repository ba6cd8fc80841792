//! The programs in `examples/c`, built as their comments say.

use std::path::Path;

use image::RgbImage;

use crate::support::cards::{cards, save};
use crate::support::display::{Display, Running, wait_for};
use crate::support::native::{Linkage, NativeProgram, run};
use crate::support::program::refused;

fn read_ppm(path: &Path, width: u32, height: u32) -> RgbImage {
    let file = std::fs::read(path).unwrap();
    let pixels = file.strip_prefix(format!("P6 {width} {height} 255\n").as_bytes()).unwrap();
    RgbImage::from_raw(width, height, pixels.to_vec()).unwrap()
}

/// The column in the middle of what is mostly one channel, if much is.
fn column_of(picture: &RgbImage, channel: usize) -> Option<u32> {
    let is_pure = |pixel: &[u8; 3]| (0..3).all(|other| other == channel || pixel[channel] / 3 * 2 > pixel[other]);
    let columns: Vec<_> = picture.enumerate_pixels().filter(|(.., pixel)| is_pure(&pixel.0)).map(|(x, ..)| x).collect();
    (columns.len() > 3000).then(|| columns.iter().sum::<u32>() / columns.len() as u32)
}

fn shows_red_left_of_green(picture: &RgbImage) -> Option<bool> {
    Some(column_of(picture, 0)? < column_of(picture, 1)?)
}

#[test]
fn the_first_program_draws_the_same_with_either_library() {
    let [shared, whole] = [Linkage::Shared, Linkage::Static].map(|linkage| {
        let program = NativeProgram::build("examples/c/first.c", linkage, &[]);
        assert!(refused(program.command().arg("absent.glb"), 1).contains("absent.glb"));
        run(program.command().arg(save(program.folder(), &cards())));
        read_ppm(&program.folder().join("first.ppm"), 640, 360)
    });
    assert_eq!(shows_red_left_of_green(&shared), Some(true));
    assert!(shared == whole);
}

#[test]
fn the_viewer_draws_off_screen_and_in_a_window_that_it_orbits_in() {
    let mut scene = cards();
    scene.as_object_mut().unwrap().remove("animations");
    for material in scene["materials"].as_array_mut().unwrap() {
        material["doubleSided"] = true.into();
        material["extensions"] = serde_json::json!({ "KHR_materials_unlit": {} });
    }
    scene["extensionsUsed"][1] = "KHR_materials_unlit".into();
    let program = NativeProgram::build("examples/c/viewer.c", Linkage::Shared, &[]);
    let scene = save(program.folder(), &scene);
    run(program.command().arg(&scene).arg("out.ppm"));
    assert_eq!(shows_red_left_of_green(&read_ppm(&program.folder().join("out.ppm"), 640, 480)), Some(true));
    assert!(refused(program.command().arg(&scene), 1).contains("there is no display"));

    let display = Display::start();
    let mut viewer = Running(display.command(program.path()).arg(&scene).spawn().unwrap());
    let window = wait_for("the window", || display.find_window("^Fra viewer"));
    let wait_for_order = |expected| {
        wait_for("the cards", || (shows_red_left_of_green(&display.screenshot()) == Some(expected)).then_some(()));
    };
    wait_for_order(true);
    display.xdotool(&["windowsize", &window, "500", "400"]);
    // Half a turn, to see them from behind.
    display.xdotool(&["mousemove", "50", "200", "mousedown", "1", "mousemove", "364", "200", "mouseup", "1"]);
    wait_for_order(false);
    display.xdotool(&["key", "Escape"]);
    assert!(wait_for("the viewer to end", || viewer.0.try_wait().unwrap()).success());
}

#[test]
fn both_players_show_in_each_of_the_views() {
    let program = NativeProgram::build("examples/c/views.c", Linkage::Shared, &[]);
    run(&mut program.command());
    let picture = image::open(program.folder().join("views.png")).unwrap().to_rgb8();
    // The mean column of what is mostly red, and of what is mostly green, in a part of the picture.
    let players = |[x, y, width, height]: [u32; 4]| {
        let part = image::imageops::crop_imm(&picture, x, y, width, height).to_image();
        [0, 1].map(|channel| {
            let is_pure = |pixel: &[u8; 3]| pixel[channel] / 2 > pixel[1 - channel].max(pixel[2]).max(20);
            let columns: Vec<_> = part.enumerate_pixels().filter(|(.., it)| is_pure(&it.0)).map(|(x, ..)| x).collect();
            assert!(columns.len() > 100, "{} pixels of player {channel} at {x}, {y}", columns.len());
            columns.iter().sum::<u32>() / columns.len() as u32
        })
    };
    let [left, right, monitor, map] =
        [[0, 195, 320, 42], [380, 0, 260, 360], [100, 105, 140, 85], [264, 240, 112, 112]].map(players);
    assert!(left[0] < left[1] && right[1] < right[0] && monitor[1] < monitor[0]);
    // They stand 2 m to each side of the middle of a map that is 12 m wide.
    assert!(map[0].abs_diff(112 / 3) <= 1 && map[1].abs_diff(2 * 112 / 3) <= 1, "{map:?}");
}
