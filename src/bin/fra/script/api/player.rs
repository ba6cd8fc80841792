//! The camera and the first-person player.

use anyhow::{bail, ensure};
use fra::Projection;
use fra::glam::Vec3;

use super::Api;
use super::values::{Real, existing, node, object, triple, vector, widened};
use crate::player::TOP_SPEED;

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
    api.add("set_camera_mode", |world, name: String| {
        let is_first_person = match name.as_str() {
            "first_person" => true,
            "free" => false,
            _ => bail!("'{name}' is not first_person or free"),
        };
        if std::mem::replace(&mut world.mode.is_first_person, is_first_person) != is_first_person {
            world.mode.locks_cursor = is_first_person;
            world.player.teleported();
        }
        Ok(())
    })?;
    api.add("set_camera_fov", |world, fov: Real| {
        ensure!((0.01..=3.1).contains(&fov.0), "expected an angle from 0.01 to 3.1");
        (world.lens.projection, world.lens.fov_y, world.lens.z_far) = (Projection::Perspective, fov.0, 0.0);
        Ok(())
    })?;
    api.add("set_camera_orthographic", |world, height: Real| {
        ensure!(height.0 >= 1e-3, "expected a height of at least 0.001");
        let reach = world.services.borrow().look.settings.draw_distance;
        (world.lens.projection, world.lens.half_height, world.lens.z_far) =
            (Projection::Orthographic, height.0 / 2.0, reach);
        Ok(())
    })?;
    api.add("look_through", |world, id| node(world, id).map(|node| world.look_through(node)))?;

    api.add("player_overlaps_object", |world, id| {
        Ok(existing(world, id).is_some_and(|node| world.player_touches(node)))
    })?;
    api.add("get_player_ground", |world, ()| {
        Ok(object(world, world.player.walker.ground().filter(|node| world.level.contains(*node))))
    })?;
    api.add("get_player_velocity", |world, ()| Ok(triple(world.player.walker.velocity)))?;
    api.add("set_player_velocity", |world, (x, y, z)| {
        world.player.walker.velocity = vector(x, y, z).clamp(Vec3::splat(-TOP_SPEED), Vec3::splat(TOP_SPEED));
        Ok(())
    })?;
    api.add("set_player_speed", |world, (walk, run, jump): (Real, Option<Real>, Option<Real>)| {
        let gait = &mut world.player.gait;
        for (speed, given) in
            [(&mut gait.walk_speed, Some(walk)), (&mut gait.run_speed, run), (&mut gait.jump_speed, jump)]
        {
            *speed = given.map_or(*speed, |given| given.0.clamp(0.0, TOP_SPEED));
        }
        Ok(())
    })?;
    api.add("set_gravity", |world, gravity: Real| {
        world.player.gait.gravity = gravity.0.max(0.0);
        Ok(())
    })
}
