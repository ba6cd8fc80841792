//! Several windows from C++ and Lua, and windows that the host owns.

use std::fs;
use std::process::Stdio;

use super::*;
use crate::support::native::{Linkage, NativeProgram, run};

/// The near view is lit red and the far one green. The far one is closed first, and then again last.
fn check_two_windows(display: &Display, name: &str, mut command: Command) {
    let typed = tempfile::NamedTempFile::new().unwrap();
    let mut program = Running(command.stdout(typed.reopen().unwrap()).spawn().unwrap());
    let [near, far] =
        ["^Near view", "^Far view"].map(|title| wait_while_running(&mut program, title, || display.find_window(title)));
    display.xdotool(&["windowmove", &near, "0", "0", "windowmove", &far, "400", "0"]);
    wait_for_screen(display, &mut program, name, |screen| {
        let [red, green] = [0, 1].map(|channel| pixels_of(screen, channel));
        let are_apart = red.iter().all(|(x, _)| *x < 320) && green.iter().all(|(x, _)| *x >= 400);
        are_apart && green.len() > 1000 && red.len() > 2 * green.len()
    });

    let mut expected = String::new();
    for (window, view, key) in [(&far, "far", "a"), (&near, "near", "b"), (&far, "far", "c")] {
        press(display, window, key);
        expected += &format!("{view}: {key}\n");
        let is_complete = |text: &String| text.len() >= expected.len();
        let text = wait_while_running(&mut program, key, || fs::read_to_string(&typed).ok().filter(is_complete));
        assert_eq!(text, expected);
    }

    press(display, &far, "Escape");
    wait_while_running(&mut program, "one window", || display.find_window("^Far view").is_none().then_some(()));
    press(display, &near, "F10");
    // It opens over the near view, and has taken the keyboard by the time that it is drawn.
    let is_back = || pixels_of(&display.screenshot(), 1).iter().any(|(x, _)| *x < 320).then_some(());
    wait_while_running(&mut program, "the far view again", is_back);
    press(display, &near, "Escape");
    assert_ends_well(program);
}

#[test]
fn two_windows_from_cpp_have_their_own_camera_light_and_input() {
    let (display, built) =
        (Display::start(), NativeProgram::build("examples/cpp/two_windows.cpp", Linkage::Shared, &[]));
    check_two_windows(&display, "two-windows-cpp", display.command(built.path()));
}

#[test]
fn two_windows_from_lua_have_their_own_camera_light_and_input() {
    let display = Display::start();
    check_two_windows(&display, "two-windows-lua", luajit(Some(&display), "examples/lua/two_windows.lua"));
}

/// The example shows a green gem in the middle of its window.
fn check_rapid_resizes(source: &str, package: &str) {
    let flags = run(Command::new("pkg-config").args(["--cflags", "--libs", package]));
    let built = NativeProgram::build(source, Linkage::Shared, &flags.split_whitespace().collect::<Vec<_>>());
    let display = Display::start();
    let mut program = Running(display.command(built.path()).spawn().unwrap());
    let shown = format!("{package}-first");
    wait_for_screen(&display, &mut program, &shown, |screen| pixels_of(screen, 1).len() > 1000);

    let window = display.find_window("^Fra in").unwrap();
    for step in 0..40 {
        let [width, height] = [1 + step * 137 % 400, 1 + step * 59 % 300].map(|size| size.to_string());
        display.xdotool(&["windowsize", &window, &width, &height, "sleep", "0.02"]);
    }
    display.xdotool(&["windowmove", &window, "0", "0", "windowsize", &window, "800", "200"]);
    wait_for_screen(&display, &mut program, &format!("{package}-resized"), |screen| {
        let gem = pixels_of(screen, 1);
        gem.len() > 500 && gem.iter().all(|(x, y)| x.abs_diff(400) < 70 && y.abs_diff(100) < 70)
    });
    press(&display, &window, "Escape");
    assert_ends_well(program);
}

#[test]
fn the_sdl2_example_survives_rapid_resizes() {
    check_rapid_resizes("examples/c/sdl2.c", "sdl2");
}

#[test]
fn the_glfw_example_survives_rapid_resizes() {
    check_rapid_resizes("examples/cpp/glfw.cpp", "glfw3");
}

#[test]
fn an_xcb_window_may_change_size_in_the_middle_of_a_frame() {
    let (display, built) =
        (Display::start(), NativeProgram::build("tests/native/host_xcb.c", Linkage::Shared, &["-lxcb"]));
    let mut program = Running(display.command(built.path()).stdin(Stdio::piped()).spawn().unwrap());
    wait_for_screen(&display, &mut program, "xcb", |screen| pixels_of(screen, 1).len() == 200 * 100);
    drop(program.0.stdin.take());
    assert_ends_well(program);
}

#[test]
fn a_second_thread_changes_and_closes_a_window_while_the_first_pumps() {
    let (display, built) =
        (Display::start(), NativeProgram::build("tests/native/window_threads.cpp", Linkage::Shared, &["-pthread"]));
    assert_ends_well(Running(display.command(built.path()).spawn().unwrap()));
}
