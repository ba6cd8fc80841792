//! Finding, moving, spawning and removing objects.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fra::glam::Vec3;
use fra::names::composed;
use mlua::{Either, IntoLuaMulti, Lua, MultiValue};

use super::values::{Real, existing, node, object, triple, vector};
use super::{Api, Host};
use crate::level::{Node, NodeId, Primitive, Source, Transform};
use crate::paths::{SCENES, Stamp};
use crate::player::{Hit, World};

/// Removed objects count until their places are reused.
const MAX_OBJECTS: usize = 4 << 20;

pub fn register(api: &Api) -> mlua::Result<()> {
    api.add("find_object", |world, name: String| Ok(object(world, world.level.names().named(&name))))?;
    api.add("find_objects_by_prefix", |world, prefix: String| {
        Ok(objects(world, world.level.names().with_prefix(&prefix)))
    })?;
    api.add("find_objects_in_group", |world, group: String| Ok(objects(world, world.level.names().members(&group))))?;
    api.add("object_exists", |world, id| Ok(existing(world, id).is_some()))?;
    api.add("get_object_name", |world, id| Ok(world.level.node(node(world, id)?).name.clone()))?;
    api.add("set_object_name", |world, (id, name)| edit(world, id, |node| node.name = name))?;
    api.add("get_object_group", |world, id| Ok(world.level.node(node(world, id)?).group.clone()))?;
    api.add("set_object_group", |world, (id, group)| edit(world, id, |node| node.group = group))?;

    api.add("get_object_position", |world, id| Ok(triple(world.level.position(node(world, id)?))))?;
    api.add("set_object_position", |world, (id, x, y, z)| {
        world.level.set_position(node(world, id)?, vector(x, y, z));
        Ok(())
    })?;
    api.add("get_object_rotation", |world, id| Ok(triple(world.level.pose(node(world, id)?).angles())))?;
    api.add("set_object_rotation", |world, (id, x, y, z)| {
        edit(world, id, |node| node.transform.set_angles(vector(x, y, z)))
    })?;
    api.add("get_object_scale", |world, id| Ok(triple(world.level.pose(node(world, id)?).scale)))?;
    api.add("set_object_scale", |world, (id, x, y, z): (_, _, Option<_>, Option<_>)| {
        edit(world, id, |node| node.transform.scale = vector(x, y.unwrap_or(x), z.unwrap_or(x)))
    })?;
    api.add("get_object_bounds", |world, id| {
        let bounds = world.bounds(&[node(world, id)?]).context("it has no bounds")?;
        let ((left, bottom, back), (right, top, front)) = (triple(bounds.mins), triple(bounds.maxs));
        Ok((left, bottom, back, right, top, front))
    })?;
    api.add("is_object_visible", |world, id| Ok(world.level.placed(node(world, id)?).visible))?;
    api.add("set_object_visible", |world, (id, visible)| edit(world, id, |node| node.visible = visible))?;
    api.add("set_object_solid", |world, (id, solid)| edit(world, id, |node| node.solid = solid))?;

    api.add_with_host("spawn_object", |host, (what, x, y, z): (Either<i64, String>, _, _, _)| {
        spawn(host, vector(x, y, z), |world| match what {
            Either::Left(id) => Ok(world.level.duplicate(&[node(world, id)?])[0]),
            Either::Right(name) if name == "empty" => Ok(world.level.add(Node::new(name, Transform::IDENTITY))),
            Either::Right(name) => {
                let shape = Primitive::ALL.into_iter().find(|shape| shape.name() == name);
                let shape = shape.with_context(|| format!("'{name}' is not cube, sphere, plane or empty"))?;
                world.level.spawn(&name, &name, || shape.source())
            }
        })
    })?;
    api.add_with_host("spawn_model", |host, (name, x, y, z): (String, _, _, _)| {
        let file = PathBuf::from(host.find(&name, SCENES)?);
        let (key, name) =
            (format!("{:?}", (&file, Stamp::of(&file))), file.file_stem().unwrap_or_default().to_string_lossy());
        spawn(host, vector(x, y, z), |world| {
            world.level.spawn(&key, &name, || Source::open(&file).and_then(|it| world.stage.upload(&it).map(|()| it)))
        })
    })?;
    api.add("get_object_parent", |world, id| Ok(object(world, world.level.parent(node(world, id)?))))?;
    api.add("set_object_parent", |world, (id, parent): (_, i64)| {
        world.level.set_parent(&[node(world, id)?], (parent != 0).then(|| node(world, parent)).transpose()?)
    })?;
    api.add("find_child", |world, (id, name): (_, String)| {
        let mut under = world.level.subtrees(&[node(world, id)?]).into_iter().skip(1);
        Ok(object(world, under.find(|it| composed(&world.level.node(*it).name) == composed(&name))))
    })?;
    api.add("remove_object", |world, id| world.level.delete(&[node(world, id)?]))?;

    api.add("raycast", |world, (x, y, z, dx, dy, dz, reach): (_, _, _, _, _, _, Option<Real>)| {
        let direction = vector(dx, dy, dz).try_normalize().context("the direction has no length")?;
        let hit = world.cast_ray(vector(x, y, z), direction, reach.map_or(f32::MAX, |reach| reach.0));
        Ok(Cast(hit.map(|hit| (object(world, hit.node), hit))))
    })
}

fn objects(world: &World, nodes: Vec<NodeId>) -> Vec<i64> {
    nodes.into_iter().map(|node| object(world, node)).collect()
}

pub fn edit(world: &mut World, id: i64, change: impl FnOnce(&mut Node)) -> Result<()> {
    world.level.edit(node(world, id)?, change);
    Ok(())
}

/// Adds a visible node that lasts as long as this version of the script.
pub fn spawn(host: &Host, position: Vec3, add: impl FnOnce(&mut World) -> Result<NodeId>) -> Result<i64> {
    let world = &mut *host.world.borrow_mut();
    ensure!(world.level.id_count() < MAX_OBJECTS, "the level is full, at {MAX_OBJECTS} objects");
    let node = add(world)?;
    world.level.edit(node, |node| node.visible = true);
    world.level.set_position(node, position);
    let mut spawned = host.spawned.borrow_mut();
    if spawned.len() > world.level.id_count() * 2 {
        spawned.retain(|serial| world.level.by_serial(*serial).is_some());
    }
    spawned.insert(world.level.links(node).serial);
    Ok(object(world, node))
}

/// 0, or the object, the distance, the point and the normal.
pub struct Cast(pub Option<(i64, Hit)>);

impl IntoLuaMulti for Cast {
    fn into_lua_multi(self, lua: &Lua) -> mlua::Result<MultiValue> {
        let Some((object, Hit { distance, position: at, normal, .. })) = self.0 else { return 0.into_lua_multi(lua) };
        (object, distance, at.x, at.y, at.z, normal.x, normal.y, normal.z).into_lua_multi(lua)
    }
}
