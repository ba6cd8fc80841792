//! Keys, the mouse, gamepads and actions.

use anyhow::{Result, ensure};
use mlua::Variadic;

use super::Api;
use super::values::widened;
use crate::player::{Control, unit};

const MAX_ACTIONS: usize = 1000;

pub fn register(api: &Api) -> mlua::Result<()> {
    api.add("is_key_down", |world, name: String| Ok(world.controls.is_down(Control::from_name(&name)?)))?;
    api.add("was_key_pressed", |world, name: String| Ok(world.controls.was_pressed(Control::from_name(&name)?)))?;
    api.add("get_key_value", |world, name: String| Ok(widened(world.controls.value(Control::from_name(&name)?))))?;
    api.add("set_key_down", |world, (name, down): (String, _)| {
        Control::from_name(&name).map(|it| world.controls.set(it, down))
    })?;

    api.add("bind_action", |world, (name, keys): (String, Variadic<String>)| {
        let (actions, controls) = (&mut world.controls.actions, keys.iter().map(|key| Control::from_name(key)));
        ensure!(name.len() <= 100 && keys.len() <= 100, "an action has at most 100 letters and 100 keys");
        ensure!(actions.len() < MAX_ACTIONS || actions.contains_key(&name), "a game has at most {MAX_ACTIONS} actions");
        actions.insert(name, controls.collect::<Result<_>>()?);
        Ok(())
    })?;
    api.add("is_action_down", |world, name: String| {
        Ok(world.controls.action(&name)?.iter().any(|it| world.controls.is_down(*it)))
    })?;
    api.add("was_action_pressed", |world, name: String| {
        Ok(world.controls.action(&name)?.iter().any(|it| world.controls.was_pressed(*it)))
    })?;
    api.add("get_action_value", |world, name: String| {
        Ok(widened(world.controls.action(&name)?.iter().map(|it| world.controls.value(*it)).fold(0.0, f32::max)))
    })?;

    api.add("get_mouse_position", |world, ()| {
        let position = world.controls.cursor / unit(world.services.borrow().window);
        Ok((widened(position.x), widened(position.y)))
    })?;
    api.add("get_mouse_motion", |world, ()| {
        Ok((widened(world.controls.motion.x), widened(world.controls.motion.y), widened(world.controls.wheel)))
    })?;
    api.add("set_cursor_locked", |world, locked| {
        world.mode.locks_cursor = locked;
        Ok(())
    })
}
