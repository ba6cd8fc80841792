//! Lights and their shadows.

use std::f32::consts::{PI, TAU};

use fra::glam::{Mat4, Vec3, vec3};
use fra::{Environment, Light, Material, Quality};
use image::codecs::hdr::HdrEncoder;
use image::{Rgb32FImage, RgbImage};

use crate::set::*;
use crate::{Result, shapes};

pub fn traced_light(set: &mut Set) -> Result<RgbImage> {
    set.change(|it| it.ibl_intensity = 0.1)?;
    set.look(vec3(0.0, 1.5, 7.0), vec3(0.0, 1.4, 0.0))?;
    set.floor(paint(CHALK, 0.9))?;
    set.add(block(6.0, 3.0, 0.2).moved(0.0, 0.0, -2.0), paint(CHALK, 0.9))?;
    set.add(block(6.0, 0.2, 6.0).moved(0.0, 3.0, 1.0), paint(CHALK, 0.9))?;
    set.add(block(2.4, 0.02, 1.2).moved(0.0, 2.97, 0.0), glow(vec3(9.0, 8.0, 6.5)))?;
    let glass = Material { transmission: 1.0, thickness: 1.0, ..paint(Vec3::ONE, 0.0) };
    for side in [-1.0, 1.0] {
        set.add(block(0.2, 3.0, 6.0).moved(side * 3.0, 0.0, 1.0), paint(CORAL, 0.9))?;
        set.add(pawn().moved(side * 2.0, 0.0, -0.8), paint(CHALK, 0.5))?;
        set.add(ball(0.55).moved(side * 0.75, 0.0, -0.9), metal(Vec3::splat(0.9), 0.0))?;
        set.add(ball(0.4).moved(side * 1.3, 0.0, 0.9), glass)?;
    }
    set.compare(|it| it.set_lighting_quality(Quality::Off))
}

pub fn shadows(set: &mut Set) -> Result<RgbImage> {
    set.change(|it| it.lighting_quality = Quality::Off)?;
    set.night()?;
    set.look(vec3(0.0, 6.0, 9.0), vec3(0.0, 0.3, 0.0))?;
    set.floor(paint(CHALK, 0.9))?;
    let posts = (0..9).map(|post| turned(block(0.2, 0.8, 0.2).moved(0.9, 0.0, 0.0), post as f32 * TAU / 9.0));
    set.add(posts.collect::<shapes::Shape>().moved(-2.2, 0.0, 0.0), paint(CHALK, 0.6))?;
    set.add(knot().moved(1.8, 0.0, 0.3), paint(CHALK, 0.4))?;
    set.light(Light::point(vec3(-2.2, 1.0, 0.0), vec3(1.0, 0.45, 0.15), 8.0, 14.0))?;
    set.light(Light::spot(vec3(0.8, 5.0, 4.5), vec3(0.28, -1.0, -1.0), vec3(0.35, 0.65, 1.0), 20.0, 0.24, 0.3, 220.0))?;
    set.shoot()
}

/// Dusk, with two bright panels for highlights.
pub fn dusk(set: &mut Set) -> Result<()> {
    let map = Rgb32FImage::from_fn(256, 128, |x, y| {
        let (around, height) = ((x as f32 + 0.5) / 256.0, ((y as f32 + 0.5) / 128.0 * PI).cos());
        let sky = vec3(1.7, 0.75, 0.35).lerp(vec3(0.15, 0.35, 0.9), height.abs().powf(0.45));
        let is_panel =
            (0.35..0.7).contains(&height) && [0.13, 0.8].iter().any(|middle| (around - middle).abs() < 0.045);
        let ground = vec3(0.1, 0.085, 0.09).lerp(sky * 0.5, (height * 7.0).exp());
        (if is_panel {
            Vec3::splat(14.0)
        } else if height > 0.0 {
            sky
        } else {
            ground
        })
        .to_array()
        .into()
    });
    set.change(|it| it.ibl_intensity = 0.8)?;
    let mut file = Vec::new();
    map.write_with_encoder(HdrEncoder::new(&mut file))?;
    Ok(set.renderer.set_environment(&Environment::Memory(&file))?)
}

pub fn environment(set: &mut Set) -> Result<RgbImage> {
    dusk(set)?;
    set.look(vec3(0.0, 0.0, 7.0), Vec3::ZERO)?;
    for step in 0..5 {
        let (x, roughness) = ((step - 2) as f32 * 1.25, 0.04 + step as f32 * 0.2);
        set.add(ball(0.55).moved(x, 0.1, 0.0), metal(vec3(0.95, 0.93, 0.88), roughness))?;
        set.add(ball(0.55).moved(x, -1.2, 0.0), paint(TEAL, roughness))?;
    }
    set.shoot()
}

pub fn area_lights(set: &mut Set) -> Result<RgbImage> {
    set.night()?;
    set.look(vec3(0.0, 2.4, 8.0), vec3(0.0, 0.4, 0.0))?;
    set.floor(metal(Vec3::splat(0.55), 0.28))?;
    set.add(ball(0.55).moved(-1.05, 0.0, -0.5), paint(CHALK, 0.5))?;
    set.add(ball(0.55).moved(1.05, 0.0, -0.5), metal(Vec3::splat(0.9), 0.15))?;
    for (side, color) in [(-1.0, vec3(1.0, 0.12, 0.2)), (0.0, vec3(1.0, 0.7, 0.35)), (1.0, vec3(0.1, 0.45, 1.0))] {
        let place =
            Mat4::from_translation(vec3(side * 2.6, 1.15, side.abs() * 2.4 - 2.2)) * Mat4::from_rotation_y(side * -1.3);
        let (normal, tangent) = (place.z_axis.truncate(), place.x_axis.truncate());
        set.add(shapes::cube(vec3(1.4, 1.8, 0.02)).transformed(place), glow(color * 5.0))?;
        set.light(Light::area(place.w_axis.truncate() + normal * 0.02, normal, tangent, 0.7, 0.9, color, 5.0))?;
    }
    set.shoot()
}
