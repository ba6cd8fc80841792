//! The global table `engine`. `bindings/luals/engine.lua` describes it for editors.

mod appearance;
mod game;
mod objects;
mod player;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, ensure};
use fra::glam::Vec3;
use mlua::{FromLua, FromLuaMulti, IntoLuaMulti, Lua, Table, Value};

use super::vars::Vars;
use crate::level::{MAX_EXTENT, NodeId, Serial};
use crate::player::World;

/// What one Lua state's `engine` works on.
pub struct Host {
    world: Rc<RefCell<World>>,
    vars: Rc<RefCell<Vars>>,
    game_folder: PathBuf,
    has_read_vars: Cell<bool>,
    spawned: RefCell<HashSet<Serial>>,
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

struct Api<'a> {
    lua: &'a Lua,
    table: Table,
    host: &'a Rc<Host>,
}

impl Api<'_> {
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        body: impl Fn(&mut World, A) -> Result<R> + 'static,
    ) -> mlua::Result<()> {
        self.add_with_host(name, move |host, arguments| body(&mut host.world.borrow_mut(), arguments))
    }

    /// `body` must run no Lua code, which could call back in while the world is borrowed.
    fn add_with_host<A: FromLuaMulti, R: IntoLuaMulti>(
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

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let api = Api { lua, table: lua.create_table()?, host };
    for register in [game::register, appearance::register, objects::register, player::register] {
        register(&api)?;
    }
    lua.globals().set("engine", api.table)
}

/// A number that is finite, and small enough for every product of the engine to be.
#[derive(Clone, Copy)]
struct Real(f32);

impl FromLua for Real {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        match f32::from_lua(value, lua)? {
            number if number.abs() <= MAX_EXTENT => Ok(Self(number)),
            number => Err(mlua::Error::runtime(format!("{number} is not a number within ±{MAX_EXTENT:e}"))),
        }
    }
}

fn vector(x: Real, y: Real, z: Real) -> Vec3 {
    Vec3::new(x.0, y.0, z.0)
}

/// The nearest number with few digits, so that 0.1 comes back as the 0.1 that it was.
fn widened(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

fn triple(vector: impl Into<[f32; 3]>) -> (f64, f64, f64) {
    vector.into().map(widened).into()
}

/// Scripts count objects from 1, and 0 is none.
fn object(world: &World, node: impl Into<Option<NodeId>>) -> i64 {
    node.into().map_or(0, |node| world.level.links(node).serial as i64 + 1)
}

fn existing(world: &World, object: i64) -> Option<NodeId> {
    world.level.by_serial(Serial::try_from(object).ok()?.checked_sub(1)?)
}

fn node(world: &World, object: i64) -> Result<NodeId> {
    ensure!(object != 0, "the object is 0, which find_object gives for a name that it does not find");
    existing(world, object).ok_or_else(|| anyhow::anyhow!("there is no object {object}"))
}
