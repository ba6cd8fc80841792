//! The C++ and LuaJIT bindings, and the packages that bring them to users.

mod cpp;
mod drift;
mod frozen;
mod game;
mod lighting;
mod loading;
mod lua;
mod node_tree;
mod packages;
mod tutorials;
mod views;
mod windows;

use std::path::Path;
use std::process::Command;

use image::RgbImage;

use crate::support::display::{Display, Running, wait_for, without_display};
use crate::support::native::{in_checkout, library_folder};

/// Runs a script, whose relative path is in the checkout, with the checkout's module and the tests' library.
pub fn luajit(display: Option<&Display>, script: impl AsRef<Path>) -> Command {
    let mut command = display.map_or_else(|| without_display("luajit"), |display| display.command("luajit"));
    command.env("LUA_PATH", lua_path(&in_checkout("bindings/lua")));
    command.env("FRA_LIBRARY", library_folder().join("libfra.so")).arg(in_checkout(script));
    command
}

fn lua_path(folder: &Path) -> String {
    format!("{0}/?.lua;{0}/?/init.lua;;", folder.display())
}

/// Where the pixels are in which one channel outshines the others.
fn pixels_of(picture: &RgbImage, channel: usize) -> Vec<(u32, u32)> {
    let is_pure = |pixel: &[u8; 3]| (0..3).all(|other| other == channel || pixel[channel] / 2 > pixel[other].max(20));
    picture.enumerate_pixels().filter(|(.., pixel)| is_pure(&pixel.0)).map(|(x, y, _)| (x, y)).collect()
}

/// As `wait_for`, but fails at once if the program has ended.
#[track_caller]
fn wait_while_running<T>(program: &mut Running, what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    wait_for(what, || {
        let answer = ask();
        assert!(answer.is_some() || program.0.try_wait().unwrap().is_none(), "the program ended before {what}");
        answer
    })
}

/// Waits for a screen that `is_right`, and keeps it under `name` if the tests' pictures are wanted.
#[track_caller]
fn wait_for_screen(display: &Display, program: &mut Running, name: &str, is_right: impl Fn(&RgbImage) -> bool) {
    let screen = wait_while_running(program, name, || Some(display.screenshot()).filter(&is_right));
    if let Some(folder) = std::env::var_os("FRA_TEST_PICTURES") {
        screen.save(Path::new(&folder).join(format!("{name}.png"))).unwrap();
    }
}

/// With no window manager, a window has the keyboard only once it is given it.
fn press(display: &Display, window: &str, key: &str) {
    display.xdotool(&["windowfocus", "--sync", window, "key", key]);
}

#[track_caller]
fn assert_ends_well(mut program: Running) {
    let status = wait_for("the program to end", || program.0.try_wait().unwrap());
    assert!(status.success(), "{status}");
}
