//! `fra new`: a game that runs.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::game::SETTINGS;
use crate::level::Level;
use crate::paths::{in_any_case, is_glb};
use crate::{cli, output, starter, terminal};

const LEVEL: &str = "levels/first.glb";

fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}

/// A folder that has a level already gets only its settings.
pub fn run(arguments: &cli::New) -> Result<()> {
    make_folder(&arguments.folder)?;
    let folder = arguments.folder.canonicalize()?;
    ensure!(in_any_case(&folder.join(SETTINGS)).is_none(), "{} is a game already", arguments.folder.display());
    let write = |name: &str, text: &str| output::write(&folder.join(name), |out| out.write_all(text.as_bytes()));

    let files = ["", "levels"].into_iter().filter_map(|inner| folder.join(inner).read_dir().ok()).flatten().flatten();
    let found = files.map(|entry| entry.path()).filter(|file| is_glb(file).is_some());
    let found = found.min_by_key(|file| (crate::script::script_of(file).is_none(), file.clone()));
    let mut settings = starter::SETTINGS.to_owned();
    if found.is_some() {
        settings = settings.split("\n[actions]").next().unwrap_or_default().replace("\nscript =", "\n# script =");
    } else {
        ["levels", "scripts"].into_iter().try_for_each(|inner| make_folder(&folder.join(inner)))?;
        Level::new(starter::level()?)?.save(&folder.join(LEVEL))?;
        in_any_case(&folder.join("scripts/game.lua"))
            .map_or_else(|| write("scripts/game.lua", starter::SCRIPT), |_| Ok(()))?;
    }

    let title = folder.file_name().map_or("Game".into(), |name| name.to_string_lossy());
    let words: Vec<_> = title.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let id = format!("{:.40}-{:08x}", words.join("-").to_ascii_lowercase(), RandomState::new().hash_one(()) as u32);
    let level = found.as_ref().and_then(|file| file.strip_prefix(&folder).ok()).unwrap_or(Path::new(LEVEL));
    // JSON's strings are TOML's too, but for one character.
    let quoted = |text: &str| serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f");
    let (top, rest) = settings.split_once("{level}").context("the settings name no level")?;
    let top = top.replace("{id}", id.trim_start_matches('-')).replace("{title}", &quoted(&title));
    write(
        SETTINGS,
        &[top, quoted(&level.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")), rest.into()].concat(),
    )?;
    terminal::print_result(&terminal::escape(&format!(
        "made a game: 'fra {}' opens it, and F5 plays",
        arguments.folder.display()
    )))
}
