//! The `fra` program: a viewer, editor and player of glTF scenes, and commands that render and measure them.

mod cli;
mod commands;
mod editor;
mod gltf_writer;
mod interactive;
mod level;
mod output;
mod paths;
mod player;
mod script;
mod setup;
mod shapes;
mod showcase;
#[allow(unsafe_code)]
mod system;
mod terminal;

use std::process::ExitCode;
use std::time::Instant;

use cli::{Cli, Command};

fn main() -> ExitCode {
    let started = Instant::now();
    let cli = Cli::read();
    let outcome = setup::check_environment(cli.common()).and_then(|()| match &cli.command {
        Some(Command::Render(arguments)) => commands::render::run(arguments),
        Some(Command::Bench(arguments)) => commands::bench::run(arguments, started),
        Some(Command::Info(arguments)) => commands::info::run(arguments),
        Some(Command::Cook(arguments)) => commands::cook::run(arguments),
        Some(Command::Device(common)) => commands::device::run(common),
        None => interactive::run(&cli.interactive),
    });
    terminal::print_log();
    let status = match outcome {
        Ok(()) if cli.interactive.headless && terminal::has_failed() => ExitCode::FAILURE,
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            terminal::report("error", &format!("{failure:#}"));
            ExitCode::FAILURE
        }
    };
    system::end_if_interrupted();
    status
}
