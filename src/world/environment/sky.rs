//! The procedural sky: a clear day over grey ground that fades into haze.
//!
//! Its sun is a broad glow. That models shapes like a photographer's key light, and does not quarrel
//! with a scene's own sun, or show that the environment casts no shadows in the rasterizer.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use image::Rgb32FImage;

use super::panorama::Panorama;

const WIDTH: u32 = 256;
const ZENITH: Vec3 = vec3(0.2, 0.38, 0.78);
const HORIZON: Vec3 = vec3(0.67, 0.86, 1.1);
const GROUND: Vec3 = vec3(0.16, 0.16, 0.155);
/// High, to the left and behind a camera that looks along -Z, so that the three faces which a framing camera
/// sees of a box all differ.
const TO_SUN: Vec3 = vec3(-0.36, 0.75, 0.555);
/// With the blue of the sky, it is white on what faces up or forwards.
const SUNLIGHT: Vec3 = vec3(1.0, 0.86, 0.58);

pub(super) fn panorama() -> Panorama {
    let azimuths: Vec<_> = (0..WIDTH).map(|x| (((x as f32 + 0.5) / WIDTH as f32 - 0.5) * TAU).sin_cos()).collect();
    let mut texels = Rgb32FImage::new(WIDTH, WIDTH / 2);
    for (y, row) in texels.rows_mut().enumerate() {
        let (radius, height) = ((y as f32 + 0.5) / (WIDTH / 2) as f32 * PI).sin_cos();
        let (base, open) = gradient(height);
        for (texel, (sine, cosine)) in row.zip(&azimuths) {
            let from_sun = 1.0 - TO_SUN.dot(vec3(radius * sine, height, -radius * cosine));
            let glow = 26.0 * (-70.0 * from_sun).exp() + (-3.0 * from_sun).exp();
            texel.0 = (base + SUNLIGHT * (glow * open)).into();
        }
    }
    Panorama { texels, finest_alpha: 1.0 / 8.0 }
}

/// The radiance at a direction's height without the sun, and how much of it is sky.
fn gradient(height: f32) -> (Vec3, f32) {
    let sky = ZENITH.lerp(HORIZON, (-6.0 * height.max(0.0)).exp());
    let ground = GROUND.lerp(HORIZON, 0.75 * (4.5 * height.min(0.0)).exp());
    let open = 0.5 + 0.5 * (25.0 * height).tanh();
    (ground.lerp(sky, open), open)
}
