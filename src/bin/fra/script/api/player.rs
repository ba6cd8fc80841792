//! The camera, the player and the keys.

use anyhow::{Context, Result};
use fra::glam::Vec3;

use super::Api;
use super::values::{Real, existing, object, triple, vector, widened};
use crate::player::{Control, TOP_SPEED};

pub fn register(api: &Api) -> mlua::Result<()> {
    api.add("get_camera_position", |world, ()| Ok(triple(world.eye.position)))?;
    api.add("set_camera_position", |world, (x, y, z)| {
        world.teleport(vector(x, y, z));
        Ok(())
    })?;
    api.add("get_camera_direction", |world, ()| Ok(triple(world.eye.forward())))?;
    api.add("get_camera_rotation", |world, ()| Ok((widened(world.eye.yaw), widened(world.eye.pitch))))?;
    api.add("set_camera_rotation", |world, (yaw, pitch): (Real, Real)| {
        world.eye.aim(yaw.0, pitch.0);
        Ok(())
    })?;
    api.add("look_at", |world, (x, y, z)| {
        world.eye.look_at(vector(x, y, z));
        Ok(())
    })?;

    api.add("player_overlaps_object", |world, id| {
        Ok(existing(world, id).is_some_and(|node| world.player_touches(node)))
    })?;
    api.add("get_player_ground", |world, ()| {
        Ok(object(world, world.walker.ground().filter(|node| world.level.contains(*node))))
    })?;
    api.add("get_player_velocity", |world, ()| Ok(triple(world.walker.velocity)))?;
    api.add("set_player_velocity", |world, (x, y, z)| {
        world.walker.velocity = vector(x, y, z).clamp(Vec3::splat(-TOP_SPEED), Vec3::splat(TOP_SPEED));
        Ok(())
    })?;
    api.add("set_player_speed", |world, (walk, run, jump): (Real, Option<Real>, Option<Real>)| {
        let gait = &mut world.walker.gait;
        for (speed, given) in
            [(&mut gait.walk_speed, Some(walk)), (&mut gait.run_speed, run), (&mut gait.jump_speed, jump)]
        {
            *speed = given.map_or(*speed, |given| given.0.clamp(0.0, TOP_SPEED));
        }
        Ok(())
    })?;
    api.add("set_gravity", |world, gravity: Real| {
        world.walker.gait.gravity = gravity.0.max(0.0);
        Ok(())
    })?;

    api.add("is_key_down", |world, name| Ok(world.controls.is_down(control(name)?)))?;
    api.add("was_key_pressed", |world, name| Ok(world.controls.was_pressed(control(name)?)))?;
    api.add("set_key_down", |world, (name, down)| control(name).map(|control| world.controls.set(control, down)))
}

fn control(name: String) -> Result<Control> {
    Control::from_name(&name).with_context(|| format!("there is no key '{name}'"))
}
