//! What the functions of `engine` work on, and how they are added to it.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};

use crate::level::Serial;
use crate::paths::{has_extension, within};
use crate::player::{Services, World};
use crate::script::vars::Vars;
use crate::sound::VoiceId;

const MOST_REMEMBERED: usize = 4096;

/// What one Lua state's `engine` works on.
pub struct Host {
    pub(super) world: Rc<RefCell<World>>,
    pub(super) vars: Rc<RefCell<Vars>>,
    pub(super) game_folder: PathBuf,
    pub(super) has_read_vars: Cell<bool>,
    pub(super) spawned: RefCell<HashSet<Serial>>,
    /// The sounds that it has started and that never end.
    pub(super) loops: RefCell<Vec<VoiceId>>,
    /// The files that it has named, as a script may do in every frame.
    found: RefCell<HashMap<String, String>>,
}

impl Host {
    pub fn new(world: Rc<RefCell<World>>, vars: Rc<RefCell<Vars>>, game_folder: PathBuf) -> Self {
        let (has_read_vars, spawned, loops, found) = Default::default();
        Self { world, vars, game_folder, has_read_vars, spawned, loops, found }
    }

    pub fn has_read_vars(&self) -> bool {
        self.has_read_vars.get()
    }

    pub(super) fn services(&self) -> Rc<RefCell<Services>> {
        self.world.borrow().services.clone()
    }

    /// The path of a file beside the level or in the game's folder, and in no other place.
    pub(super) fn find(&self, name: &str, extensions: &[&str]) -> Result<String> {
        ensure!(
            has_extension(Path::new(name), extensions),
            "'{name:.300}' does not end in .{}",
            extensions.join(" or .")
        );
        let mut found = self.found.borrow_mut();
        if !found.contains_key(name) {
            let world = self.world.borrow();
            let folders: Vec<_> =
                world.level.path().and_then(Path::parent).into_iter().chain([&*self.game_folder]).collect();
            let file = within(&folders, name)?.to_string_lossy().into_owned();
            (found.len() >= MOST_REMEMBERED).then(|| found.clear());
            found.insert(name.to_owned(), file);
        }
        Ok(found[name].clone())
    }

    /// The reverse. What lies outside the game's folder goes by its last part.
    pub(super) fn name_of(&self, file: &str) -> String {
        let file = Path::new(file);
        let name = file.strip_prefix(&self.game_folder).ok().map(Path::as_os_str).or(file.file_name());
        name.unwrap_or_default().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// A reloaded script spawns its objects and starts its sounds again, so the old ones have to go.
    pub fn remove_spawned(&self) {
        self.loops.take().into_iter().for_each(|voice| self.services().borrow_mut().mixer.stop(voice, 0.0));
        let level = &mut self.world.borrow_mut().level;
        let spawned: Vec<_> = self.spawned.take().into_iter().filter_map(|serial| level.by_serial(serial)).collect();
        // It fails only for a joint that a spawned mesh outside this script's needs, and then that stays.
        let _ = level.delete(&spawned);
    }
}

pub(super) struct Api<'a> {
    pub(super) lua: &'a Lua,
    pub(super) table: Table,
    pub(super) host: &'a Rc<Host>,
}

impl Api<'_> {
    pub(super) fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        body: impl Fn(&mut World, A) -> Result<R> + 'static,
    ) -> mlua::Result<()> {
        self.add_with_host(name, move |host, arguments| body(&mut host.world.borrow_mut(), arguments))
    }

    /// `body` must run no Lua code, which could call back in while the world is borrowed.
    pub(super) fn add_with_host<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        body: impl Fn(&Host, A) -> Result<R> + 'static,
    ) -> mlua::Result<()> {
        let host = self.host.clone();
        let named = move |cause: String| mlua::Error::runtime(format!("engine.{name}: {cause}"));
        let function = self.lua.create_function(move |lua, arguments| {
            let arguments = A::from_lua_args(arguments, 1, None, lua).map_err(|error| named(plain(&error)))?;
            body(&host, arguments).map_err(|error| named(format!("{error:#}")))
        })?;
        self.table.set(name, function)
    }
}

/// A conversion's error in Lua's own words, without Rust's names for types.
fn plain(error: &mlua::Error) -> String {
    match error {
        mlua::Error::BadArgument { pos, cause, .. } => format!("bad argument #{pos}: {}", plain(cause)),
        mlua::Error::FromLuaConversionError { from, to, .. } => match to.to_lowercase().as_str() {
            "f32" | "f64" | "i64" | "u64" => format!("expected a number, got {from}"),
            other => format!("expected a {other}, got {from}"),
        },
        mlua::Error::RuntimeError(message) => message.clone(),
        other => other.to_string(),
    }
}
