//! Casts rays from a scene's first camera on the CPU, one call for each, and again after some instances have moved:
//!
//!     cargo bench --bench rays -- FILE

use std::time::Instant;

use fra::glam::{Mat4, Vec3, vec3};
use fra::{Engine, EngineOptions, LoadOptions, Model, Ray, RayCaster, Result, Scene};

const RAYS: u32 = 100_000;

fn main() -> Result<()> {
    let Some(path) = std::env::args().skip(1).find(|word| !word.starts_with('-')) else {
        println!("name a glTF file that has a camera");
        return Ok(());
    };
    let (engine, scene, mut random) =
        (Engine::new(&EngineOptions::default())?, Scene::new(), fastrand::Rng::with_seed(1));
    let placement = Model::load(path, &LoadOptions::default())?.place(&engine, &scene, Mat4::IDENTITY)?;
    let to_world = Mat4::from_cols_array(&placement.cameras().next().unwrap_or_default().view).inverse();
    let ray = |_| Ray {
        origin: to_world.w_axis.truncate().into(),
        direction: to_world.transform_vector3(vec3(2.0 * random.f32() - 1.0, random.f32() - 0.5, -1.0)).into(),
        ..Default::default()
    };
    let (rays, mut caster) = (Vec::from_iter((0..RAYS).map(ray)), RayCaster::new(&engine, &scene));
    let start = Instant::now();
    caster.cast_many(&rays)?;
    println!("the first rays, with building the trees: {:.2?}", start.elapsed());
    for count in [0, 100, 1000, 10_000] {
        let (mut following, ids) = (std::time::Duration::ZERO, scene.ids());
        for _ in 0..10 {
            for id in ids.iter().step_by((ids.len() / count.max(1)).max(1)).take(count) {
                let moved = Mat4::from_translation(Vec3::X * 0.1) * Mat4::from_cols_array(&scene.get(*id)?.transform);
                scene.set_transform(*id, moved)?;
            }
            let start = Instant::now();
            caster.cast(&rays[0])?;
            following += start.elapsed() / 10;
        }
        let (start, hits) =
            (Instant::now(), rays.iter().filter(|ray| caster.cast(ray).is_ok_and(|hit| hit.is_some())).count());
        println!(
            "{count} moved: {following:.2?} to follow, then {:.2?} for a ray, of which {hits} hit",
            start.elapsed() / RAYS
        );
    }
    Ok(())
}
