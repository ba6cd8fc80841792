//! The `fra` program: a viewer, editor and player of glTF scenes, and commands that render and measure them.

mod cli;
mod gltf_writer;
mod output;
mod shapes;
mod showcase;
mod terminal;

use clap::Parser;

fn main() {
    cli::Cli::parse();
}
