//! The showcase's materials, and the textures that are painted for them.

use std::f32::consts::TAU;

use fra::glam::{Vec2, Vec3, vec3};
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::gltf_writer::GltfWriter;

/// The V at which the coves' and the night's gradients end.
pub const GRADIENT_END: f32 = 0.5;

/// Each material's index.
pub struct Finishes {
    pub parquet: usize,
    pub marble: usize,
    pub velvet: usize,
    pub plaster: usize,
    pub gold: usize,
    pub brass: usize,
    pub copper: usize,
    pub mirror: usize,
    pub glass: usize,
    pub amber_glass: usize,
    pub black_lacquer: usize,
    pub red_lacquer: usize,
    pub jade: usize,
    pub porcelain: usize,
    pub bulb: usize,
    pub halo: usize,
    /// The lit coves of the arches, from the outermost.
    pub coves: [usize; 4],
    pub night: usize,
}

fn plain(color: Vec3, metallic: f32, roughness: f32) -> Value {
    let base = color.extend(1.0).to_array();
    json!({ "pbrMetallicRoughness": { "baseColorFactor": base, "metallicFactor": metallic, "roughnessFactor": roughness } })
}

fn extended(mut material: Value, extension: &str, fields: Value) -> Value {
    material["extensions"][format!("KHR_materials_{extension}")] = fields;
    material
}

fn coated(material: Value, roughness: f32) -> Value {
    extended(material, "clearcoat", json!({ "clearcoatFactor": 1.0, "clearcoatRoughnessFactor": roughness }))
}

fn matte(color: Vec3) -> Value {
    extended(plain(color, 0.0, 0.9), "specular", json!({ "specularFactor": 0.1 }))
}

fn textured(texture: usize, roughness: f32) -> Value {
    let mut material = plain(Vec3::ONE, 0.0, roughness);
    material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": texture });
    material
}

fn glowing(color: Vec3, strength: f32, texture: Option<usize>) -> Value {
    let mut material = matte(color * 0.06);
    material["emissiveFactor"] = json!(color.to_array());
    if let Some(texture) = texture {
        material["emissiveTexture"] = json!({ "index": texture });
    }
    extended(material, "emissive_strength", json!({ "emissiveStrength": strength }))
}

fn glass(tint: Vec3, thickness: f32) -> Value {
    let clear = extended(plain(Vec3::ONE, 0.0, 0.0), "transmission", json!({ "transmissionFactor": 1.0 }));
    let volume =
        json!({ "thicknessFactor": thickness, "attenuationColor": tint.to_array(), "attenuationDistance": thickness });
    extended(extended(clear, "ior", json!({ "ior": 1.5 })), "volume", volume)
}

impl Finishes {
    pub fn add_to(gltf: &mut GltfWriter) -> Self {
        let parquet = gltf.texture("Parquet", &paint(512, 512, parquet));
        let marble = gltf.texture("Marble", &paint(128, 128, marble));
        let cove = gltf.texture("Cove", &gradient(|down| Vec3::splat(1.0 - 0.85 * down)));
        let night =
            gltf.texture("Night", &gradient(|down| vec3(0.04, 0.07, 0.22).lerp(vec3(0.2, 0.5, 0.72), down.powi(3))));
        let mut velvet = matte(vec3(0.36, 0.008, 0.018));
        velvet["doubleSided"] = json!(true);

        let mut add = |name: &str, mut material: Value| {
            material["name"] = json!(name);
            gltf.add("materials", material)
        };
        let coves = [
            ("Violet cove", vec3(0.16, 0.06, 1.0)),
            ("Blue cove", vec3(0.05, 0.16, 1.0)),
            ("Azure cove", vec3(0.03, 0.36, 1.0)),
            ("Teal cove", vec3(0.04, 0.7, 1.0)),
        ];
        Self {
            parquet: add("Parquet", coated(textured(parquet, 0.5), 0.06)),
            marble: add("Marble", textured(marble, 0.25)),
            velvet: add("Velvet", velvet),
            plaster: add("Dark plaster", matte(vec3(0.07, 0.035, 0.035))),
            gold: add("Gold", plain(vec3(1.0, 0.72, 0.28), 1.0, 0.24)),
            brass: add("Brass", plain(vec3(0.9, 0.62, 0.26), 1.0, 0.38)),
            copper: add("Copper", plain(vec3(0.95, 0.48, 0.32), 1.0, 0.3)),
            mirror: add("Mirror", plain(Vec3::splat(0.95), 1.0, 0.0)),
            glass: add("Glass", glass(vec3(0.94, 0.99, 0.98), 1.0)),
            amber_glass: add("Amber glass", glass(vec3(1.0, 0.6, 0.15), 0.4)),
            black_lacquer: add("Black lacquer", coated(plain(Vec3::splat(0.012), 0.0, 0.4), 0.03)),
            red_lacquer: add("Red lacquer", coated(plain(vec3(0.6, 0.015, 0.01), 0.0, 0.45), 0.03)),
            jade: add("Jade", coated(plain(vec3(0.02, 0.33, 0.2), 0.0, 0.45), 0.03)),
            porcelain: add("Porcelain", coated(plain(vec3(0.8, 0.78, 0.72), 0.0, 0.5), 0.03)),
            bulb: add("Bulb", glowing(vec3(1.0, 0.58, 0.24), 40.0, None)),
            halo: add("Halo", glowing(vec3(1.0, 0.72, 0.42), 30.0, None)),
            coves: coves.map(|(name, color)| add(name, glowing(color, 4.0, Some(cove)))),
            night: add("Night", glowing(Vec3::ONE, 2.4, Some(night))),
        }
    }
}

/// A picture from the sRGB colour at each UV.
fn paint(width: u32, height: u32, color: impl Fn(Vec2) -> Vec3) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| {
        let uv = Vec2::new((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
        Rgb(color(uv).to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
    })
}

/// Runs from V = 0 to [`GRADIENT_END`] and back, so that its ends do not blend where the texture repeats.
fn gradient(color: impl Fn(f32) -> Vec3) -> RgbImage {
    paint(4, 128, |uv| color(1.0 - (1.0 - uv.y / GRADIENT_END).abs()))
}

/// A number from 0 to 1 that looks unrelated to its neighbours'.
fn hash(x: i32, y: i32) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca6b) ^ 0x2545_f491;
    ((mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d) >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from 0 to 1, with a feature to each unit.
fn noise(at: Vec2) -> f32 {
    let (cell, within) = (at.floor().as_ivec2(), at - at.floor());
    let blend = within * within * (3.0 - 2.0 * within);
    let row = |y| hash(cell.x, y) * (1.0 - blend.x) + hash(cell.x + 1, y) * blend.x;
    row(cell.y) * (1.0 - blend.y) + row(cell.y + 1) * blend.y
}

/// Oak boards in chevrons.
fn parquet(uv: Vec2) -> Vec3 {
    const COLUMNS: f32 = 4.0;
    const BOARDS: f32 = 16.0;
    let (column, along) = ((uv.x * COLUMNS) as i32, (uv.x * COLUMNS).fract());
    let slant = if column % 2 == 0 { along } else { 1.0 - along };
    let rows = (uv.y * BOARDS + slant * BOARDS / COLUMNS) % BOARDS;
    let (tone, across) = (hash(column, rows as i32), rows.fract());
    let grain = noise(Vec2::new(along * 3.0 + tone * 50.0, rows * 9.0));
    let joint = (across.min(1.0 - across) * 18.0).min(along.min(1.0 - along) * 90.0).min(1.0);
    vec3(0.27, 0.15, 0.08).lerp(vec3(0.52, 0.34, 0.19), tone * 0.7 + grain * 0.3) * (0.45 + 0.55 * joint)
}

/// White stone with grey veins, which wraps around in U.
fn marble(uv: Vec2) -> Vec3 {
    let at = Vec2::from_angle(uv.x * TAU) * 1.5 + Vec2::new(uv.y * 3.0, uv.y * 2.0);
    let swirl = noise(at) + noise(at * 2.3) * 0.5 + noise(at * 5.1) * 0.25;
    let vein = (1.0 - (swirl * 5.0).sin().abs()).powi(5);
    vec3(0.8, 0.78, 0.74).lerp(vec3(0.42, 0.42, 0.45), vein * 0.7)
}
