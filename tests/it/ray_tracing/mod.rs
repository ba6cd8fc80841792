//! The ray tracer, against formulas and against the rasterizer.

mod camera;
mod denoiser;
mod lights;
mod materials;
mod structures;

use fra::glam::{Mat4, Vec3};
use fra::*;

use crate::support::rig::{Picture, Rig, Shape, lambert, placed, plain_settings};

/// Plain radiance, traced without the denoiser.
fn traced_settings() -> RenderSettings {
    RenderSettings { renderer: RendererKind::RayTraced, denoise: false, ..plain_settings() }
}

/// A small picture, for tests that average many frames.
fn small_rig(settings: &RenderSettings) -> Rig {
    let mut rig = Rig::new(settings);
    rig.renderer.resize(48, 36).unwrap();
    rig
}

fn average(rig: &mut Rig, frames: u32) -> Picture {
    rig.change(|settings| settings.accumulate = true);
    (0..frames).for_each(|_| rig.frame());
    rig.radiance()
}

/// The mean colour of the 5x5 pixels around a point.
fn around(rig: &Rig, picture: &Picture, point: Vec3) -> Vec3 {
    let (x, y) = rig.pixel_of(point);
    (0..25).map(|tap| picture.at(x + tap % 5 - 2, y + tap / 5 - 2).truncate()).sum::<Vec3>() / 25.0
}

/// A floor of albedo 0.5 through the origin.
fn add_floor(rig: &Rig) -> InstanceId {
    rig.add(&Shape::floor(), &lambert(Vec3::splat(0.5)), Mat4::from_scale(Vec3::splat(20.0)))
}

fn add_card(rig: &Rig, material: &Material, position: Vec3, half_size: f32) -> InstanceId {
    rig.add(&Shape::quad(), material, placed(position, Vec3::splat(half_size)))
}

fn mirror() -> Material {
    Material { metallic: 1.0, roughness: 0.0, ..Default::default() }
}

fn glass(thickness: f32) -> Material {
    Material { transmission: 1.0, roughness: 0.0, thickness, ..Default::default() }
}

/// Black and white squares, so many to a side.
fn checkers(rig: &Rig, side: u32) -> TextureRef {
    let bytes: Vec<u8> = (0..side * side).flat_map(|texel| [255 * ((texel + texel / side) % 2) as u8; 4]).collect();
    let data = TextureData {
        width: side,
        height: side,
        format: TextureFormat::Rgba8,
        color_space: ColorSpace::Linear,
        mip_levels: 0,
        bytes: &bytes,
        ..TextureData::default()
    };
    TextureRef { mag_filter: Filter::Nearest, ..rig.engine.create_texture(&data).unwrap().into() }
}
