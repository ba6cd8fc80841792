//! Shading, against integrals that are worked out here by brute force.

mod area;
mod brdf;
mod environment;

use std::f32::consts::{PI, TAU};
use std::io::Cursor;

use fra::glam::{Mat4, Vec3, vec3};
use fra::*;
use image::{ImageFormat, Rgb32FImage};

use crate::support::rig::*;

/// The direction of a point of an equirectangular map.
fn direction_at(u: f32, v: f32) -> Vec3 {
    let (azimuth, polar) = ((u - 0.5) * TAU, v * PI);
    vec3(polar.sin() * azimuth.sin(), polar.cos(), -polar.sin() * azimuth.cos())
}

fn panorama(width: u32, radiance: impl Fn(Vec3) -> Vec3) -> Rgb32FImage {
    let height = width / 2;
    let along = |x: u32, y: u32| direction_at((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
    Rgb32FImage::from_fn(width, height, |x, y| radiance(along(x, y)).to_array().into())
}

fn encoded(map: &Rgb32FImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    map.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// A rig that is lit by a map, and shows it.
fn surrounded_by(map: &Rgb32FImage) -> Rig {
    let mut rig =
        Rig::new(&RenderSettings { ibl_intensity: 1.0, background: Background::Environment, ..plain_settings() });
    rig.renderer.set_environment(&Environment::Memory(&encoded(map, ImageFormat::OpenExr))).unwrap();
    rig
}

fn metal(roughness: f32) -> Material {
    Material { metallic: 1.0, roughness, ..Default::default() }
}

/// Single-scattering GGX with no Fresnel, times the light's cosine, as textbooks write it.
fn ggx(normal: Vec3, to_viewer: Vec3, to_light: Vec3, roughness: f32) -> f32 {
    let (alpha_squared, view, light) = (roughness.powi(4), normal.dot(to_viewer), normal.dot(to_light));
    let half = normal.dot((to_viewer + to_light).normalize());
    let density = alpha_squared / (PI * (half * half * (alpha_squared - 1.0) + 1.0).powi(2));
    let lambda = |cosine: f32| ((1.0 + alpha_squared * (1.0 / (cosine * cosine) - 1.0)).sqrt() - 1.0) / 2.0;
    if light > 0.0 { density / (1.0 + lambda(view) + lambda(light)) / (4.0 * view) } else { 0.0 }
}

/// The integral of [`ggx`] around +Y, which a white metal's reflection is divided by.
fn ggx_albedo(to_viewer: Vec3, roughness: f32) -> f32 {
    const STEPS: u32 = 128;
    let cells = (0..STEPS).flat_map(|x| {
        (0..STEPS).map(move |y| ((x as f32 + 0.5) / STEPS as f32, (y as f32 + 0.5) / STEPS as f32 / 2.0))
    });
    let sum: f32 = cells.map(|(u, v)| ggx(Vec3::Y, to_viewer, direction_at(u, v), roughness) * (v * PI).sin()).sum();
    sum * PI * PI / (STEPS * STEPS) as f32
}

/// What the camera sees of a floor's origin from a direction.
fn floor_seen_from(rig: &mut Rig, material: &Material, to_viewer: Vec3) -> Vec3 {
    // With an odd size, a pixel's centre lies on the camera's axis.
    rig.renderer.resize(9, 9).unwrap();
    rig.scene.clear();
    rig.add(&Shape::floor(), material, Mat4::IDENTITY);
    rig.look(to_viewer * 5.0, Vec3::ZERO);
    rig.render().center().truncate()
}

#[track_caller]
fn assert_within(got: f32, expected: f32, share: f32, case: impl std::fmt::Debug) {
    assert!((got - expected).abs() <= share * expected, "{case:?}: {got} is not within {share} of {expected}");
}
