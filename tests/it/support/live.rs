//! The program while it runs without a window.

use std::io::{BufRead, BufReader, Lines, PipeReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use super::display::{Running, without_display};
use super::level::Game;
use super::native::run;

/// A game's level that runs until it is ended, with its output and its errors in one stream.
pub struct Live {
    program: Running,
    lines: Lines<BufReader<PipeReader>>,
}

impl Live {
    pub fn start(game: &Game, arguments: &[&str]) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        // Tests that run in the background would hand on signals that are ignored.
        let mut fra = without_display("env");
        fra.args(["--default-signal", env!("CARGO_BIN_EXE_fra")]);
        let mut command = game.command(fra, "level.gltf");
        command.args(["--headless", "--frames", "10000000"]).args(arguments);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        Self { program: Running(command.spawn().unwrap()), lines: BufReader::new(reader).lines() }
    }

    /// How the next lines start, leaving out the heartbeats of scripts unless one is expected.
    #[track_caller]
    pub fn expect(&mut self, starts: &[&str]) {
        for start in starts {
            let mut lines = self.lines.by_ref().map(Result::unwrap);
            let line =
                lines.find(|line| !line.starts_with("alive") || line.starts_with(start)).expect("the game has ended");
            assert!(line.starts_with(start), "expected {start:?}, got {line:?}");
        }
    }

    /// Reads on to a line that starts so, and gives those before it.
    #[track_caller]
    pub fn skip_to(&mut self, start: &str) -> String {
        let mut passed = String::new();
        for line in self.lines.by_ref().map(Result::unwrap) {
            if line.starts_with(start) {
                return passed;
            }
            passed += &(line + "\n");
        }
        panic!("the program has ended without {start:?}: {passed}");
    }

    /// Sends a signal, and gives the number of the one that the program ends by.
    pub fn end_by(&mut self, signal: &str) -> Option<i32> {
        run(Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", self.program.0.id())));
        self.program.0.wait().unwrap().signal()
    }
}
