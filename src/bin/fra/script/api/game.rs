//! Variables, the HUD, time, and changing or ending the level.

use anyhow::{Result, bail};
use mlua::{Either, LuaString, Value, Variadic};

use super::Api;
use crate::paths::SCENES;
use crate::player::Request;
use crate::script::vars::Var;
use crate::terminal;

pub fn register(api: &Api) -> mlua::Result<()> {
    api.add_with_host("get_var", |host, (key, default): (String, Value)| {
        host.has_read_vars.set(true);
        Ok(host.vars.borrow().get(&key).cloned().map_or(Either::Right(default), Either::Left))
    })?;
    api.add_with_host("set_var", |host, (key, value): (String, Value)| {
        let value = (!value.is_nil()).then(|| Var::from_lua(&value)).transpose()?;
        host.vars.borrow_mut().set(key, value)
    })?;

    api.add("set_hud_data", |world, values: Variadic<Value>| {
        world.hud.data =
            values.iter().take(8).enumerate().map(|(index, value)| hud_text(index, value)).collect::<Result<_>>()?;
        Ok(())
    })?;
    api.add("print_status", |world, text: LuaString| {
        let text = text.to_string_lossy();
        // Scripts call it every frame for as long as something holds, and that must not flood the console.
        if world.hud.prints_repeats || world.hud.status(world.time) != Some(&text) {
            terminal::print_script_line(&text);
        }
        world.hud.set_status(text, world.time);
        Ok(())
    })?;

    api.add("is_exported", |world, ()| Ok(world.services.borrow().is_exported))?;
    api.add("get_scene_name", |world, ()| Ok(world.level.name().into_owned()))?;
    api.add("get_time", |world, ()| Ok(world.time))?;
    api.add_with_host("load_scene", |host, name: String| {
        let scene = host.find(&name, SCENES)?.into();
        host.world.borrow_mut().request = Some(Request::Load(scene));
        Ok(())
    })?;
    api.add("quit", |world, ()| {
        world.request = Some(Request::Quit);
        Ok(())
    })
}

fn hud_text(index: usize, value: &Value) -> Result<String> {
    let number = match value {
        Value::Nil => return Ok(String::new()),
        Value::String(text) => return Ok(text.to_string_lossy()),
        Value::Integer(number) => *number as f64,
        Value::Number(number) => *number,
        other => bail!("bad argument #{}: expected a number or a string, got {}", index + 1, other.type_name()),
    };
    Ok(match index {
        0 => format!("SCORE {number:.0}"),
        1 => format!("HEIGHT {number:.1} m"),
        _ => format!("{}", (number * 100.0).round() / 100.0),
    })
}
