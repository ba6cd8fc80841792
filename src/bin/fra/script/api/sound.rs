//! Effects, music and volumes.

use anyhow::bail;
use serde::Deserialize;

use super::Api;
use super::tables::Options;
use super::values::{Real, node, vector};
use crate::level::component::SOUNDS;
use crate::sound::{Bus, Playing, VoiceId};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Effect {
    volume: Option<Real>,
    pitch: Option<Real>,
    #[serde(default)]
    looping: bool,
    position: Option<[Real; 3]>,
    object: Option<i64>,
    range: Option<Real>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Music {
    volume: Option<Real>,
    fade: Option<Real>,
    looping: Option<bool>,
}

fn volume(given: Option<Real>) -> f32 {
    given.map_or(1.0, |it| it.0.clamp(0.0, 10.0))
}

fn pitch(given: Real) -> f32 {
    given.0.clamp(0.05, 20.0)
}

fn seconds(given: Option<Real>) -> f32 {
    given.map_or(0.0, |it| it.0)
}

pub fn register(api: &Api) -> mlua::Result<()> {
    api.add_with_host("play_sound", |host, (name, Options(it)): (String, Options<Effect>)| {
        let (file, world) = (host.find(&name, SOUNDS)?, &mut *host.world.borrow_mut());
        world.physics()?;
        let node = it.object.map(|id| node(world, id)).transpose()?;
        let playing = Playing {
            volume: volume(it.volume),
            pitch: it.pitch.map_or(1.0, pitch),
            is_looping: it.looping,
            position: node.map(|node| world.level.position(node)).or(it.position.map(|[x, y, z]| vector(x, y, z))),
            follows: node.map(|node| world.level.links(node).serial),
            range: it.range.map_or(40.0, |it| it.0.max(1.1)),
        };
        let mixer = &mut world.services.borrow_mut().mixer;
        mixer.listen_from(world.eye.position, world.eye.rotation());
        let (voice, mut loops) = (mixer.play(&file, playing)?, host.loops.borrow_mut());
        loops.retain(|voice| mixer.is_playing(*voice));
        loops.extend(it.looping.then_some(voice));
        Ok(voice)
    })?;
    api.add("stop_sound", |world, (voice, fade): (VoiceId, _)| {
        world.services.borrow_mut().mixer.stop(voice, seconds(fade));
        Ok(())
    })?;
    api.add("is_sound_playing", |world, voice| Ok(world.services.borrow().mixer.is_playing(voice)))?;
    api.add("set_sound_volume", |world, (voice, level, speed): (_, Real, Option<_>)| {
        world.services.borrow_mut().mixer.adjust(voice, volume(Some(level)), speed.map(pitch));
        Ok(())
    })?;
    api.add_with_host("play_music", |host, (name, Options(it)): (String, Options<Music>)| {
        let file = host.find(&name, SOUNDS)?;
        host.world.borrow_mut().physics()?;
        host.services().borrow_mut().mixer.play_music(
            &file,
            volume(it.volume),
            seconds(it.fade),
            it.looping.unwrap_or(true),
        )
    })?;
    api.add("stop_music", |world, fade| {
        world.services.borrow_mut().mixer.stop_music(seconds(fade));
        Ok(())
    })?;
    api.add("set_volume", |world, (name, level): (String, Real)| {
        let bus = match name.as_str() {
            "master" => Bus::Master,
            "effects" => Bus::Effects,
            "music" => Bus::Music,
            _ => bail!("'{name}' is not master, effects or music"),
        };
        world.services.borrow_mut().mixer.set_volume(bus, volume(Some(level)));
        Ok(())
    })
}
