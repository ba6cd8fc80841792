//! Copies all that the process writes to standard output and error, on its way to the real terminal.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::Result;
use filedescriptor::{FileDescriptor, Pipe, StdioDescriptor};
use parking_lot::{Mutex, MutexGuard};

const CAPACITY: usize = 500;
/// In bytes. The rest of a longer line is not kept.
const LONGEST_LINE: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Normal,
    Success,
    Warning,
    Error,
}

impl Kind {
    /// By the first telling word, or else by the colour that the line came in.
    fn of(raw: &str, text: &str) -> Self {
        let lower = text.to_lowercase();
        let mut words = lower.split(|letter: char| !letter.is_alphanumeric() && !"✓✗★".contains(letter));
        let by_word = words.find_map(|word| match word {
            "error" | "failed" | "fatal" | "panicked" | "✗" => Some(Self::Error),
            "warning" | "warn" => Some(Self::Warning),
            "ok" | "success" | "complete" | "✓" | "★" => Some(Self::Success),
            _ => None,
        });
        let colors = [("31m", Self::Error), ("33m", Self::Warning), ("32m", Self::Success)];
        let is_in = |code: &str| {
            raw.contains('\x1b') && ['[', ';'].iter().any(|before| raw.contains(&format!("{before}{code}")))
        };
        by_word
            .or_else(|| colors.into_iter().find(|(code, _)| is_in(code)).map(|(_, kind)| kind))
            .unwrap_or(Self::Normal)
    }
}

/// The last lines, without escapes. Clones share them.
#[derive(Clone, Default)]
pub struct Lines(Arc<Mutex<VecDeque<(Kind, String)>>>);

impl Lines {
    pub fn push(&self, raw: &[u8]) {
        let raw = String::from_utf8_lossy(raw).replace('\t', "    ");
        let text = strip_ansi_escapes::strip_str(&raw);
        let mut lines = self.lock();
        if lines.len() == CAPACITY {
            lines.pop_front();
        }
        lines.push_back((Kind::of(&raw, &text), text));
    }

    pub fn lock(&self) -> MutexGuard<'_, VecDeque<(Kind, String)>> {
        self.0.lock()
    }
}

/// Lasts until it is dropped.
pub struct Capture {
    streams: Vec<(StdioDescriptor, FileDescriptor, JoinHandle<()>)>,
}

impl Capture {
    pub fn start(lines: &Lines) -> Result<Self> {
        let mut capture = Self { streams: Vec::new() };
        for stream in [StdioDescriptor::Stdout, StdioDescriptor::Stderr] {
            let pipe = Pipe::new()?;
            let real = FileDescriptor::redirect_stdio(&pipe.write, stream)?;
            let (terminal, lines) = (real.try_clone()?, lines.clone());
            capture.streams.push((stream, real, std::thread::spawn(move || tee(pipe.read, terminal, &lines))));
        }
        Ok(capture)
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        let _ = io::stdout().flush();
        for (stream, real, copier) in self.streams.drain(..) {
            // That closes the pipe, so the thread ends once it has passed on what is left.
            if FileDescriptor::redirect_stdio(&real, stream).map(drop).is_ok() {
                let _ = copier.join();
            }
        }
    }
}

fn tee(mut pipe: impl Read, mut terminal: impl Write, lines: &Lines) {
    let (mut chunk, mut line) = ([0; 8192], Vec::new());
    loop {
        let length = match pipe.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(length) => length,
        };
        for byte in &chunk[..length] {
            match byte {
                b'\n' => lines.push(&std::mem::take(&mut line)),
                _ => line.extend((line.len() < LONGEST_LINE).then_some(byte)),
            }
        }
        // With the terminal gone, the console still works.
        let _ = terminal.write_all(&chunk[..length]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_terminal_gets_the_original_and_the_console_the_last_plain_lines() {
        let mut written: String = (0..600).map(|number| format!("line {number}\n")).collect();
        written += "\x1b[1;31mred\x1b[0m\r\n\x1b]0;title\x07fra: warning: no error\nfra: ok: saved\nterror\n";
        let (lines, mut terminal) = (Lines::default(), Vec::new());
        tee(written.as_bytes(), &mut terminal, &lines);
        assert_eq!(terminal, written.as_bytes());
        let lines = lines.lock();
        assert_eq!((lines.len(), lines[0].1.as_str()), (500, "line 104"));
        let last: Vec<_> = lines.range(496..).map(|(kind, text)| (*kind, text.as_str())).collect();
        let warning = (Kind::Warning, "fra: warning: no error");
        assert_eq!(last, [(Kind::Error, "red"), warning, (Kind::Success, "fra: ok: saved"), (Kind::Normal, "terror")]);
    }
}
