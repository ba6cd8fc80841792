//! Runs the `fra` program.

use std::process::Command;

/// A command for the program, with no display.
pub fn fra() -> Command {
    super::display::without_display(env!("CARGO_BIN_EXE_fra"))
}

/// Runs a command that must end with `status` and print no result, and gives its standard error.
#[track_caller]
pub fn refused(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {message}");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "");
    message
}
