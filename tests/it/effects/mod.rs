//! The stages between lighting and the finished picture, and ambient occlusion, the air and particles.

mod bloom;
mod composite;
mod deformed;
mod fog;
mod grading;
mod lens;
mod particles;
mod sky;
mod ssao;
mod taa;
mod volumetric;

use fra::glam::{Mat4, Vec3, vec3};
use fra::*;

use crate::support::rig::*;

const PRESETS: [Quality; 4] = [Quality::Low, Quality::Medium, Quality::High, Quality::Ultra];

/// The frame without rays, the default one, and the ray tracer's.
fn each_frame() -> [RenderSettings; 3] {
    let traced = RenderSettings { lighting_quality: Quality::High, ..plain_settings() };
    [plain_settings(), traced, RenderSettings { renderer: RendererKind::RayTraced, ..traced }]
}

/// It faces the camera and fills the picture.
fn add_wall(rig: &Rig, material: &Material, z: f32) -> InstanceId {
    rig.add(&Shape::quad(), material, placed(Vec3::Z * z, Vec3::splat(30.0)))
}

#[track_caller]
fn assert_within(got: f32, expected: f32, share: f32) {
    assert!((got - expected).abs() <= share * expected.abs(), "{got} is not within {share} of {expected}");
}

fn glowing(radiance: Vec3) -> Material {
    Material { emissive: radiance.into(), ..lambert(Vec3::ZERO) }
}

/// Renders a frame, and returns its finished picture, from 0 to 255.
fn finished(rig: &mut Rig) -> Picture {
    let width = rig.render().width;
    let bytes = rig.renderer.read_rgba8().unwrap();
    Picture { width, pixels: bytes.as_chunks::<4>().0.iter().map(|pixel| pixel.map(f32::from).into()).collect() }
}

fn after_frames(rig: &mut Rig, count: u32) -> Picture {
    (1..count).for_each(|_| rig.frame());
    rig.render()
}

/// Another renderer's picture of the same scene and view.
fn picture_with(rig: &Rig, accumulate: bool) -> Picture {
    let mut other = Rig::sharing(
        &rig.engine,
        &rig.scene,
        &RenderSettings { accumulate, taa_quality: Quality::Off, ..rig.renderer.settings() },
    );
    other.renderer.set_camera(&rig.renderer.camera()).unwrap();
    after_frames(&mut other, if accumulate { 32 } else { 1 })
}

#[test]
fn presets_and_sizes_change_while_running_and_leave_nothing_behind() {
    let settings = RenderSettings { auto_exposure: true, shadow_map_resolution: 64, ..Default::default() };
    let mut rig = Rig::new(&settings);
    rig.add(&Shape::floor(), &Material::default(), placed(Vec3::NEG_Y, Vec3::splat(4.0)));
    rig.add(&Shape::sphere(16), &Material::default(), Mat4::IDENTITY);
    let first = finished(&mut rig);

    let qualities = [Quality::Off, Quality::Low, Quality::Medium, Quality::High, Quality::Ultra];
    for (step, (width, height)) in
        [(1, 1), (33, 2), (33, 2), (67, 51), (67, 51), (67, 51), (5, 130)].into_iter().enumerate()
    {
        rig.renderer.resize(width, height).unwrap();
        rig.change(|it| {
            (it.ssao_quality, it.taa_quality, it.bloom_quality) =
                (qualities[step % 5], qualities[(step + 1) % 5], qualities[(step + 3) % 5]);
            (it.auto_exposure, it.accumulate) = (step % 3 != 1, step == 5);
        });
        assert!(after_frames(&mut rig, 2).mean().min_element() > 0.05);
    }
    rig.renderer.resize(WIDTH, HEIGHT).unwrap();
    rig.renderer.set_settings(&settings).unwrap();
    assert!(finished(&mut rig) == first);
}
