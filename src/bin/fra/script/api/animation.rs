//! Clips: those of whole files, and those of one object with its layers.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use fra::limits::MAX_ANIMATION_LAYERS;
use fra::names::composed;
use fra::{AnimationLayer, BlendPoint};
use serde::Deserialize;

use super::Api;
use super::tables::Options;
use super::values::{Real, node, widened};
use crate::level::{Animator, Component, NodeId};
use crate::player::World;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Play {
    looping: Option<bool>,
    fade: Option<Real>,
    speed: Option<Real>,
    restart: Option<bool>,
    in_place: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, or a list of two")]
enum Place {
    Line(Real),
    Plane([Real; 2]),
}

impl Place {
    fn position(&self) -> [f32; 2] {
        match self {
            Self::Line(along) => [along.0, 0.0],
            Self::Plane(both) => both.map(|it| it.0),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layer {
    clip: Option<String>,
    clips: Option<BTreeMap<String, Place>>,
    blend: Option<Place>,
    weight: Option<Real>,
    fade: Option<Real>,
    speed: Option<Real>,
    looping: Option<bool>,
    additive: Option<bool>,
    mask: Option<String>,
    in_place: Option<bool>,
}

pub fn register(api: &Api) -> mlua::Result<()> {
    api.add("get_animations", |world, id: Option<i64>| {
        let level = &world.level;
        let all = level.parts().iter().flat_map(|part| part.source.model.clips()).map(|clip| clip.name().to_owned());
        let own = id.map(|id| node(world, id)).transpose()?.map(|node| level.clips_of(node));
        Ok(own.map_or_else(
            || all.collect::<Vec<_>>(),
            |own| own.iter().map(|it| level.clip_name(it.0, it.1).to_owned()).collect(),
        ))
    })?;
    api.add("play_animation", |world, (name, looping, fade): (String, Option<bool>, Option<Real>)| {
        let mut parts = world.level.parts().iter().enumerate();
        let found = parts.find_map(|(index, part)| Some((index, part.source.model.find_clip(&name)?)));
        let (part, clip) = found.with_context(|| format!("there is no animation '{name}'"))?;
        world.sync();
        world.stage.play_clip(&world.level, part, clip, looping.unwrap_or(true), fade.map_or(0.0, |fade| fade.0))
    })?;
    api.add("stop_animation", |world, ()| world.stage.stop_clips(&mut world.level))?;

    api.add("play_object_animation", |world, (id, name, Options(play)): (_, String, Options<Play>)| {
        let (clip, animator) = take(world, node(world, id)?, &name, play.in_place)?;
        let (placement, looping) = (&mut animator.placement, play.looping.unwrap_or(true));
        let is_playing = placement.playback().is_some_and(|it| (it.clip, it.looping) == (clip, looping));
        if !is_playing || play.restart == Some(true) {
            placement.cross_fade(clip, looping, play.fade.map_or(0.0, |it| it.0))?;
        }
        Ok(placement.set_speed(play.speed.map_or(1.0, |it| it.0))?)
    })?;
    api.add("get_object_animation", |world, id| {
        let placement = world.stage.animator(&world.level, node(world, id)?).map(|it| &it.placement);
        let playing =
            placement.and_then(|it| it.playback().map(|now| (it.model().clips()[now.clip].name().to_owned(), now)));
        let (name, now) = playing.unzip();
        Ok((name, now.map(|it| widened(it.time)), now.map(|it| it.finished)))
    })?;
    api.add("stop_object_animation", |world, id| {
        world.sync();
        world.stage.rest_object(&world.level, node(world, id)?)
    })?;
    api.add("set_animation_layer", |world, (id, number, Options(layer)): (_, _, Options<Layer>)| {
        set_layer(world, node(world, id)?, layer_index(number)?, layer)
    })?;
    api.add("remove_animation_layer", |world, (id, number)| {
        let (index, animator) = (layer_index(number)?, world.stage.animator(&world.level, node(world, id)?));
        let Some(animator) = animator.filter(|it| it.placement.layer(index).is_ok()) else { return Ok(()) };
        animator.spaces.remove(&index);
        Ok(animator.placement.remove_layer(index)?)
    })
}

fn layer_index(number: i64) -> Result<usize> {
    ensure!((1..=MAX_ANIMATION_LAYERS as i64).contains(&number), "layers go from 1 to {MAX_ANIMATION_LAYERS}");
    Ok(number as usize - 1)
}

/// A character's clips play on the spot unless told otherwise, as it is its script that moves it.
fn take<'a>(
    world: &'a mut World,
    node: NodeId,
    name: &str,
    in_place: Option<bool>,
) -> Result<(usize, &'a mut Animator)> {
    world.sync();
    let (level, clip) = (&world.level, world.stage.take_clip(&world.level, node, name)?);
    let is_character = || {
        std::iter::once(node).chain(level.ancestors(node)).any(|it| level.node(it).components.has(Component::Character))
    };
    let animator = world.stage.animator(level, node).context("it has no animation")?;
    animator.hold_in_place(level, clip, in_place.unwrap_or_else(is_character))?;
    Ok((clip, animator))
}

fn set_layer(world: &mut World, node: NodeId, index: usize, layer: Layer) -> Result<()> {
    let mut points = Vec::new();
    for (name, place) in layer.clips.iter().flatten() {
        points.push(BlendPoint {
            clip: take(world, node, name, layer.in_place)?.0 as u32,
            position: place.position(),
            ..Default::default()
        });
    }
    let name = layer
        .clip
        .as_ref()
        .or_else(|| layer.clips.as_ref()?.keys().next())
        .context("a layer needs 'clip' or 'clips'")?;
    let masked = layer.mask.map(|mask| {
        let mut nodes = world
            .level
            .subtrees(&[node])
            .into_iter()
            .filter(|it| composed(&world.level.node(*it).name) == composed(&mask));
        nodes
            .find_map(|it| world.level.links(it).origin)
            .with_context(|| format!("{} has no part '{mask}'", world.level.label(node)))
    });
    let masked = masked.transpose()?;
    let (clip, animator) = take(world, node, name, layer.in_place)?;
    let [weight, speed] = [layer.weight, layer.speed].map(|it| it.map_or(1.0, |it| it.0));
    let settings = AnimationLayer {
        clip: clip as u32,
        weight,
        speed,
        fade_seconds: layer.fade.map_or(0.0, |it| it.0),
        blend: layer.blend.map_or([0.0; 2], |it| it.position()),
        looping: layer.looping.unwrap_or(true),
        additive: layer.additive.unwrap_or(false),
        ..Default::default()
    };
    animator.placement.set_layer(index, &settings)?;
    if animator.spaces.get(&index).map_or(&[][..], Vec::as_slice) != points {
        animator.placement.set_blend_space(index, &points)?;
        animator.spaces.insert(index, points);
    }
    Ok(masked.into_iter().try_for_each(|top| animator.placement.set_layer_mask(index, top.index, 1.0))?)
}
