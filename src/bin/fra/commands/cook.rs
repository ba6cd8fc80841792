//! `fra cook`: writes what loading would make of a scene's meshes and textures beside it.

use anyhow::Result;

use crate::{cli, setup, terminal};

pub fn run(arguments: &cli::Cook) -> Result<()> {
    for scene in &arguments.scenes {
        let progress = terminal::spinner(&format!("Cooking {}", scene.display()));
        let path = setup::load_model(Some(scene))?.cook(&|_| ())?;
        drop(progress);
        terminal::print_log();
        terminal::print_result(&path.display().to_string())?;
    }
    Ok(())
}
