//! The default frame of both renderers, with and without ray-tracing extensions, against formulas and against the
//! `physical` ray tracer.

mod changes;
mod glass;
mod rooms;
mod shadows;
mod traversal;

use fra::glam::{Mat4, Vec3, vec3};
use fra::*;

use crate::support::rig::*;

const SIZE: (u32, u32) = (64, 48);

/// The default lighting, with nothing else that would change radiance, and no light but a test's own.
pub fn lit_settings(renderer: RendererKind) -> RenderSettings {
    let RenderSettings { lighting_quality, bounces, .. } = RenderSettings::default();
    RenderSettings { renderer, lighting_quality, bounces, ..plain_settings() }
}

pub fn rig_on(ray_tracing: bool, settings: &RenderSettings) -> Rig {
    let options = EngineOptions { validation: true, ray_tracing, cache_folder: None, ..Default::default() };
    let mut rig = Rig::sharing(&Engine::new(&options).unwrap(), &Scene::new(), settings);
    rig.renderer.resize(SIZE.0, SIZE.1).unwrap();
    rig
}

/// Builds a scene once with the extensions and once without, and checks it in both renderers.
pub fn in_every_way<T>(build: impl Fn(&mut Rig) -> T, check: impl Fn(&mut Rig, &T)) {
    for ray_tracing in [true, false] {
        let mut rig = rig_on(ray_tracing, &lit_settings(RendererKind::Raster));
        let built = build(&mut rig);
        for renderer in BOTH_RENDERERS {
            println!("{renderer:?}, ray tracing {ray_tracing}");
            rig.change(|settings| settings.renderer = renderer);
            rig.renderer.reset_history();
            check(&mut rig, &built);
        }
    }
}

pub fn after(rig: &mut Rig, frames: u32) -> Picture {
    (1..frames).for_each(|_| rig.frame());
    rig.render()
}

pub fn shadowed(light: Light) -> Light {
    Light { cast_shadows: true, ..light }
}

/// Gives a white floor a radiance of 1.
pub fn sun_overhead() -> Light {
    shadowed(Light::directional(Vec3::NEG_Y, Vec3::ONE, std::f32::consts::PI))
}

pub fn add_box(rig: &Rig, material: &Material, center: Vec3, half_size: Vec3) -> InstanceId {
    rig.add(&Shape::cube(), material, placed(center, half_size))
}

/// Six walls of 10 cm around a space.
pub fn add_room(rig: &Rig, material: &Material, center: Vec3, half_size: Vec3) {
    for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        add_box(
            rig,
            material,
            center + side * (half_size + 0.05),
            Vec3::select(side.cmpeq(Vec3::ZERO), half_size + 0.1, Vec3::splat(0.05)),
        );
    }
}

/// A white floor, seen from straight above and below anything that hangs higher than 2 m.
pub fn look_at_floor(rig: &mut Rig) {
    rig.add(&Shape::floor(), &lambert(Vec3::ONE), Mat4::from_scale(Vec3::splat(20.0)));
    rig.renderer.set_camera(&rig.renderer.camera().looking_at(Vec3::Y * 2.0, Vec3::ZERO, Vec3::NEG_Z)).unwrap();
}
