//! Materials, lights and animation clips.

use anyhow::{Context, Result};
use fra::AlphaMode;
use fra::glam::Vec3;

use super::Api;
use super::objects::{edit, spawn};
use super::values::{Real, node, triple, vector, widened};
use crate::level::{Lamp, LampKind, Node, Surface, Transform};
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

    api.add("get_animations", |world, ()| {
        let clips = world.level.parts().iter().flat_map(|part| part.source.model.clips());
        Ok(clips.map(|clip| clip.name().to_owned()).collect::<Vec<_>>())
    })?;
    api.add("play_animation", |world, (name, looping, fade): (String, Option<bool>, Option<Real>)| {
        let mut parts = world.level.parts().iter().enumerate();
        let found = parts.find_map(|(index, part)| Some((index, part.source.model.find_clip(&name)?)));
        let (part, clip) = found.with_context(|| format!("there is no animation '{name}'"))?;
        world.sync();
        world.stage.play_clip(part, clip, looping.unwrap_or(true), fade.map_or(0.0, |fade| fade.0))
    })?;
    api.add("stop_animation", |world, ()| world.stage.stop_clips(&mut world.level))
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
