//! An X server of a test's own, with no window manager.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};
use tempfile::TempDir;

use super::native::run;

const PATIENCE: Duration = Duration::from_secs(180);

/// A command that cannot reach the user's desktop.
pub fn without_display(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

/// Asks until there is an answer, and fails the test if none comes.
#[track_caller]
pub fn wait_for<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// A process that ends with the test, also when that fails.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            // Not `Child::kill`, whose signal would leave Xvfb no time to remove its socket.
            let _ = Command::new("sh").arg("-c").arg(format!("kill {}", self.0.id())).status();
            let _ = self.0.wait();
        }
    }
}

pub struct Display {
    name: String,
    _server: Running,
    folder: TempDir,
}

impl Display {
    /// Starts Xvfb, with a screen of 1280x720.
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command
            .args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset", "-fbdir"])
            .arg(folder.path());
        let mut server =
            Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb starts").unwrap();
        Self { name: format!(":{number}"), _server: server, folder }
    }

    /// A command whose windows open here.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = without_display(program);
        command.env("DISPLAY", &self.name);
        command
    }

    #[track_caller]
    pub fn xdotool(&self, arguments: &[&str]) -> String {
        run(self.command("xdotool").args(arguments))
    }

    /// The id of a visible window whose title matches a regular expression.
    pub fn find_window(&self, title: &str) -> Option<String> {
        let output = self.command("xdotool").args(["search", "--onlyvisible", "--name", title]).output().unwrap();
        String::from_utf8_lossy(&output.stdout).lines().next().map(str::to_owned)
    }

    /// The whole screen, from the XWD file that Xvfb keeps it in.
    pub fn screenshot(&self) -> RgbImage {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file[index * 4..][..4].try_into().unwrap());
        let (header_size, width, height, row_size, colors) = (field(0), field(4), field(5), field(12), field(19));
        RgbImage::from_fn(width, height, |x, y| {
            let pixel = &file[(header_size + colors * 12 + y * row_size + x * 4) as usize..];
            Rgb([pixel[2], pixel[1], pixel[0]])
        })
    }
}
