//! `fra export`: a game as a folder that starts with a double click.

mod contents;
mod player;

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::game::{EXPORTED_DATA, Game, SETTINGS};
use crate::paths::{SCENES, has_extension};
use crate::{cli, output, setup, terminal};
use player::Player;

/// A title as a name that every system takes.
fn file_name(title: &str) -> String {
    let name: String = title.chars().filter(|it| !it.is_control() && !r#"<>:"/\|?*"#.contains(*it)).take(50).collect();
    let name = name.trim_matches([' ', '.', '-']);
    let stem =
        name.split('.').next().unwrap_or_default().trim_end_matches(|it: char| it.is_ascii_digit()).to_lowercase();
    let is_taken = ["con", "prn", "aux", "nul", "com", "lpt", "notices", "error", EXPORTED_DATA].contains(&&*stem);
    if name.is_empty() || is_taken { format!("Play {name}").trim_end().into() } else { name.into() }
}

pub fn run(arguments: &cli::Export) -> Result<()> {
    let (game, out) = (Game::open(&arguments.game)?, &arguments.output);
    let data = out.join(EXPORTED_DATA);
    let is_empty = out.read_dir().map_or(!out.exists(), |mut entries| entries.next().is_none());
    let earlier = Game::open(&data).ok();
    ensure!(
        is_empty || earlier.is_some(),
        "cannot export to {}: it is neither empty nor an earlier export",
        out.display()
    );
    ensure!(
        earlier.as_ref().is_none_or(|it| !game.folder.starts_with(&it.folder)),
        "cannot export {} over itself",
        out.display()
    );
    let _progress = terminal::spinner(&format!("Exporting {}", game.title));
    let files = contents::gather(&game)?;
    let mut player = Player::find(arguments.target, arguments.archive.as_deref())?;
    player.dress(game.icon.as_ref().map(|icon| game.file(icon)).transpose()?.as_deref())?;

    // It is put together aside, so that a failure leaves an earlier export whole.
    let around = std::path::absolute(out)?.parent().context("cannot export to the root")?.to_owned();
    let aside =
        fs::create_dir_all(&around).and_then(|()| tempfile::Builder::new().prefix(".export").tempdir_in(&around));
    let aside = aside.with_context(|| format!("cannot write in {}", around.display()))?;
    let staged = aside.path().join(EXPORTED_DATA);
    for file in &files {
        let name = file.strip_prefix(&game.folder)?;
        let copy =
            staged.join(if name.as_os_str().eq_ignore_ascii_case(SETTINGS) { Path::new(SETTINGS) } else { name });
        let copied = copy.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::copy(file, &copy));
        copied.with_context(|| format!("cannot copy {}", file.display()))?;
    }
    // A reference by a whole path, or by way of the folder's own name, holds only where the game is now.
    for scene in contents::gather(&Game::open(&staged)?)?.iter().filter(|file| has_extension(file, SCENES)) {
        setup::load_model(Some(scene))?.cook(&|_| ())?;
    }

    fs::create_dir_all(out).with_context(|| format!("cannot make {}", out.display()))?;
    let program = out.join(file_name(&game.title) + if player.is_windows { ".exe" } else { "" });
    output::write(&out.join("NOTICES.txt"), |file| file.write_all(&player.notices))?;
    output::write(&program, |file| file.write_all(&player.program))?;
    #[cfg(unix)]
    fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    if let Some(earlier) = earlier {
        fs::rename(&data, aside.path().join("earlier"))
            .with_context(|| format!("cannot replace {}", data.display()))?;
        let players = ["", ".exe"].map(|ending| out.join(file_name(&earlier.title) + ending));
        players.iter().filter(|old| **old != program).for_each(|old| drop(fs::remove_file(old)));
    }
    fs::rename(&staged, &data).with_context(|| format!("cannot write {}", data.display()))?;
    terminal::print_result(&terminal::escape(&program.display().to_string()))
}
