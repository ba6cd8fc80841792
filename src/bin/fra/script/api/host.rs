//! What the functions of `engine` work on, and how they are added to it.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};

use crate::level::Serial;
use crate::player::World;
use crate::script::vars::Vars;

/// What one Lua state's `engine` works on.
pub struct Host {
    pub(super) world: Rc<RefCell<World>>,
    pub(super) vars: Rc<RefCell<Vars>>,
    pub(super) game_folder: PathBuf,
    pub(super) has_read_vars: Cell<bool>,
    pub(super) spawned: RefCell<HashSet<Serial>>,
}

impl Host {
    pub fn new(world: Rc<RefCell<World>>, vars: Rc<RefCell<Vars>>, game_folder: PathBuf) -> Self {
        let (has_read_vars, spawned) = Default::default();
        Self { world, vars, game_folder, has_read_vars, spawned }
    }

    pub fn has_read_vars(&self) -> bool {
        self.has_read_vars.get()
    }

    /// A reloaded script spawns its objects again, so the old ones have to go.
    pub fn remove_spawned(&self) {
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
            "f32" | "f64" | "i64" => format!("expected a number, got {from}"),
            other => format!("expected a {other}, got {from}"),
        },
        mlua::Error::RuntimeError(message) => message.clone(),
        other => other.to_string(),
    }
}
