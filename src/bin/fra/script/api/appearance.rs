//! Materials and lights.

use anyhow::{Context, Result, ensure};
use fra::AlphaMode;
use fra::glam::Vec3;
use mlua::Variadic;

use super::Api;
use super::objects::{edit, spawn};
use super::values::{Real, node, triple, vector, widened};
use crate::level::{Lamp, LampKind, Node, NodeId, Surface, Transform};
use crate::player::World;

pub fn register(api: &Api) -> mlua::Result<()> {
    api.add("get_object_color", |world, id| {
        let nodes = world.level.subtrees(&[node(world, id)?]);
        let material =
            nodes.iter().find_map(|node| world.level.node(*node).materials.first()).context("it has no mesh")?;
        Ok(<(_, _, _, _)>::from(world.level.surface(*material).color.map(widened)))
    })?;
    api.add("set_object_color", |world, (id, r, g, b, alpha): (_, _, _, _, Option<Real>)| {
        change_surfaces(world, id, |surface| {
            surface.color = [r, g, b, alpha.unwrap_or(Real(surface.color[3]))].map(share);
            if alpha.is_some_and(|alpha| alpha.0 < 1.0) {
                surface.alpha_mode = AlphaMode::Blend;
            }
        })
    })?;
    api.add("set_object_emissive", |world, (id, r, g, b)| {
        let radiance = vector(r, g, b).max(Vec3::ZERO);
        let strength = radiance.max_element().max(1.0);
        change_surfaces(world, id, |surface| {
            (surface.emissive, surface.emissive_strength) = ((radiance / strength).into(), strength)
        })
    })?;
    api.add("set_object_finish", |world, (id, metallic, roughness)| {
        change_surfaces(world, id, |surface| {
            (surface.metallic, surface.roughness) = (share(metallic), share(roughness))
        })
    })?;

    api.add_with_host("spawn_light", |host, (kind, x, y, z, intensity): (String, _, _, _, Option<Real>)| {
        let known =
            LampKind::from_name(&kind).with_context(|| format!("'{kind}' is not point, spot, directional or area"))?;
        let lamp = Some(Lamp::new(known, intensity.map_or(10.0, |intensity| intensity.0.max(0.0))));
        let downward = Transform::aimed(Vec3::ZERO, Vec3::NEG_Y);
        spawn(host, vector(x, y, z), |world| {
            Ok(world.level.add(Node { lamp, ..Node::new(format!("{kind}_light"), downward) }))
        })
    })?;
    api.add("get_light_intensity", |world, id| Ok(widened(lamp(world, id)?.intensity)))?;
    api.add("set_light_intensity", |world, (id, intensity): (_, Real)| {
        let lamp = Lamp { intensity: intensity.0.max(0.0), ..lamp(world, id)? };
        edit(world, id, |node| node.lamp = Some(lamp))
    })?;
    api.add("get_light_color", |world, id| Ok(triple(lamp(world, id)?.color)))?;
    api.add("set_light_color", |world, (id, r, g, b)| {
        let lamp = Lamp { color: [r, g, b].map(share), ..lamp(world, id)? };
        edit(world, id, |node| node.lamp = Some(lamp))
    })?;
    api.add("set_object_parameter", |world, (id, name, values): (_, String, Variadic<Real>)| {
        let values: Vec<_> = values.iter().map(|value| value.0).collect();
        for (node, slot) in with_parameter(world, id, &name)? {
            let material = world.level.own_materials(node)[slot];
            world.level.edit_surface(material, |_| {});
            world.sync();
            // That refuses a wrong number of values.
            let drawn = world.stage.material(&world.level, material).context("it has no material")?;
            world.services.borrow().assets.engine.set_material_parameter(drawn, &name, &values)?;
            world.level.edit_surface(material, |surface| _ = surface.parameters.insert(name.clone(), values.clone()));
        }
        Ok(())
    })?;
    api.add("get_object_parameter", |world, (id, name): (_, String)| {
        let (node, slot) = with_parameter(world, id, &name)?[0];
        Ok(<(_, _, _, _)>::from(parameter(world, node, slot, &name).unwrap_or_default().map(widened)))
    })
}

fn parameter(world: &World, node: NodeId, slot: usize, name: &str) -> Option<[f32; 4]> {
    let material = world.stage.material(&world.level, world.level.node(node).materials[slot])?;
    world.services.borrow().assets.engine.material_parameter(material, name).ok()
}

/// The nodes from an object down whose shaders have a parameter, each with which of its materials does.
fn with_parameter(world: &mut World, id: i64, name: &str) -> Result<Vec<(NodeId, usize)>> {
    world.sync();
    let top = node(world, id)?;
    let slots = world
        .level
        .subtrees(&[top])
        .into_iter()
        .flat_map(|node| (0..world.level.node(node).materials.len()).map(move |slot| (node, slot)));
    let found: Vec<_> = slots.filter(|(node, slot)| parameter(world, *node, *slot, name).is_some()).collect();
    ensure!(!found.is_empty(), "no shader of {} has a parameter '{name}'", world.level.label(top));
    Ok(found)
}

fn share(value: Real) -> f32 {
    value.0.clamp(0.0, 1.0)
}

fn lamp(world: &World, id: i64) -> Result<Lamp> {
    let node = node(world, id)?;
    world.level.node(node).lamp.with_context(|| format!("{} is not a light", world.level.label(node)))
}

/// Changes the materials of an object and its children, and of no other that shared them.
fn change_surfaces(world: &mut World, id: i64, change: impl Fn(&mut Surface)) -> Result<()> {
    for node in world.level.subtrees(&[node(world, id)?]) {
        for material in world.level.own_materials(node) {
            world.level.edit_surface(material, &change);
        }
    }
    Ok(())
}
