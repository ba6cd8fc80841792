//! The global table `engine`. `bindings/luals/engine.lua` describes it for editors.

mod animation;
mod appearance;
mod components;
mod game;
mod host;
mod input;
mod objects;
mod physics;
mod player;
mod screen;
mod sound;
mod tables;
mod values;

use std::rc::Rc;

use mlua::Lua;

use host::Api;
pub use host::Host;
pub use screen::FONTS;
pub use values::id_of;

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let api = Api { lua, table: lua.create_table()?, host };
    for register in [
        animation::register,
        appearance::register,
        components::register,
        game::register,
        input::register,
        objects::register,
        physics::register,
        player::register,
        screen::register,
        sound::register,
    ] {
        register(&api)?;
    }
    lua.globals().set("engine", api.table)
}
