//! A driver that runs out of memory, or loses its device or its surface.

use std::process::Command;

use crate::support::display::{Display, without_display};
use crate::support::native::{NativeProgram, run};

fn build() -> NativeProgram {
    super::build("tests/native/faults/injected.c", &["-rdynamic"])
}

/// `least` is well below the number of paths, and shows that the faults did reach Fra.
fn survives(command: impl FnOnce(&std::path::Path) -> Command, kind: &str, least: u32) {
    let program = build();
    let printed = run(command(&program.path()).current_dir(program.folder()).arg(kind));
    print!("{kind}: {printed}");
    assert!(printed.split_whitespace().last().unwrap().parse::<u32>().unwrap() >= least, "{printed}");
}

#[test]
fn a_call_that_ran_out_of_memory_can_be_made_again() {
    survives(|path| without_display(path), "memory", 200);
}

#[test]
fn a_full_device_takes_new_things_once_old_ones_are_destroyed() {
    survives(|path| without_display(path), "full", 1);
}

#[test]
fn commands_that_cannot_be_sent_lose_the_device_and_nothing_else() {
    survives(|path| without_display(path), "sending", 4);
}

#[test]
fn after_a_lost_device_all_can_be_destroyed_and_made_anew() {
    survives(|path| without_display(path), "device", 10);
}

#[test]
fn a_window_survives_every_result_of_its_swapchain() {
    let display = Display::start();
    survives(|path| display.command(path), "window", 40);
}
