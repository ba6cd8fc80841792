//! The global table `engine`. `bindings/luals/engine.lua` describes it for editors.

mod appearance;
mod game;
mod host;
mod objects;
mod player;
mod values;

use std::rc::Rc;

use mlua::Lua;

use host::Api;
pub use host::Host;

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let api = Api { lua, table: lua.create_table()?, host };
    for register in [game::register, appearance::register, objects::register, player::register] {
        register(&api)?;
    }
    lua.globals().set("engine", api.table)
}
