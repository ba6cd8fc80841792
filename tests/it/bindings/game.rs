//! Particles, air, text, layers of animation and ray casts from C++ and Lua, the example that has them all, and Dear ImGui.

use super::*;
use crate::support::native::{Linkage, NativeProgram, run};

const SHOWN: &str = "\
particles 3.0 0.0 0.0, 1 of 2.0
fog 0.0 2.0 0.0
sky is blue
text 28 20
walked 0.75, event 7, phase 0.5
head at 1.2, 1 of 2 rays
";

fn with_package(source: &str, packages: &[&str]) -> NativeProgram {
    let flags = run(Command::new("pkg-config").args(["--cflags", "--libs"]).args(packages));
    NativeProgram::build(source, Linkage::Shared, &flags.split_whitespace().collect::<Vec<_>>())
}

#[test]
fn cpp_has_what_a_game_needs() {
    assert_eq!(
        run(NativeProgram::build("tests/native/game.cpp", Linkage::Shared, &[]).command().arg(in_checkout(""))),
        SHOWN
    );
}

#[test]
fn lua_has_what_a_game_needs() {
    assert_eq!(run(luajit(None, "tests/native/game.lua").arg(in_checkout(""))), SHOWN);
}

#[test]
fn the_third_person_example_shows_its_robot_and_ends() {
    let (display, built) = (Display::start(), with_package("examples/cpp/third_person.cpp", &["sdl2"]));
    let mut program =
        Running(display.command(built.path()).arg(in_checkout("examples")).arg("--fast").spawn().unwrap());
    // It is red, and so is its mark on the map.
    wait_for_screen(&display, &mut program, "third-person", |screen| {
        let red = pixels_of(screen, 0);
        red.iter().filter(|(x, _)| x.abs_diff(240) < 60).count() > 300 && red.iter().any(|(x, y)| *x > 390 && *y < 90)
    });
    press(&display, &display.find_window("^Fra, third person").unwrap(), "Escape");
    assert_ends_well(program);
}

#[test]
fn dear_imgui_draws_its_windows_text_images_and_callbacks() {
    let program = with_package("tests/native/imgui.cpp", &["imgui", "stb"]);
    run(&mut program.command());
    let picture = image::open(program.folder().join("imgui.png")).unwrap().to_rgb8();
    // The display's scale is 2. A window cuts the green image off, and a callback has drawn over the red one.
    let [red, green, blue] = [0, 1, 2].map(|channel| pixels_of(&picture, channel));
    assert_eq!((red.len(), red[0]), (40 * 40 - 10 * 10, (30, 20)));
    assert_eq!((green.len(), green[0]), (120 * 20, (20, 60)));
    assert_eq!(blue.len(), 10 * 10);
    assert!((100..1000).contains(&picture.pixels().filter(|it| it.0.iter().all(|it| *it > 128)).count()));
}
