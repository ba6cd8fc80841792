//! A game's folder, and its settings in `game.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::paths::{in_any_case, within};

pub const SETTINGS: &str = "game.toml";
/// The folder beside an exported game's player.
pub const EXPORTED_DATA: &str = "game_data";
/// How many folders a level may lie under its game's settings.
const DEEPEST_LEVEL: usize = 3;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Game {
    /// Canonical.
    #[serde(skip)]
    pub folder: PathBuf,
    /// What its progress is stored under.
    pub id: String,
    pub title: String,
    pub level: String,
    /// For the levels that have none of their own.
    pub script: Option<String>,
    pub icon: Option<String>,
    #[serde(default)]
    pub fullscreen: bool,
    /// The keys of each.
    #[serde(default)]
    pub actions: BTreeMap<String, Vec<String>>,
}

impl Game {
    pub fn open(folder: &Path) -> Result<Self> {
        let missing = || format!("{} is no game: it has no {SETTINGS}, which 'fra new' would add", folder.display());
        let file = in_any_case(&folder.join(SETTINGS)).with_context(missing)?;
        let read = || -> Result<Self> {
            let bytes = std::fs::read(&file)?;
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let mut game: Self = toml::from_str(&text).map_err(|error| {
                let line = text[..error.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
                anyhow::anyhow!("line {line}: {}", error.message())
            })?;
            let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
            let is_id = (1..=100).contains(&game.id.len()) && game.id.chars().all(is_plain);
            ensure!(is_id, "the id must be 1 to 100 of the letters a to z, digits, '.', '_' and '-'");
            ensure!(!game.title.trim().is_empty(), "the title is empty");
            (game.id, game.folder) = (game.id.to_ascii_lowercase(), folder.canonicalize()?);
            Ok(game)
        };
        read().with_context(|| file.display().to_string())
    }

    /// The game that a level belongs to, if any.
    pub fn around(level: &Path) -> Result<Option<Self>> {
        let mut folders = level.ancestors().skip(1).take(DEEPEST_LEVEL + 1);
        folders.find(|folder| in_any_case(&folder.join(SETTINGS)).is_some()).map(Self::open).transpose()
    }

    /// The folder of the game that this program is the exported player of.
    pub fn exported_folder() -> Option<PathBuf> {
        Some(std::env::current_exe().ok()?.with_file_name(EXPORTED_DATA)).filter(|it| it.join(SETTINGS).is_file())
    }

    /// One that the settings name.
    pub fn file(&self, name: &str) -> Result<PathBuf> {
        within(&[&self.folder], name).with_context(|| self.folder.join(SETTINGS).display().to_string())
    }
}
