//! Windows on a Wayland compositor of the test's own.

use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::support::display::{Running, wait_for, without_display};
use crate::support::native::{Linkage, NativeProgram, in_checkout, run};

struct Weston {
    _server: Running,
    folder: TempDir,
}

impl Weston {
    fn start() -> Self {
        let (folder, mut command) = (tempfile::tempdir().unwrap(), without_display("weston"));
        command.args([
            "--backend=headless-backend.so",
            "--use-pixman",
            "--no-config",
            "--socket=test",
            "--idle-time=0",
        ]);
        command.args(["--width=320", "--height=240"]).env("XDG_RUNTIME_DIR", folder.path());
        let mut server =
            Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("weston is installed"));
        wait_for("weston", || {
            assert!(server.0.try_wait().unwrap().is_none(), "weston does not start");
            folder.path().join("test").exists().then_some(())
        });
        Self { _server: server, folder }
    }

    /// Runs a program with a driver that can draw here, and ends it if it hangs.
    fn command(&self, program: &NativeProgram) -> Command {
        let mut command = without_display("bash");
        command.args(["-c", r#". "$0" && use_wayland_vulkan && exec timeout 180 "$@""#]);
        command.arg(in_checkout("scripts/setup.sh")).arg(program.path());
        command.env("XDG_RUNTIME_DIR", self.folder.path()).env("WAYLAND_DISPLAY", "test");
        command
    }
}

#[test]
fn a_hidden_window_hangs_neither_its_own_frames_nor_another_windows() {
    let (weston, program) =
        (Weston::start(), NativeProgram::build("tests/native/hidden_window.c", Linkage::Shared, &[]));
    for windows in ["1", "2"] {
        assert_eq!(run(weston.command(&program).arg(windows)), "shown\nminimised\nrebuilt\nunpaced\npaced\nclosed\n");
    }
}
