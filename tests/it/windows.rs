//! Windows and their input, from C, with real key presses.

use std::io::{BufRead, BufReader, Lines};
use std::process::{ChildStdout, Stdio};

use crate::support::display::{Display, Running, wait_for};
use crate::support::native::{Linkage, NativeProgram};

fn build() -> NativeProgram {
    NativeProgram::build("tests/native/windows.c", Linkage::Shared, &["-pthread"])
}

/// The program's output. `timeout` ends it, so a line that never comes fails the test.
struct Transcript(Lines<BufReader<ChildStdout>>);

impl Transcript {
    /// Every line up to the first that starts with `start`.
    #[track_caller]
    fn until(&mut self, start: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(start)) {
            lines.push(self.0.next().unwrap_or_else(|| panic!("no {start:?} after {lines:#?}")).unwrap());
        }
        lines
    }
}

#[test]
fn two_windows_get_their_own_input_and_close_in_any_way() {
    let (display, program) = (Display::start(), build());
    let mut child =
        Running(display.command("timeout").arg("120").arg(program.path()).stdout(Stdio::piped()).spawn().unwrap());
    let mut output = Transcript(BufReader::new(child.0.stdout.take().unwrap()).lines());
    let xdotool = |line: &str| display.xdotool(&line.split(' ').collect::<Vec<_>>());
    assert!(output.until("other thread")[0].contains("only on the thread that opened the first one"));
    let [first, second] = ["^first$", "^second$"].map(|title| wait_for(title, || display.find_window(title)));

    // The newest window has the keyboard, though there is no window manager to give it.
    output.until("second focus");
    xdotool(&format!("windowmove {second} 400 0 windowsize {second} 300 200"));
    output.until("second size 300 200");
    xdotool("key ctrl+z key shift+a");
    let typed = output.until("second text");
    assert!(typed.iter().any(|line| line.starts_with("second key 29 symbol 122 control 1")), "{typed:#?}");
    assert_eq!(typed.last().unwrap(), "second text A", "a shortcut types nothing");
    assert!(!typed.iter().any(|line| line.starts_with("first key")), "{typed:#?}");

    xdotool("mousemove 30 40 click 3");
    output.until("first focus");
    xdotool("click 1 click 4");
    output.until("first button 0 at 30 40");
    output.until("first wheel 1");

    xdotool("key F9");
    output.until("first obeyed");
    // Further than the window is wide, and over the other one.
    xdotool("mousemove_relative 450 7");
    assert_eq!(output.until("first mouse").last().unwrap(), "first mouse at 30 40 by 450 7");
    xdotool("keydown w");
    output.until("first text w");
    let held = output.until("first key 26 symbol 119 control 0 repeat 1 down 1");
    assert!(!held.iter().any(|line| line.starts_with("second")), "{held:#?}");
    xdotool("keyup w key Escape");
    output.until("first obeyed");
    wait_for("the closed window to go", || (display.find_window("^first$").as_ref() != Some(&first)).then_some(()));

    // This destroys the window under the program.
    xdotool(&format!("windowclose {second}"));
    output.until("second close");
    output.until("done");
    assert!(child.0.wait().unwrap().success());
}

#[test]
fn a_missing_display_is_an_error_that_prints_nothing() {
    let program = build();
    for (display, expected) in [
        ("", "failed 6 fra_window_create: there is no display"),
        ("no display", "failed 11 fra_window_create: cannot connect to the display"),
    ] {
        let output = program.command().env("DISPLAY", display).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(said.starts_with(expected) && !said.contains(".rs"), "{said}");
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    }
}
