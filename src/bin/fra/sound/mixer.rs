//! What is playing, and how loud.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use fra::glam::{Quat, Vec3};
use kira::listener::ListenerHandle;
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::{SpatialTrackBuilder, SpatialTrackHandle, TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};

use super::output::{Output, SAMPLE_RATE};
use crate::assets::Loaded;
use crate::level::{Component, Components, Level, Serial};
use crate::{output, terminal};

/// Past this, the oldest effect that does not loop gives way.
const MAX_VOICES: usize = 128;

pub type VoiceId = u64;

#[derive(Clone, Copy)]
pub enum Bus {
    Master,
    Effects,
    Music,
}

/// How an effect plays.
#[derive(Clone, Copy)]
pub struct Playing {
    pub volume: f32,
    pub pitch: f32,
    pub is_looping: bool,
    /// Without one, it is equally loud in both ears.
    pub position: Option<Vec3>,
    pub follows: Option<Serial>,
    /// Where it has faded to nothing, in metres.
    pub range: f32,
}

struct Voice {
    sound: StaticSoundHandle,
    track: Option<SpatialTrackHandle>,
    playing: Playing,
}

struct Tracks {
    manager: AudioManager<Output>,
    listener: ListenerHandle,
    effects: TrackHandle,
    music: TrackHandle,
}

#[derive(Default)]
pub struct Mixer {
    uses_device: bool,
    /// Made for the first sound, so that a viewer opens no device.
    tracks: Option<Tracks>,
    ears: (Vec3, Quat),
    pub sounds: Loaded<StaticSoundData>,
    voices: BTreeMap<VoiceId, Voice>,
    last_voice: VoiceId,
    of_objects: BTreeMap<Serial, (Components, Option<VoiceId>)>,
    music: Option<(String, StaticSoundHandle)>,
    /// The part of a pair of samples that the last frame left.
    remainder: f64,
    recording: Option<Vec<f32>>,
}

fn decibels(volume: f32) -> Decibels {
    Decibels((20.0 * volume.log10()).max(Decibels::SILENCE.0))
}

fn over(seconds: f32) -> Tween {
    Tween { duration: Duration::from_secs_f32(seconds.clamp(0.01, 3600.0)), ..Tween::default() }
}

impl Tracks {
    fn open(uses_device: bool, (position, rotation): (Vec3, Quat)) -> Self {
        let open =
            |backend_settings| AudioManager::new(AudioManagerSettings { backend_settings, ..Default::default() });
        let mut manager = open(uses_device).or_else(|()| open(false)).expect("memory needs no device");
        // What has ended leaves only at the next mix.
        let roomy = || TrackBuilder::new().sound_capacity(MAX_VOICES * 4).sub_track_capacity(MAX_VOICES * 4);
        let [effects, music] = [(); 2].map(|()| manager.add_sub_track(roomy()).expect("it has no tracks yet"));
        let listener = manager.add_listener(position.to_array(), rotation.to_array()).expect("it has no listener yet");
        Self { manager, listener, effects, music }
    }
}

impl Mixer {
    /// A mix that is recorded goes to no device.
    pub fn new(uses_device: bool, records: bool) -> Self {
        Self { uses_device: uses_device && !records, recording: records.then(Vec::new), ..Self::default() }
    }

    fn tracks(&mut self) -> &mut Tracks {
        self.tracks.get_or_insert_with(|| Tracks::open(self.uses_device, self.ears))
    }

    pub fn load(&mut self, file: &str) -> Result<StaticSoundData> {
        self.sounds.get(file, |bytes| {
            let sound = StaticSoundData::from_cursor(Cursor::new(bytes))
                .context("it is no whole WAV, Ogg Vorbis or MP3 file")?;
            Some(sound).filter(|it| it.num_frames() > 0 && it.sample_rate > 0).context("it is empty")
        })
    }

    pub fn play(&mut self, file: &str, playing: Playing) -> Result<VoiceId> {
        let sound = self.load(file)?.volume(decibels(playing.volume)).playback_rate(f64::from(playing.pitch));
        let sound = if playing.is_looping { sound.loop_region(..) } else { sound };
        if self.voices.len() >= MAX_VOICES {
            let oldest = self.voices.iter().find(|(_, voice)| !voice.playing.is_looping);
            self.stop(*oldest.with_context(|| format!("{MAX_VOICES} sounds are looping already"))?.0, 0.0);
        }
        let Tracks { effects, listener, .. } = self.tracks();
        let placed = SpatialTrackBuilder::new().distances((1.0, playing.range)).sound_capacity(1).sub_track_capacity(1);
        let place = |at: Vec3| {
            effects.add_spatial_sub_track(&*listener, at.to_array(), placed.persist_until_sounds_finish(true))
        };
        let mut track = playing.position.map(place).transpose().context("too many sounds have started at once")?;
        let sound = match &mut track {
            Some(track) => track.play(sound),
            None => effects.play(sound),
        };
        let sound = sound.ok().context("too many sounds have started at once")?;
        self.last_voice += 1;
        self.voices.insert(self.last_voice, Voice { sound, track, playing });
        Ok(self.last_voice)
    }

    pub fn stop(&mut self, voice: VoiceId, fade: f32) {
        self.voices.remove(&voice).iter_mut().for_each(|voice| voice.sound.stop(over(fade)));
    }

    pub fn is_playing(&self, voice: VoiceId) -> bool {
        self.voices.contains_key(&voice)
    }

    pub fn adjust(&mut self, voice: VoiceId, volume: f32, pitch: Option<f32>) {
        if let Some(Voice { sound, .. }) = self.voices.get_mut(&voice) {
            sound.set_volume(decibels(volume), over(0.0));
            pitch.into_iter().for_each(|pitch| sound.set_playback_rate(f64::from(pitch), over(0.0)));
        }
    }

    /// Music that is playing already goes on, so that neither a reload nor the next level starts it again.
    pub fn play_music(&mut self, file: &str, volume: f32, fade: f32, is_looping: bool) -> Result<()> {
        if let Some((_, music)) =
            self.music.as_mut().filter(|(name, it)| name == file && it.state() != PlaybackState::Stopped)
        {
            music.set_volume(decibels(volume), over(fade));
            return Ok(());
        }
        let sound = self.load(file)?.volume(decibels(volume)).fade_in_tween(over(fade));
        let music = self.tracks().music.play(if is_looping { sound.loop_region(..) } else { sound });
        self.stop_music(fade);
        self.music = Some((file.to_owned(), music.ok().context("too much music is still fading out")?));
        Ok(())
    }

    pub fn stop_music(&mut self, fade: f32) {
        self.music.take().iter_mut().for_each(|(_, music)| music.stop(over(fade)));
    }

    pub fn set_volume(&mut self, bus: Bus, volume: f32) {
        let (tracks, volume) = (self.tracks(), decibels(volume));
        match bus {
            Bus::Master => tracks.manager.main_track().set_volume(volume, over(0.0)),
            Bus::Effects => tracks.effects.set_volume(volume, over(0.0)),
            Bus::Music => tracks.music.set_volume(volume, over(0.0)),
        }
    }

    /// For the next level. Music and the effects that end by themselves play on.
    pub fn leave_level(&mut self) {
        self.voices.extract_if(.., |_, it| it.playing.is_looping).for_each(|(_, mut it)| it.sound.stop(over(0.1)));
        self.voices.values_mut().for_each(|voice| voice.playing.follows = None);
        self.of_objects.clear();
    }

    /// Ends all sound, and lets go of the device.
    pub fn reset(&mut self) {
        *self = Self { uses_device: self.uses_device, recording: self.recording.take(), ..Self::default() };
    }

    /// Where the next sounds are heard from.
    pub fn listen_from(&mut self, position: Vec3, rotation: Quat) {
        self.ears = (position, rotation);
        if let Some(Tracks { listener, .. }) = &mut self.tracks {
            listener.set_position(position.to_array(), over(0.0));
            listener.set_orientation(rotation.to_array(), over(0.0));
        }
    }

    /// Called once for each frame of a game.
    pub fn advance(&mut self, level: &Level, dt: f64) {
        self.play_objects(level);
        self.voices.retain(|_, Voice { sound, track, playing }| {
            match (playing.follows.map(|serial| level.by_serial(serial)), track) {
                (Some(Some(node)), Some(track)) => track.set_position(level.position(node).to_array(), over(0.0)),
                (Some(None), _) if playing.is_looping => {
                    sound.stop(over(0.1));
                    return false;
                }
                _ => {}
            }
            sound.state() != PlaybackState::Stopped
        });
        let pairs = self.remainder + dt * f64::from(SAMPLE_RATE);
        self.remainder = pairs - pairs.round();
        if self.tracks.is_some() || self.recording.is_some() {
            let samples = self.tracks().manager.backend_mut().mix(pairs.round() as usize);
            self.recording.iter_mut().for_each(|recording| recording.extend(&samples));
        }
    }

    /// Starts, changes and stops the sounds that are components.
    fn play_objects(&mut self, level: &Level) {
        let mut before = std::mem::take(&mut self.of_objects);
        for (node, components) in level.with_components() {
            let Some(sound) = components.get(Component::Sound).filter(|_| level.placed(node).visible) else { continue };
            let serial = level.links(node).serial;
            let (old, mut voice) = before.remove(&serial).unwrap_or_default();
            if old != *components {
                let [volume, pitch, range] = ["volume", "pitch", "range"].map(|name| sound.number(name));
                let is_same =
                    |name: &str| old.get(Component::Sound).is_some_and(|old| old.get(name) == sound.get(name));
                if ["file", "range", "looping", "playing"].into_iter().all(is_same) {
                    voice.into_iter().for_each(|voice| self.adjust(voice, volume, Some(pitch)));
                } else {
                    voice.into_iter().for_each(|voice| self.stop(voice, 0.0));
                    let (file, position) = (sound.text("file"), Some(level.position(node)));
                    let playing = Playing {
                        volume,
                        pitch,
                        range,
                        is_looping: sound.is_on("looping"),
                        position,
                        follows: Some(serial),
                    };
                    let started = (sound.is_on("playing") && !file.is_empty()).then(|| self.play(&file, playing));
                    let warn = |error| terminal::report("warning", &format!("{}: {error:#}", level.label(node)));
                    voice = started.and_then(|started| started.map_err(warn).ok());
                }
            }
            self.of_objects.insert(serial, (components.clone(), voice));
        }
        before.into_values().filter_map(|(_, voice)| voice).for_each(|voice| self.stop(voice, 0.1));
    }

    /// Writes all that has been recorded as a WAV file.
    pub fn save_recording(&self, path: &Path) -> Result<()> {
        let format = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        let mut file = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, format)?;
        self.recording.iter().flatten().try_for_each(|sample| writer.write_sample(*sample))?;
        writer.finalize()?;
        output::write(path, |out| out.write_all(file.get_ref()))
    }
}
