//! F2's form. What is part of a look is saved with the level, and the rest lasts for this run.

use std::ops::RangeInclusive;
use std::path::Path;

use fra::limits::MAX_BOUNCES;
use fra::look::{Look, Surroundings};
use fra::{Quality, RenderSettings, RendererKind, ShownLight, ToneMapping};

use super::chooser::Chooser;
use super::component_rows::{shown_file, typed_file};
use super::form::{Row, Step};
use crate::level::component::{COLOR_TABLES, ENVIRONMENT_MAPS};

const QUALITIES: [Quality; 6] =
    [Quality::Off, Quality::Low, Quality::Medium, Quality::High, Quality::Ultra, Quality::Auto];
const QUALITY_NAMES: [&str; 6] = ["off", "low", "medium", "high", "ultra", "auto"];
const SCALES: [f32; 7] = [0.0, 0.5, 0.6, 0.67, 0.75, 0.85, 1.0];
const TONE_MAPPINGS: [ToneMapping; 5] =
    [ToneMapping::Aces, ToneMapping::Neutral, ToneMapping::Reinhard, ToneMapping::None, ToneMapping::Agx];
const SHOWN_LIGHTS: [ShownLight; 5] =
    [ShownLight::All, ShownLight::Direct, ShownLight::Indirect, ShownLight::Reflections, ShownLight::Cache];
const BOUNCES: [u32; 8] = [0, 1, 2, 3, 4, 8, 16, MAX_BOUNCES];
const GI_SAMPLES: [u32; 4] = [0, 1, 2, 4];

fn with_shadows(mut settings: RenderSettings, quality: Quality) -> RenderSettings {
    settings.set_shadow_quality(quality);
    settings
}

fn with_lighting(mut settings: RenderSettings, quality: Quality) -> RenderSettings {
    settings.set_lighting_quality(quality);
    settings
}

fn with_preset(settings: RenderSettings, quality: Quality) -> RenderSettings {
    let fixed = if quality == Quality::Auto { Quality::High } else { quality };
    RenderSettings {
        ssao_quality: fixed,
        taa_quality: fixed,
        bloom_quality: fixed,
        ..with_shadows(with_lighting(settings, quality), quality)
    }
}

pub fn rows(rendering: &Look, level: Option<&Path>) -> Vec<Row<Look>> {
    let now = rendering.settings;
    let preset = |label, with: fn(RenderSettings, Quality) -> RenderSettings| {
        let index = QUALITIES.iter().position(|quality| with(now, *quality) == now).unwrap_or(QUALITIES.len());
        // Only what has the lighting in it can be automatic.
        let has_auto = with(now, Quality::Auto).lighting_quality != with(now, Quality::Off).lighting_quality;
        Row::choice(label, &QUALITY_NAMES[..if has_auto { 6 } else { 5 }], index, move |rendering: &mut Look, index| {
            rendering.settings = with(rendering.settings, QUALITIES[index]);
        })
    };
    let number = |label, step, range, field: fn(&mut RenderSettings) -> &mut f32| {
        Row::numbers(label, &[*field(&mut { now })], (step, range), move |rendering: &mut Look, new| {
            new.set(field(&mut rendering.settings))
        })
    };
    let switch = |label, field: fn(&mut RenderSettings) -> &mut bool| {
        Row::switch(label, *field(&mut { now }), move |rendering: &mut Look, is_on| {
            *field(&mut rendering.settings) = is_on
        })
    };
    let gi = GI_SAMPLES.iter().position(|samples| *samples == now.gi_samples).unwrap_or(0);
    let scale = SCALES.iter().position(|scale| *scale == now.render_scale).unwrap_or(SCALES.len());
    let bounces = BOUNCES.iter().position(|bounces| *bounces == now.bounces).unwrap_or(BOUNCES.len());
    let mut rows = vec![
        Row::choice("renderer", &["raster", "ray traced"], now.renderer as usize, |rendering: &mut Look, index| {
            rendering.settings.renderer = [RendererKind::Raster, RendererKind::RayTraced][index];
        }),
        switch("vsync", |settings| &mut settings.vsync),
        Row::heading("Traced light"),
        Row::choice("GI samples", &["off", "1", "2", "4"], gi, |rendering: &mut Look, index| {
            rendering.settings.gi_samples = GI_SAMPLES[index]
        }),
        Row::choice(
            "bounces",
            &["0", "1", "2", "3", "4", "8", "16", "no limit"],
            bounces,
            |rendering: &mut Look, index| rendering.settings.bounces = BOUNCES[index],
        ),
        Row::choice(
            "show",
            &["all", "direct", "indirect", "reflections", "cache"],
            now.shown_light as usize,
            |rendering: &mut Look, index| rendering.settings.shown_light = SHOWN_LIGHTS[index],
        ),
        switch("denoiser", |settings| &mut settings.denoise),
        switch("accumulate", |settings| &mut settings.accumulate),
        Row::heading("Quality"),
        preset("preset", with_preset),
        preset("lighting", with_lighting),
        preset("shadows", with_shadows),
        preset("SSAO", |settings, ssao_quality| RenderSettings { ssao_quality, ..settings }),
        preset("TAA", |settings, taa_quality| RenderSettings { taa_quality, ..settings }),
        preset("bloom", |settings, bloom_quality| RenderSettings { bloom_quality, ..settings }),
        Row::choice(
            "render scale",
            &["auto", "0.5", "0.6", "0.67", "0.75", "0.85", "1"],
            scale,
            |rendering: &mut Look, index| rendering.settings.render_scale = SCALES[index],
        ),
        number("hold ms", Step::Add(1.0), 0.0..=1e3, |settings| &mut settings.target_frame_ms),
        Row::heading("Exposure"),
        switch("automatic", |settings| &mut settings.auto_exposure),
        number("exposure", Step::Grow(1e-4), 1e-6..=1e6, |settings| &mut settings.exposure),
        Row::choice(
            "tone mapping",
            &["ACES", "neutral", "Reinhard", "none", "AgX"],
            now.tone_mapping as usize,
            |rendering: &mut Look, index| {
                rendering.settings.tone_mapping = TONE_MAPPINGS[index];
            },
        ),
        Row::heading("Fog"),
        number("density", Step::Grow(0.002), 0.0..=100.0, |settings| &mut settings.fog_density),
        number("start", Step::Grow(1.0), 0.0..=1e6, |settings| &mut settings.fog_start),
        Row::color("colour", &now.fog_color, |rendering: &mut Look, new| new.apply(&mut rendering.settings.fog_color)),
        number("volumetric", Step::Grow(0.002), 0.0..=10.0, |settings| &mut settings.volumetric_density),
    ];
    rows.extend(environment_rows(rendering, level));
    rows.extend([
        number("intensity", Step::Grow(0.05), 0.0..=1e6, |settings| &mut settings.ibl_intensity),
        look_row(
            "rotation",
            &[rendering.environment_rotation.to_degrees()],
            (Step::Add(5.0), -360.0..=360.0),
            |look, new| look.environment_rotation = new[0].to_radians(),
        ),
    ]);
    if rendering.surroundings == Surroundings::Atmosphere {
        rows.push(look_row("to the sun", &rendering.atmosphere.to_sun, (Step::Add(0.05), -1.0..=1.0), |look, new| {
            look.atmosphere.to_sun.copy_from_slice(new)
        }));
        rows.push(look_row("haze", &[rendering.atmosphere.haze], (Step::Grow(0.1), 0.0..=100.0), |look, new| {
            look.atmosphere.haze = new[0]
        }));
    }
    rows.extend([
        Row::heading("Grading"),
        number("temperature", Step::Add(100.0), 2000.0..=15000.0, |settings| &mut settings.white_temperature),
        number("tint", Step::Add(0.05), -1.0..=1.0, |settings| &mut settings.white_tint),
        number("saturation", Step::Add(0.05), 0.0..=4.0, |settings| &mut settings.saturation),
        number("contrast", Step::Add(0.05), 0.1..=4.0, |settings| &mut settings.contrast),
        number("bloom", Step::Add(0.01), 0.0..=1.0, |settings| &mut settings.bloom_intensity),
        file_row("colour table", &rendering.color_table, level, COLOR_TABLES, |look, file| look.color_table = file),
    ]);
    rows
}

fn look_row(
    label: &'static str,
    now: &[f32],
    limits: (Step, RangeInclusive<f32>),
    set: fn(&mut Look, &[f32]),
) -> Row<Look> {
    let before = now.to_vec();
    Row::numbers(label, now, limits, move |look, new| {
        let mut values = before.clone();
        new.apply(&mut values);
        set(look, &values);
    })
}

fn file_row(
    label: &'static str,
    file: &str,
    level: Option<&Path>,
    extensions: &'static [&'static str],
    set: fn(&mut Look, String),
) -> Row<Look> {
    let (name, chooser, level) = (shown_file(level, file), Chooser::new(level, extensions), level.map(Path::to_owned));
    Row::checked_text(label, &name, Some(chooser), move |look, typed| {
        typed_file(level.as_deref(), typed, extensions).map(|file| set(look, file))
    })
}

fn environment_rows(look: &Look, level: Option<&Path>) -> [Row<Look>; 3] {
    const SOURCES: [Surroundings; 4] =
        [Surroundings::Sky, Surroundings::None, Surroundings::Atmosphere, Surroundings::Map];
    let names = &["sky", "none", "atmosphere", "file"][..if look.environment_map.is_empty() { 3 } else { 4 }];
    let index = SOURCES.iter().position(|it| *it == look.surroundings).unwrap_or(0);
    [
        Row::heading("Environment"),
        Row::choice("source", names, index, |look: &mut Look, index| look.surroundings = SOURCES[index]),
        file_row("file", &look.environment_map, level, ENVIRONMENT_MAPS, |look, file| {
            look.surroundings = if file.is_empty() { Surroundings::Sky } else { Surroundings::Map };
            look.environment_map = file;
        }),
    ]
}
