//! Components and extras of objects, particles, and the level's look.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::tables::{Json, Options};
use super::values::node;
use super::{Api, Host};
use crate::level::component::{COLOR_TABLES, ENVIRONMENT_MAPS, Fields, Kind};
use crate::level::{Component, LOOK_FILES};

const MOST_PARTICLES: i64 = 1 << 24;

pub fn register(api: &Api) -> mlua::Result<()> {
    api.add_with_host("set_component", |host, (id, name, Options(mut fields)): (_, String, Options<Fields>)| {
        let component = component(&name)?;
        for (field, value) in &mut fields {
            let kind = component.kind_of(field)?;
            kind.check(value).with_context(|| format!("{name}'s {field}"))?;
            if let (Kind::File(extensions), Value::String(file)) = (kind, value)
                && !file.is_empty()
            {
                *file = host.find(file, extensions)?;
                let services = host.services();
                let services = &mut *services.borrow_mut();
                if component == Component::Sound {
                    services.mixer.load(file).map(drop)?
                } else {
                    services.assets.picture(file).map(drop)?
                }
            }
        }
        let world = &mut *host.world.borrow_mut();
        world.level.edit(node(world, id)?, |node| node.components.fields_mut(component).extend(fields));
        Ok(())
    })?;
    api.add_with_host("get_component", |host, (id, name): (_, String)| {
        let (world, component) = (host.world.borrow(), component(&name)?);
        let fields = world.level.node(node(&world, id)?).components.get(component).map(|values| {
            let value = |name, kind: &Kind| {
                if matches!(kind, Kind::File(_)) { host.name_of(&values.text(name)).into() } else { values.get(name) }
            };
            component.fields().iter().map(|(name, kind)| (name.to_string(), value(name, kind))).collect::<Fields>()
        });
        Ok(Json(fields.into()))
    })?;
    api.add("remove_component", |world, (id, name): (_, String)| {
        let component = component(&name)?;
        world.level.edit(node(world, id)?, |node| node.components.remove(component));
        Ok(())
    })?;
    api.add("emit_particles", |world, (id, count): (_, i64)| {
        let node = node(world, id)?;
        ensure!(
            world.level.node(node).components.has(Component::Emitter),
            "{} has no emitter",
            world.level.label(node)
        );
        ensure!((0..=MOST_PARTICLES).contains(&count), "the count must be from 0 to {MOST_PARTICLES}");
        let burst = world.bursts.entry(world.level.links(node).serial).or_default();
        *burst = (*burst + count as u32).min(MOST_PARTICLES as u32);
        Ok(())
    })?;

    api.add("get_object_extras", |world, id| Ok(Json(world.level.extras(node(world, id)?).into())))?;
    api.add("set_object_extra", |world, (id, key, Json(value)): (_, String, _)| {
        ensure!(
            !key.starts_with("fra_") && !key.starts_with("ra_"),
            "names that start with fra_ or ra_ are the engine's"
        );
        world.level.set_extra(node(world, id)?, &key, value);
        Ok(())
    })?;

    api.add_with_host("get_look", |host, ()| {
        let mut fields = host.services().borrow().look.fields();
        LOOK_FILES
            .into_iter()
            .for_each(|name| fields[name] = host.name_of(fields[name].as_str().unwrap_or_default()).into());
        Ok(Json(fields.into()))
    })?;
    api.add_with_host("set_look", |host, Options(fields): Options<Fields>| set_look(host, fields))
}

fn component(name: &str) -> Result<Component> {
    let found = Component::ALL.into_iter().find(|it| it.name() == name);
    found.with_context(|| format!("'{name}' is none of {}", Component::ALL.map(Component::name).join(", ")))
}

fn set_look(host: &Host, mut fields: Fields) -> Result<()> {
    for (name, extensions) in LOOK_FILES.into_iter().zip([ENVIRONMENT_MAPS, COLOR_TABLES]) {
        if let Some(Value::String(file)) = fields.get_mut(name).filter(|it| **it != "") {
            *file = host.find(file, extensions)?;
        }
    }
    let services = host.services();
    let mut look = services.borrow().look.clone();
    for (name, value) in &fields {
        ensure!(look.set(name, value)?, "a look has no field '{name:.100}'");
    }
    if fields.contains_key("color_table") {
        services.borrow_mut().assets.color_table(&look.color_table)?;
    }
    if fields.contains_key("environment_map") {
        services.borrow_mut().assets.check_map(&look.environment_map)?;
    }
    services.borrow_mut().look = look;
    host.world.borrow_mut().level.edit_look(fields);
    Ok(())
}
