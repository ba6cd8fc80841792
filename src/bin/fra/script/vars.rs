//! The values of `set_var`: one JSON file for each game, in the user's data folder.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use mlua::{IntoLua, Lua, Value};
use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::{paths, terminal};

/// How much of a game's progress a crash can cost.
const FLUSH_PERIOD: Duration = Duration::from_secs(1);
const VERSION: u64 = 1;
/// For one store, by [`Var::size`].
const MAX_SIZE: usize = 16 << 20;
const MAX_DEPTH: usize = 16;
/// What any value counts as, besides its text.
const VALUE_SIZE: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Var {
    Boolean(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    /// Keys with their values.
    Table(Vec<(Var, Var)>),
    /// A string that is not UTF-8.
    Bytes {
        bytes: Vec<u8>,
    },
    /// JSON has no infinity and no NaN.
    NotFinite {
        number: String,
    },
}

impl Var {
    pub fn from_lua(value: &Value) -> Result<Self> {
        Self::convert(value, 0, &mut 0)
    }

    fn convert(value: &Value, depth: usize, size: &mut usize) -> Result<Self> {
        *size += VALUE_SIZE + value.as_string().map_or(0, |text| text.as_bytes().len());
        ensure!(*size <= MAX_SIZE, "the value is larger than {} MiB", MAX_SIZE >> 20);
        Ok(match value {
            Value::Boolean(value) => Self::Boolean(*value),
            Value::Integer(value) => Self::Integer(*value),
            Value::Number(value) if value.is_finite() => Self::Number(*value),
            Value::Number(value) => Self::NotFinite { number: value.to_string() },
            Value::String(text) => String::from_utf8(text.as_bytes().to_vec())
                .map_or_else(|error| Self::Bytes { bytes: error.into_bytes() }, Self::Text),
            Value::Table(table) => {
                ensure!(depth < MAX_DEPTH, "the table contains itself, or is more than {MAX_DEPTH} deep");
                let mut pairs = Vec::new();
                for pair in table.pairs::<Value, Value>() {
                    let (key, value) = pair.ok().context("the table cannot be read")?;
                    pairs.push((Self::convert(&key, depth + 1, size)?, Self::convert(&value, depth + 1, size)?));
                }
                Self::Table(pairs)
            }
            other => bail!("a {} cannot be stored", other.type_name()),
        })
    }

    fn size(&self) -> usize {
        VALUE_SIZE
            + match self {
                Self::Text(text) => text.len(),
                Self::Bytes { bytes } => bytes.len(),
                Self::Table(pairs) => pairs.iter().map(|(key, value)| key.size() + value.size()).sum(),
                _ => 0,
            }
    }
}

impl IntoLua for Var {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        Ok(match self {
            Self::Boolean(value) => Value::Boolean(value),
            Self::Integer(value) => Value::Integer(value),
            Self::Number(value) => Value::Number(value),
            Self::NotFinite { number } => Value::Number(number.parse().unwrap_or(f64::NAN)),
            Self::Text(text) => Value::String(lua.create_string(text)?),
            Self::Bytes { bytes } => Value::String(lua.create_string(bytes)?),
            Self::Table(pairs) => Value::Table(lua.create_table_from(pairs)?),
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    version: u64,
    /// The game's folder, for people who look for its store.
    #[serde(default)]
    game: String,
    vars: BTreeMap<String, Var>,
}

#[derive(Default)]
pub struct Vars {
    /// None when the values cannot be kept beyond this run.
    file: Option<PathBuf>,
    contents: Contents,
    size: usize,
    /// Counts the changes.
    pub revision: u64,
    flushed: u64,
    /// Whether the last write failed. That is said once, however often it is tried again.
    is_failing: bool,
}

/// The stores that scripts have open, and those that still have to be written.
pub struct Stores {
    open: BTreeMap<String, Rc<RefCell<Vars>>>,
    flushed: Instant,
}

impl Stores {
    pub fn new() -> Self {
        Self { open: BTreeMap::new(), flushed: Instant::now() }
    }

    /// The store of a game's id, or without settings that of its script's folder, whose path is canonical.
    pub fn of_game(&mut self, folder: &Path, game: Option<&Game>) -> Rc<RefCell<Vars>> {
        self.open.retain(|_, vars| Rc::strong_count(vars) > 1 || vars.borrow().is_failing);
        let name = game.map_or_else(|| paths::short_name(folder), |game| format!("id-{}", game.id));
        self.open.entry(name).or_insert_with_key(|name| Rc::new(Vars::of_game(name, folder).into())).clone()
    }

    /// Called every frame.
    pub fn update(&mut self) {
        if self.flushed.elapsed() >= FLUSH_PERIOD {
            self.open.values().for_each(|vars| _ = vars.borrow_mut().flush());
            self.flushed = Instant::now();
        }
    }
}

impl Drop for Stores {
    fn drop(&mut self) {
        for vars in self.open.values().filter(|vars| !vars.borrow_mut().flush()) {
            terminal::fail(&format!("the latest variables of {} are lost", vars.borrow().contents.game));
        }
    }
}

impl Vars {
    /// A game that has just got its id starts with what was stored under its folder. That file stays as it is.
    fn of_game(name: &str, folder: &Path) -> Self {
        let [file, of_folder] = [name, &paths::short_name(folder)]
            .map(|name| dirs::data_dir().map(|it| it.join(format!("fra/games/{name}.json"))));
        let inherited = of_folder.filter(|it| it.exists() && file.as_ref().is_some_and(|own| !own.exists()));
        let mut vars = inherited.clone().or(file.clone()).map(Self::open).unwrap_or_default();
        if inherited.is_some() && vars.file.is_some() {
            (vars.file, vars.revision) = (file, 1);
        }
        vars.contents.game = folder.to_string_lossy().into_owned();
        vars
    }

    /// A file that cannot be used is never lost: a damaged one is moved aside, and any other left alone.
    fn open(file: PathBuf) -> Self {
        let mut vars = Self::default();
        match read(&file) {
            Ok(contents) => (vars.contents, vars.file) = (contents, Some(file)),
            Err(error) => {
                terminal::report("warning", &format!("{}: {error:#}; variables last only for this run", file.display()))
            }
        }
        vars.contents.version = VERSION;
        vars.size = vars.contents.vars.iter().map(|(key, value)| key.len() + value.size()).sum();
        vars
    }

    pub fn get(&self, key: &str) -> Option<&Var> {
        self.contents.vars.get(key)
    }

    pub fn set(&mut self, key: String, value: Option<Var>) -> Result<()> {
        if self.get(&key) == value.as_ref() {
            return Ok(());
        }
        let size_of = |value: Option<&Var>| value.map_or(0, |value| key.len() + value.size());
        let size = self.size - size_of(self.get(&key)) + size_of(value.as_ref());
        ensure!(size <= MAX_SIZE.max(self.size), "a game's variables take at most {} MiB", MAX_SIZE >> 20);
        match value {
            Some(value) => self.contents.vars.insert(key, value),
            None => self.contents.vars.remove(&key),
        };
        (self.size, self.revision) = (size, self.revision + 1);
        Ok(())
    }

    /// Writes the file, if it lacks a change. Gives false if that failed, and then the next call tries again.
    pub fn flush(&mut self) -> bool {
        let Some(file) = self.file.as_ref().filter(|_| self.flushed != self.revision) else { return true };
        let write = || -> Result<()> {
            let folder = file.parent().context("it is in no folder")?;
            std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
            crate::output::write(file, |writer| Ok(serde_json::to_writer(writer, &self.contents)?))
        };
        let written = write();
        match &written {
            Ok(()) => self.flushed = self.revision,
            Err(_) if self.is_failing => {}
            Err(error) => terminal::report("warning", &format!("the game's variables are not kept yet: {error:#}")),
        }
        self.is_failing = written.is_err();
        written.is_ok()
    }
}

fn read(file: &Path) -> Result<Contents> {
    let bytes = match std::fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Contents::default()),
        bytes => bytes?,
    };
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let parsed = serde_json::from_slice::<serde_json::Value>(text);
    let version = parsed.as_ref().ok().and_then(|json| json["version"].as_u64());
    ensure!(version.is_none_or(|version| version <= VERSION), "a newer Fra wrote it");
    parsed.and_then(Contents::deserialize).or_else(|error| {
        let aside = file.with_extension("damaged");
        std::fs::rename(file, &aside)?;
        terminal::report(
            "warning",
            &format!("{} is damaged ({error}), and was moved to {}", file.display(), aside.display()),
        );
        Ok(Contents::default())
    })
}
