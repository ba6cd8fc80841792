//! `fra render`: one picture, averaged from jittered frames.

use std::path::Path;

use anyhow::Result;
use fra::glam::Mat4;
use fra::{Camera, EngineOptions, LightKind, Model, Quality, RenderSettings, Renderer, Scene, ToneMapping};

use super::pose;
use crate::assets::Assets;
use crate::level::{Effects, Level, Opening, Source};
use crate::{cli, looks, output, setup, showcase, terminal};

/// Leaves out all that bends radiance, and with `--lighting off` gives shadow maps to as many lights as can have them.
fn physical(settings: RenderSettings, model: &Model, camera: &Camera) -> RenderSettings {
    let count =
        |kind, most: usize| model.lights().iter().filter(|light| light.light.kind == kind).take(most).count() as u32;
    let (points, spots) = (count(LightKind::Point, 24), count(LightKind::Spot, 64));
    RenderSettings {
        physical: true,
        auto_exposure: false,
        exposure: 1.0,
        tone_mapping: ToneMapping::None,
        ibl_intensity: 1.0,
        ambient: [0.0; 3],
        fog_density: 0.0,
        ssao_quality: Quality::Off,
        bloom_quality: Quality::Off,
        denoise: false,
        lod_error: 0.0,
        shadow_distance: setup::scene_reach(model, camera).unwrap_or(settings.shadow_distance),
        max_directional_shadows: count(LightKind::Directional, 4),
        max_spot_shadows: spots,
        max_point_shadows: points,
        // Many maps are made smaller, so that they fit in memory.
        shadow_spot_resolution_divisor: if spots > 16 { 4 } else { 2 },
        shadow_point_resolution_divisor: if points > 6 { 4 } else { 2 },
        ..settings
    }
}

pub fn run(arguments: &cli::Render) -> Result<()> {
    let common = &arguments.common;
    output::check_writable(&arguments.output)?;
    let options =
        EngineOptions { exact_textures: common.exact_textures || arguments.physical, ..setup::engine_options(common) };
    let (engine, model) = setup::open(Some(&arguments.scene), common, &options)?;
    let progress = terminal::frame_counter("Rendering", arguments.frames);

    let scene = Scene::new();
    let mut placement = model.place(&engine, &scene, Mat4::IDENTITY)?;
    if arguments.time.is_some() || arguments.clip.is_some() {
        pose::at(&mut placement, arguments.clip.as_deref(), arguments.time.unwrap_or(0.0))?;
    }
    let (width, height) = common.size.unwrap_or(setup::DEFAULT_SIZE);
    let camera = setup::camera(common, &model, &placement, width as f32 / height as f32)?;
    let settings = RenderSettings { accumulate: true, ..setup::settings(common, &model, true) };
    let settings = if arguments.physical { physical(settings, &model, &camera) } else { settings };

    let mut renderer = Renderer::offscreen(&engine, width, height, &settings)?;
    let (mut look, mut assets) = (looks::chosen(common, settings), Assets::new(&engine));
    // Only what the editor has written needs a level, which costs time in a large scene.
    if !arguments.physical && model.json().contains("\"fra_") {
        let file = Some(&*arguments.scene).filter(|it| *it != Path::new(showcase::NAME));
        let level = Level::new(Source::new(model.clone(), file, Opening::of(None))?)?;
        looks::Follower::new(common, &look, level.look()).update(level.look(), &mut look);
        Effects::default().sync(&level, &mut assets, &mut renderer)?;
    }
    looks::show(&look, None, &mut assets, &mut renderer)?;
    renderer.set_camera(&camera)?;
    renderer.set_time(arguments.time.unwrap_or(0.0))?;
    renderer.sync_lights(&placement)?;
    renderer.upload_scene(&scene)?;
    for _ in 0..arguments.frames {
        terminal::print_log_above(&progress);
        renderer.begin_frame()?;
        renderer.end_frame()?;
        progress.inc(1);
    }
    output::save_picture(&mut renderer, &arguments.output)?;
    drop((renderer, assets));
    setup::check_validation(common, &engine)
}
