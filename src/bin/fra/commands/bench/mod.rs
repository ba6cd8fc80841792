//! `fra bench`: frame times, off-screen, with two frames in flight.

mod motion;
mod report;
mod samples;

use std::time::{Duration, Instant};

use anyhow::Result;
use fra::glam::Mat4;
use fra::{Background, Camera, EngineOptions, Environment, RenderSettings, Renderer, Scene};

use crate::{cli, output, setup, terminal};
use motion::Spinners;
use report::Outcome;
use samples::Samples;

const DEFAULT_SIZE: (u32, u32) = (1920, 1080);
/// The radiance of the background and of the ambient light, unless `--env` replaces both.
const SKY: [f32; 3] = [0.40, 0.50, 0.70];
/// A frame begins when the one this many before it has finished.
const FRAMES_IN_FLIGHT: u32 = 2;

/// The same for every scene, so that times can be compared between scenes and with other engines.
fn settings(arguments: &cli::Bench) -> RenderSettings {
    let mut settings = RenderSettings {
        auto_exposure: false,
        max_directional_shadows: 4,
        max_spot_shadows: 0,
        max_point_shadows: 0,
        shadow_sample_count: 9,
        vsync: false,
        rasterizer: arguments.rasterizer,
        ..setup::chosen_settings(&arguments.common, false)
    };
    if arguments.common.env.is_none() {
        let [red, green, blue] = SKY;
        (settings.ambient, settings.background, settings.background_color) =
            (SKY, Background::Color, [red, green, blue, 1.0]);
    }
    if arguments.exact {
        (settings.lod_error, settings.cache_shadows) = (0.0, false);
    }
    // Figures of different devices are to be compared.
    if settings.lighting_quality == fra::Quality::Auto {
        settings.lighting_quality = fra::Quality::High;
    }
    settings
}

/// What a game would keep and change from frame to frame.
struct World {
    scene: Scene,
    spinners: Spinners,
    camera: Camera,
    sway: bool,
}

impl World {
    /// Moves things on, and finishes the frame that has begun.
    fn draw(&mut self, renderer: &mut Renderer, frame: u32) -> Result<()> {
        if frame > 0 {
            self.spinners.turn(&self.scene)?;
        }
        renderer.set_camera(&if self.sway { motion::swayed(&self.camera, frame) } else { self.camera })?;
        renderer.upload_scene(&self.scene)?;
        Ok(renderer.end_frame()?)
    }
}

fn milliseconds(time: Duration) -> f32 {
    time.as_secs_f32() * 1e3
}

/// Runs the frames after the first. A frame's time is the gap between two waits for the GPU ending.
fn measure(arguments: &cli::Bench, world: &mut World, renderer: &mut Renderer) -> Result<Samples> {
    let last = arguments.warmup + arguments.frames + FRAMES_IN_FLIGHT;
    let progress = terminal::frame_counter("Measuring", last);
    let mut samples = Samples::new(renderer, arguments.frames);
    let mut previous = Instant::now();
    for frame in 1..=last {
        let start = Instant::now();
        renderer.begin_frame()?;
        let begun = Instant::now();
        world.draw(renderer, frame)?;
        let cpu_ms = milliseconds(start.elapsed()) - renderer.stats().wait_ms;
        if frame > arguments.warmup + FRAMES_IN_FLIGHT {
            samples.record(renderer, milliseconds(begun - previous), cpu_ms);
        }
        previous = begun;
        progress.inc(1);
        terminal::print_log_above(&progress);
    }
    Ok(samples)
}

/// `started` is when the process began.
pub fn run(arguments: &cli::Bench, started: Instant) -> Result<()> {
    let common = &arguments.common;
    arguments.screenshot.as_deref().map(output::check_writable).transpose()?;
    let options = EngineOptions { anisotropy: 1, ..setup::engine_options(common) };
    let (engine, model) = setup::open(Some(&arguments.scene), common, &options)?;

    let progress = terminal::spinner("Drawing the first frame");
    let (scene, mesh_nodes) = (Scene::new(), motion::mesh_nodes(&model));
    let placement = model.place(&engine, &scene, Mat4::IDENTITY)?;
    let spinners = Spinners::new(&placement, &scene, &mesh_nodes, arguments.moving)?;
    let (width, height) = common.size.unwrap_or(DEFAULT_SIZE);
    let camera = setup::camera(common, &model, &placement, width as f32 / height as f32)?;
    let mut world = World { scene, spinners, camera, sway: arguments.sway };

    let mut renderer = Renderer::offscreen(&engine, width, height, &settings(arguments))?;
    renderer.set_environment(&if common.env.is_some() { setup::environment(common) } else { Environment::None })?;
    renderer.sync_lights(&placement)?;
    renderer.set_time_step(1.0 / 60.0)?;
    renderer.begin_frame()?;
    world.draw(&mut renderer, 0)?;
    renderer.wait_idle()?;
    let load_s = started.elapsed().as_secs_f64();
    drop(progress);

    let samples = measure(arguments, &mut world, &mut renderer)?;
    let outcome = Outcome { meshes: mesh_nodes.len(), moving_meshes: world.spinners.count(), load_s, samples };
    let report = report::json(arguments, &renderer, &outcome);
    terminal::print_result(&if arguments.json { report.to_string() } else { report::table(&report) })?;
    if let Some(path) = &arguments.screenshot {
        output::save_picture(&mut renderer, path)?;
    }
    drop(renderer);
    setup::check_validation(common, &engine)
}
