//! `fra device`: which device would be used.

use anyhow::Result;
use fra::Engine;

use crate::cli::Common;
use crate::{setup, terminal};

pub fn run(common: &Common) -> Result<()> {
    let engine = Engine::new(&setup::engine_options(common))?;
    let device = engine.info();
    let answer = |yes| if yes { "yes" } else { "no" }.to_owned();
    let rows = [
        ("device", device.name.clone()),
        ("software", answer(device.software)),
        ("ray tracing", answer(device.ray_tracing)),
    ];
    terminal::print_result(&terminal::table(&rows))?;
    setup::check_validation(common, &engine)
}
