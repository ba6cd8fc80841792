//! What the program tells a terminal: results, the library's log, and progress.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use fra::log::LogLevel;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const TICK: Duration = Duration::from_millis(100);

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// Text from a file or a user, with its control characters spelled out so that a terminal obeys none.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() {
            true => escaped.extend(character.escape_default()),
            false => escaped.push(character),
        }
    }
    escaped
}

/// Writes one line to standard error, such as "fra: warning: ...".
pub fn report(kind: &str, text: &str) {
    // With standard error gone there is nobody to tell.
    let _ = writeln!(io::stderr(), "fra: {kind}: {}", escape(text));
}

/// Reports an error that the program outlives, and that the status of a run without a window has to tell.
pub fn fail(text: &str) {
    report("error", text);
    note_failure();
}

/// As [`fail`], for an error that is reported elsewhere.
pub fn note_failure() {
    HAS_FAILED.store(true, Ordering::Relaxed);
}

pub fn has_failed() -> bool {
    HAS_FAILED.load(Ordering::Relaxed)
}

/// Reports the warnings and errors in the library's log, and its facts too if `FRA_VERBOSE` is set.
pub fn print_log() {
    print_log_with(report);
}

/// As [`print_log`], without tearing a progress bar.
pub fn print_log_above(progress: &ProgressBar) {
    print_log_with(|kind, text| progress.suspend(|| report(kind, text)));
}

/// Loads a model whose warnings the user has seen already, or has no use for.
pub fn without_log_of<T>(model: &str, load: impl FnOnce() -> T) -> T {
    print_log();
    let loaded = load();
    print_log_with(|kind, text| {
        if !text.starts_with(model) {
            report(kind, text);
        }
    });
    loaded
}

fn print_log_with(report: impl Fn(&str, &str)) {
    while let Some(message) = fra::log::poll() {
        let kind = match message.level {
            LogLevel::Error => "error",
            LogLevel::Warning => "warning",
            _ if std::env::var_os("FRA_VERBOSE").is_some() => "info",
            _ => continue,
        };
        report(kind, &message.text);
    }
}

/// Writes a command's result to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn print_result(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes a script's line to standard output. Its colours pass, and no other control character does.
pub fn print_script_line(text: &str) {
    let is_parameter = |letter: char| letter.is_ascii_digit() || letter == ';';
    let mut line = String::new();
    for (index, letter) in text.char_indices() {
        let after = text[index..].strip_prefix("\x1b[").map(|rest| rest.trim_start_matches(is_parameter));
        if matches!(letter, '\n' | '\t') || after.is_some_and(|rest| rest.starts_with('m')) {
            line.push(letter);
        } else {
            line += &escape(letter.encode_utf8(&mut [0; 4]));
        }
    }
    // A reader that has gone away is no reason to end the game.
    let _ = writeln!(io::stdout(), "{line}");
}

/// Lines of a label and a value, with the values in a column.
pub fn table(rows: &[(&str, String)]) -> String {
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    rows.iter().map(|(label, value)| format!("{label:width$}  {}\n", escape(value))).collect()
}

fn progress(bar: ProgressBar, template: &str, message: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = bar.with_style(style).with_message(escape(message)).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(TICK);
    }
    bar
}

/// Shows that work of unknown length goes on, until it is dropped. Only a terminal gets it.
pub fn spinner(message: &str) -> ProgressBar {
    progress(ProgressBar::new_spinner(), "{spinner} {msg} {elapsed}", message)
}

/// Counts frames, until it is dropped. Only a terminal gets it.
pub fn frame_counter(message: &str, frames: u32) -> ProgressBar {
    progress(ProgressBar::new(frames.into()), "{msg} {wide_bar} {pos}/{len} frames, {eta} left", message)
}
