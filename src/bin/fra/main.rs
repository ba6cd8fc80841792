//! The `fra` program: a viewer, editor and player of glTF scenes, and commands that render and measure them.

mod assets;
mod cli;
mod commands;
mod editor;
mod game;
mod gltf_writer;
mod interactive;
mod level;
mod looks;
mod output;
mod paths;
mod player;
mod script;
mod setup;
mod shapes;
mod showcase;
mod sound;
mod starter;
#[allow(unsafe_code)]
mod system;
mod terminal;
mod viewport;

use std::process::ExitCode;
use std::time::Instant;

use cli::{Cli, Command};

fn main() -> ExitCode {
    let started = Instant::now();
    let (cli, is_exported) = (Cli::read(), game::Game::exported_folder().is_some());
    let outcome = setup::check_environment(cli.common()).and_then(|()| match &cli.command {
        Some(_) if is_exported => Err(anyhow::anyhow!("a game takes no command")),
        Some(Command::New(arguments)) => commands::new::run(arguments),
        Some(Command::Export(arguments)) => commands::export::run(arguments),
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
            // After a double click there is no terminal. Where the folder is read-only, there is nothing more to try.
            if let Some(data) = game::Game::exported_folder() {
                _ = std::fs::write(data.with_file_name("error.txt"), format!("{failure:#}\n"));
            }
            ExitCode::FAILURE
        }
    };
    system::end_if_interrupted();
    status
}
