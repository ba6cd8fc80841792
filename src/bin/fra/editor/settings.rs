//! F2's form of render settings. They last for this run, and are no part of the level.

use std::path::PathBuf;

use fra::limits::MAX_BOUNCES;
use fra::{Quality, RenderSettings, RendererKind, ShownLight, ToneMapping};

use super::form::{Row, Step};
use crate::paths::typed_path;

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

#[derive(Clone, Copy, PartialEq)]
pub enum Surroundings {
    Sky,
    None,
    File,
}

/// How the picture is to be drawn.
#[derive(Clone, PartialEq)]
pub struct Rendering {
    pub settings: RenderSettings,
    pub surroundings: Surroundings,
    /// The environment map. It is remembered while the sky shows.
    pub file: PathBuf,
}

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

pub fn rows(rendering: &Rendering) -> Vec<Row<Rendering>> {
    let now = rendering.settings;
    let preset = |label, with: fn(RenderSettings, Quality) -> RenderSettings| {
        let index = QUALITIES.iter().position(|quality| with(now, *quality) == now).unwrap_or(QUALITIES.len());
        // Only what has the lighting in it can be automatic.
        let has_auto = with(now, Quality::Auto).lighting_quality != with(now, Quality::Off).lighting_quality;
        Row::choice(
            label,
            &QUALITY_NAMES[..if has_auto { 6 } else { 5 }],
            index,
            move |rendering: &mut Rendering, index| {
                rendering.settings = with(rendering.settings, QUALITIES[index]);
            },
        )
    };
    let number = |label, step, range, field: fn(&mut RenderSettings) -> &mut f32| {
        Row::numbers(label, &[*field(&mut { now })], (step, range), move |rendering: &mut Rendering, new| {
            new.set(field(&mut rendering.settings))
        })
    };
    let switch = |label, field: fn(&mut RenderSettings) -> &mut bool| {
        Row::switch(label, *field(&mut { now }), move |rendering: &mut Rendering, is_on| {
            *field(&mut rendering.settings) = is_on
        })
    };
    let gi = GI_SAMPLES.iter().position(|samples| *samples == now.gi_samples).unwrap_or(0);
    let scale = SCALES.iter().position(|scale| *scale == now.render_scale).unwrap_or(SCALES.len());
    let bounces = BOUNCES.iter().position(|bounces| *bounces == now.bounces).unwrap_or(BOUNCES.len());
    let surroundings = &["sky", "none", "file"][..if rendering.file.as_os_str().is_empty() { 2 } else { 3 }];
    vec![
        Row::choice(
            "renderer",
            &["raster", "ray traced"],
            now.renderer as usize,
            |rendering: &mut Rendering, index| {
                rendering.settings.renderer = [RendererKind::Raster, RendererKind::RayTraced][index];
            },
        ),
        switch("vsync", |settings| &mut settings.vsync),
        Row::heading("Traced light"),
        Row::choice("GI samples", &["off", "1", "2", "4"], gi, |rendering: &mut Rendering, index| {
            rendering.settings.gi_samples = GI_SAMPLES[index]
        }),
        Row::choice(
            "bounces",
            &["0", "1", "2", "3", "4", "8", "16", "no limit"],
            bounces,
            |rendering: &mut Rendering, index| rendering.settings.bounces = BOUNCES[index],
        ),
        Row::choice(
            "show",
            &["all", "direct", "indirect", "reflections", "cache"],
            now.shown_light as usize,
            |rendering: &mut Rendering, index| rendering.settings.shown_light = SHOWN_LIGHTS[index],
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
            |rendering: &mut Rendering, index| rendering.settings.render_scale = SCALES[index],
        ),
        number("hold ms", Step::Add(1.0), 0.0..=1e3, |settings| &mut settings.target_frame_ms),
        Row::heading("Exposure"),
        switch("automatic", |settings| &mut settings.auto_exposure),
        number("exposure", Step::Grow(1e-4), 1e-6..=1e6, |settings| &mut settings.exposure),
        Row::choice(
            "tone mapping",
            &["ACES", "neutral", "Reinhard", "none", "AgX"],
            now.tone_mapping as usize,
            |rendering: &mut Rendering, index| {
                rendering.settings.tone_mapping = TONE_MAPPINGS[index];
            },
        ),
        Row::heading("Fog"),
        number("density", Step::Grow(0.002), 0.0..=100.0, |settings| &mut settings.fog_density),
        number("start", Step::Grow(1.0), 0.0..=1e6, |settings| &mut settings.fog_start),
        Row::color("colour", &now.fog_color, |rendering: &mut Rendering, new| {
            new.apply(&mut rendering.settings.fog_color)
        }),
        Row::heading("Environment"),
        Row::choice("source", surroundings, rendering.surroundings as usize, |rendering: &mut Rendering, index| {
            rendering.surroundings = [Surroundings::Sky, Surroundings::None, Surroundings::File][index];
        }),
        Row::text("file", &rendering.file.to_string_lossy(), |rendering: &mut Rendering, name| {
            rendering.file = typed_path(name);
            rendering.surroundings = if name.is_empty() { Surroundings::Sky } else { Surroundings::File };
        }),
        number("intensity", Step::Grow(0.05), 0.0..=1e6, |settings| &mut settings.ibl_intensity),
    ]
}
