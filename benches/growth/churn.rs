//! Things that come and go, while their number stays the same.

use fra::glam::Mat4;
use fra::*;

use crate::models::{crowd, lamp};
use crate::work::{frame, renderer, textures, triangle};

pub const ROUNDS: usize = 20;
pub const AT_ONCE: usize = 200;

/// Makes things, shows them, and destroys them.
type Round = fn(&mut Renderer, &Scene) -> Result<()>;

pub const KINDS: &[(&str, Round)] = &[
    ("churn of objects and their assets", objects),
    ("churn of placed lamps", |renderer, scene| placements(renderer, scene, &lamp()?)),
    ("churn of skinned characters", |renderer, scene| placements(renderer, scene, &crowd(1)?)),
    ("churn of textures with no frames", |renderer, _| {
        let engine = renderer.engine();
        textures(engine, AT_ONCE)?.into_iter().try_for_each(|texture| engine.destroy_texture(texture))
    }),
];

/// The process's resident memory and the engine's, in MiB, after each of these numbers of rounds.
pub fn memory_after(round: Round, counts: [usize; 2]) -> Result<[f64; 2]> {
    let (engine, scene) = (Engine::new(&EngineOptions::default())?, Scene::new());
    let mut renderer = renderer(&engine)?;
    let mut after = |rounds: usize| {
        (0..rounds).try_for_each(|_| round(&mut renderer, &scene))?;
        Ok::<_, Error>((resident_kib(std::process::id()) + engine.memory_bytes() as f64 / 1024.0) / 1024.0)
    };
    Ok([after(counts[0])?, after(counts[1] - counts[0])?])
}

pub fn resident_kib(process: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kib = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok());
    kib.unwrap_or(0.0)
}

fn objects(renderer: &mut Renderer, scene: &Scene) -> Result<()> {
    let engine = renderer.engine().clone();
    let mut made = Vec::new();
    for texture in textures(&engine, AT_ONCE)? {
        let material =
            engine.create_material(&Material { base_color_texture: texture.into(), ..Material::default() })?;
        let mesh = triangle(&engine)?;
        made.push((scene.add(&Instance { mesh, material, ..Instance::default() })?, mesh, material, texture));
    }
    frame(renderer, scene)?;
    made.into_iter().try_for_each(|(instance, mesh, material, texture)| {
        scene.remove(instance)?;
        engine.destroy_texture(texture)?;
        engine.destroy_material(material)?;
        engine.destroy_mesh(mesh)
    })
}

fn placements(renderer: &mut Renderer, scene: &Scene, model: &Model) -> Result<()> {
    let place = |_| model.place(renderer.engine(), scene, Mat4::IDENTITY);
    let mut placed = (0..AT_ONCE).map(place).collect::<Result<Vec<_>>>()?;
    placed.iter().try_for_each(|placement| renderer.sync_lights(placement))?;
    frame(renderer, scene)?;
    placed.iter_mut().for_each(Placement::remove);
    Ok(())
}
