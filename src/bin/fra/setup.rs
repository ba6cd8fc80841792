//! From the common flags and a scene's name to an engine, a model, a camera and settings.

use std::iter::successors;
use std::path::Path;
use std::{panic, thread};

use anyhow::{Context, Result, anyhow, ensure};
use fra::glam::Vec3;
use fra::{
    Camera, Engine, EngineOptions, Environment, LightKind, Model, Placement, Quality, RenderSettings, RendererKind,
};

use crate::cli::Common;
use crate::level::{PROP, load_options};
use crate::{showcase, terminal};

/// The size of a window or a picture, unless `--size` gives one.
pub const DEFAULT_SIZE: (u32, u32) = (1280, 720);

/// Loads a file, or else the showcase.
pub fn load_model(scene: Option<&Path>) -> Result<Model> {
    Ok(match scene.filter(|path| *path != Path::new(showcase::NAME)) {
        Some(path) => Model::load(path, &load_options())?,
        None => Model::from_memory(showcase::NAME, &showcase::glb(), &load_options())?,
    })
}

pub fn engine_options(common: &Common) -> EngineOptions {
    EngineOptions {
        device: common.device.clone(),
        validation: common.validate,
        exact_textures: common.exact_textures,
        ..EngineOptions::default()
    }
}

/// Opens the device while the scene loads, and then uploads it.
pub fn open(scene: Option<&Path>, common: &Common, options: &EngineOptions) -> Result<(Engine, Model)> {
    let _progress = terminal::spinner(&format!("Loading {}", scene.unwrap_or(Path::new(showcase::NAME)).display()));
    let (model, engine) = thread::scope(|scope| {
        let engine = scope.spawn(|| Engine::new(options));
        (load_model(scene), engine.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    });
    let (model, engine) = (model?, engine?);
    engine.set_texture_budget(u64::from(common.texture_budget.unwrap_or(0)) << 20);
    model.upload(&engine)?;
    Ok((engine, model))
}

/// The entry that an argument names or, failing that, numbers from 0. `found` is the one with that name.
pub fn choose<'a>(
    model: &Model,
    kind: &str,
    wanted: &str,
    found: Option<usize>,
    names: impl ExactSizeIterator<Item = &'a str>,
) -> Result<usize> {
    const LISTED: usize = 20;
    let count = names.len();
    found.or_else(|| wanted.parse().ok().filter(|index| *index < count)).ok_or_else(|| {
        let listed: Vec<_> = names.take(LISTED).enumerate().map(|(index, name)| format!("{index} {name:?}")).collect();
        let choices = if count == 0 { "none".to_owned() } else { listed.join(", ") };
        let more = if count > LISTED { ", ..." } else { "" };
        anyhow!("{}: there is no {kind} {wanted:?}; it has {choices}{more}", model.name())
    })
}

/// Which of the model's cameras to look through, if it has any of its own.
pub fn camera_index(common: &Common, model: &Model) -> Result<Option<usize>> {
    let (nodes, mark) = (model.nodes(), format!("\"{PROP}\""));
    let is_in_prop = |node| {
        successors(Some(node), |it: &usize| nodes[*it].parent())
            .any(|it| nodes[it].extras().is_some_and(|text| text.contains(&mark)))
    };
    let Some(wanted) = &common.camera else { return Ok(model.cameras().iter().position(|it| !is_in_prop(it.node))) };
    choose(model, "camera", wanted, model.find_camera(wanted), model.cameras().iter().map(|camera| camera.name()))
        .map(Some)
}

fn bounds(model: &Model) -> (Vec3, Vec3) {
    model.bounds().unwrap_or((-Vec3::ONE, Vec3::ONE))
}

fn framing_camera(model: &Model, aspect: f32) -> Camera {
    let (min, max) = bounds(model);
    // A longer lens than a game's, which distorts an object less.
    Camera { fov_y: 40.0_f32.to_radians(), ..Camera::default() }.framing(min, max, aspect)
}

/// Refuses a camera that the model lacks, and a model that has none and is too large to frame.
pub fn check_camera(common: &Common, model: &Model) -> Result<()> {
    ensure!(
        camera_index(common, model)?.is_some() || framing_camera(model, 1.0).to_world().is_finite(),
        "{}: the scene has no camera, and is too large to frame: it reaches {:e} from the origin",
        model.name(),
        bounds(model).0.abs().max(bounds(model).1.abs()).max_element()
    );
    Ok(())
}

/// The chosen camera where the placement has it now, or one that frames the scene.
pub fn camera(common: &Common, model: &Model, placement: &Placement, aspect: f32) -> Result<Camera> {
    check_camera(common, model)?;
    let own = camera_index(common, model)?.and_then(|index| placement.cameras().nth(index));
    Ok(own.unwrap_or_else(|| framing_camera(model, aspect)))
}

pub fn environment(common: &Common) -> Environment<'_> {
    match common.env.as_deref() {
        Some(name) if name == Path::new("none") => Environment::None,
        Some(path) if path != Path::new("sky") => Environment::File(path),
        _ => Environment::Sky,
    }
}

/// Refuses an `--env` file that is not there. The library would show the sky in its place.
pub fn check_environment(common: &Common) -> Result<()> {
    if let Environment::File(path) = environment(common) {
        let file = path.metadata().with_context(|| format!("--env: cannot read {}", path.display()))?;
        ensure!(!file.is_dir(), "--env: cannot read {}: it is a folder", path.display());
    }
    Ok(())
}

/// What the flags ask for. Unless they say otherwise, the raster renderer traces its light if `can_trace`.
pub fn chosen_settings(common: &Common, can_trace: bool) -> RenderSettings {
    let defaults = RenderSettings::default();
    let mut settings = RenderSettings {
        renderer: common.renderer,
        auto_exposure: common.exposure.is_none(),
        exposure: common.exposure.unwrap_or(1.0),
        gi_samples: common.gi.unwrap_or(defaults.gi_samples),
        render_scale: common.scale.unwrap_or(defaults.render_scale),
        target_frame_ms: common.hold_ms.unwrap_or(0.0),
        bounces: common.bounces.unwrap_or(defaults.bounces),
        ..defaults
    };
    let traces = can_trace || common.renderer == RendererKind::RayTraced || common.gi.or(common.bounces).is_some();
    settings.set_lighting_quality(common.lighting.unwrap_or(if traces {
        defaults.lighting_quality
    } else {
        Quality::Off
    }));
    settings
}

/// The default sky's intensity beside the scene's suns. Exporters write hundreds or thousands of lux, and exposing
/// for those would turn the sky and all shadows black.
fn sky_intensity(model: &Model) -> f32 {
    // The sky then gives a floor about a fifth of the light that a sun overhead does.
    const PER_LUX: f32 = 0.05;
    // Any more, and its glow would not fit in 16-bit floats.
    const MOST: f32 = 2000.0;
    let suns = model.lights().iter().map(|placed| placed.light).filter(|light| light.kind == LightKind::Directional);
    let lux: f32 = suns.map(|sun| sun.intensity * Vec3::from(sun.color).max_element()).sum();
    (lux * PER_LUX).clamp(RenderSettings::default().ibl_intensity, MOST)
}

/// As [`chosen_settings`], with distances that suit a scene that is a few centimetres or many kilometres wide, and
/// a sky that suits its suns.
pub fn settings(common: &Common, model: &Model, can_trace: bool) -> RenderSettings {
    let own = camera_index(common, model).ok().flatten().map(|index| model.cameras()[index].camera);
    let mut settings = chosen_settings(common, can_trace);
    if common.env.is_none() && settings.auto_exposure {
        settings.ibl_intensity = sky_intensity(model);
    }
    fitted(settings, bounds(model), &own.unwrap_or_else(|| framing_camera(model, 1.0)))
}

/// The distance from a point to the far corner of a box.
fn reach(eye: Vec3, (min, max): (Vec3, Vec3)) -> f32 {
    (eye - min).abs().max((eye - max).abs()).length()
}

fn fitted(settings: RenderSettings, (min, max): (Vec3, Vec3), camera: &Camera) -> RenderSettings {
    let (eye, radius) = (camera.position(), min.distance(max) / 2.0);
    let (nearest, furthest) = (eye.distance(eye.clamp(min, max)), reach(eye, (min, max)));
    if !radius.is_normal() || !(furthest * 4.0).is_normal() {
        return settings;
    }
    // The defaults suit someone who stands in a scene measured in metres, with a near plane at 0.1.
    let scale = (camera.z_near / Camera::default().z_near).max(1.0);
    RenderSettings {
        draw_distance: settings.draw_distance.max(furthest * 4.0),
        shadow_distance: (settings.shadow_distance * scale).max(nearest * 8.0).min(furthest * 1.5),
        ssao_radius: (settings.ssao_radius * scale).min(radius * 0.15),
        ..settings
    }
}

/// How far the scene extends from a camera.
pub fn scene_reach(model: &Model, camera: &Camera) -> Option<f32> {
    Some(reach(camera.position(), model.bounds()?)).filter(|reach| reach.is_normal())
}

/// The verdict of `--validate`. Ask once the renderer is gone, so that its destruction counts too.
pub fn check_validation(common: &Common, engine: &Engine) -> Result<()> {
    let errors = engine.validation_errors();
    ensure!(!common.validate || errors == 0, "the Vulkan validation layer reported {errors} errors");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_follow_a_framed_scene_and_not_a_city() {
        let defaults = RenderSettings::default();
        for half in [0.001, 1.0, 1e5] {
            let bounds = (Vec3::splat(-half), Vec3::splat(half));
            let camera = Camera::default().framing(bounds.0, bounds.1, 1.0);
            let (settings, furthest) = (fitted(defaults, bounds, &camera), reach(camera.position(), bounds));
            assert!((furthest..furthest * 2.0).contains(&settings.shadow_distance));
            assert!((half * 0.01..half).contains(&settings.ssao_radius));
        }
        let city = fitted(defaults, (Vec3::splat(-2000.0), Vec3::splat(2000.0)), &Camera::default());
        assert_eq!((city.shadow_distance, city.ssao_radius), (defaults.shadow_distance, defaults.ssao_radius));
        assert!(city.draw_distance > 3500.0);
    }
}
