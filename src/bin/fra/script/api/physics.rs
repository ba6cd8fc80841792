//! Bodies, characters and shape casts.

use anyhow::{Context, Result, ensure};
use fra::glam::Vec3;
use serde::Deserialize;

use super::Api;
use super::objects::Cast;
use super::tables::Options;
use super::values::{PLAYER_ID, Real, existing, node, object, triple, vector};
use crate::level::component::split_names;
use crate::player::{TOP_SPEED, Wish, World, plain_shape};

/// In metres and radians a second. Past it, no step of the physics means anything.
const FASTEST: f32 = 1e3;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shape {
    shape: Option<String>,
    size: Option<[Real; 3]>,
    radius: Option<Real>,
    height: Option<Real>,
    #[serde(default)]
    layers: String,
    ignore: Option<i64>,
    #[serde(default)]
    triggers: bool,
}

pub fn register(api: &Api) -> mlua::Result<()> {
    api.table.set("PLAYER", PLAYER_ID)?;
    api.add("get_velocity", |world, id| {
        let (node, (physics, level)) = (node(world, id)?, world.physics()?);
        let of_character = physics.character(level, node).map(|it| it.walker.velocity);
        of_character.or_else(|_| Ok(physics.body(level, node)?.linvel())).map(triple)
    })?;
    api.add("set_velocity", |world, (id, x, y, z)| {
        let (node, (physics, level)) = (node(world, id)?, world.physics()?);
        match physics.character(level, node) {
            Ok(character) => character.walker.velocity = vector(x, y, z).clamp_length_max(TOP_SPEED),
            Err(_) => physics.body(level, node)?.set_linvel(vector(x, y, z).clamp_length_max(FASTEST), true),
        }
        Ok(())
    })?;
    api.add("get_spin", |world, id| Ok(triple(body(world, id)?.angvel())))?;
    api.add("set_spin", |world, (id, x, y, z)| {
        body(world, id).map(|it| it.set_angvel(vector(x, y, z).clamp_length_max(FASTEST), true))
    })?;
    api.add(
        "apply_impulse",
        |world, (id, x, y, z, at_x, at_y, at_z): (_, _, _, _, Option<_>, Option<_>, Option<_>)| {
            let body = body(world, id)?;
            let impulse = vector(x, y, z).clamp_length_max(FASTEST * body.mass());
            match (at_x, at_y, at_z) {
                (Some(x), Some(y), Some(z)) => body.apply_impulse_at_point(impulse, vector(x, y, z), true),
                _ => body.apply_impulse(impulse, true),
            }
            Ok(())
        },
    )?;
    api.add("set_body_gravity", |world, (x, y, z)| {
        let physics = &mut world.physics()?.0.world;
        if std::mem::replace(&mut physics.gravity, vector(x, y, z).clamp_length_max(FASTEST)) != physics.gravity {
            physics.wake_up_all(true);
        }
        Ok(())
    })?;

    api.add("move_character", |world, (id, x, z, jump): (_, _, _, Option<Real>)| {
        let (node, (physics, level)) = (node(world, id)?, world.physics()?);
        let wish = &mut physics.character(level, node)?.wish;
        // A jump waits for the next step, which a fast frame may not have.
        *wish = Wish {
            velocity: vector(x, Real(0.0), z).clamp_length_max(TOP_SPEED),
            jump: jump.map_or(0.0, |it| it.0).clamp(wish.jump, TOP_SPEED),
        };
        Ok(())
    })?;
    api.add("get_character_ground", |world, id| {
        let (node, (physics, level)) = (node(world, id)?, world.physics()?);
        let ground = physics.character(level, node)?.walker.ground().filter(|ground| level.contains(*ground));
        Ok(object(world, ground))
    })?;
    api.add("are_touching", |world, (first, second): (i64, i64)| {
        let serials = [first, second]
            .map(|id| if id == PLAYER_ID { crate::player::PLAYER } else { (id as usize).wrapping_sub(1) });
        Ok(world.physics()?.0.contacts.are_together(serials))
    })?;

    api.add(
        "cast_shape",
        |world, (x, y, z, dx, dy, dz, reach, Options(it)): (_, _, _, _, _, _, Real, Options<Shape>)| {
            let kind = it.shape.as_deref().unwrap_or("sphere");
            ensure!(
                ["sphere", "box", "capsule", "cylinder"].contains(&kind),
                "'{kind}' is not sphere, box, capsule or cylinder"
            );
            let (size, radius) =
                (it.size.map_or(Vec3::ONE, |[x, y, z]| vector(x, y, z)), it.radius.map_or(0.5, |it| it.0));
            let shape = plain_shape(kind, size, radius, it.height.map_or(2.0, |it| it.0), Vec3::ONE);
            let way = (
                vector(x, y, z),
                vector(dx, dy, dz).try_normalize().context("the direction has no length")?,
                reach.0.max(0.0),
            );
            let layers = split_names(&it.layers);
            let hit =
                world.cast_shape(&*shape, way, &layers, it.ignore.and_then(|id| existing(world, id)), it.triggers)?;
            Ok(Cast(hit.map(|hit| (object(world, hit.node), hit))))
        },
    )
}

fn body(world: &mut World, id: i64) -> Result<&mut rapier3d::prelude::RigidBody> {
    let (node, (physics, level)) = (node(world, id)?, world.physics()?);
    physics.body(level, node)
}
