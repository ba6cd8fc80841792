//! What is computed from the picture.

use std::f32::consts::TAU;

use fra::glam::{Mat4, Vec2, Vec3, vec3};
use fra::{Background, Light, Quality};
use image::RgbImage;

use crate::set::*;
use crate::{Result, shapes};

pub fn ssao(set: &mut Set) -> Result<RgbImage> {
    // A light colour would bounce much of the light back into the corners.
    let clay = paint(vec3(0.2, 0.17, 0.14), 1.0);
    set.change(|it| it.lighting_quality = Quality::Off)?;
    set.change(|it| (it.ambient, it.ibl_intensity, it.ssao_radius, it.ssao_intensity) = ([2.2; 3], 2.0, 1.2, 2.0))?;
    set.look(vec3(0.0, 4.0, 7.0), vec3(0.0, 0.5, 0.0))?;
    set.floor(clay)?;
    set.add(block(20.0, 4.0, 1.0).moved(0.0, 0.0, -1.9), clay)?;
    for side in [-1.0, 1.0] {
        let steps =
            (1..4).map(|step| block(1.4, step as f32 * 0.35, 0.6).moved(side * 2.5, 0.0, 0.7 - step as f32 * 0.6));
        set.add(steps.collect(), clay)?;
        set.add(pawn().moved(side * 0.95, 0.0, -0.8), clay)?;
        set.add(ball(0.45).moved(side * 1.45, 0.0, 0.7), clay)?;
    }
    set.compare(|it| it.ssao_quality = Quality::Off)
}

pub fn taa(set: &mut Set) -> Result<RgbImage> {
    set.change(|it| it.accumulate = false)?;
    set.sun()?;
    set.look(vec3(0.0, 1.2, 7.0), vec3(0.0, 1.3, 0.0))?;
    set.floor(paint(TEAL * 0.5, 0.9))?;
    let spoke = |spoke| block(0.035, 2.6, 0.035).transformed(Mat4::from_rotation_z((spoke as f32 + 0.5) * TAU / 56.0));
    set.add((0..56).map(spoke).collect::<shapes::Shape>().moved(0.0, 0.3, 0.0), paint(Vec3::splat(0.02), 0.8))?;
    let rim = shapes::tube(0.09, 96, 12, |t| (Vec2::from_angle(t * TAU) * 2.6).extend(0.0));
    set.add(rim.moved(0.0, 0.3, 0.0), paint(CORAL, 0.4))?;
    set.add(ball(0.4).moved(0.0, -0.1, 0.0), paint(CORAL, 0.4))?;
    set.compare(|it| it.taa_quality = Quality::Off)
}

pub fn bloom(set: &mut Set) -> Result<RgbImage> {
    set.night()?;
    set.change(|it| it.bloom_intensity = 0.1)?;
    set.look(vec3(0.0, 1.8, 7.0), vec3(0.0, 0.9, 0.0))?;
    set.floor(paint(Vec3::splat(0.2), 0.7))?;
    for side in [-1.0, 1.0] {
        for (radius, color) in [(1.0, vec3(1.0, 0.04, 0.25)), (0.55, vec3(0.04, 0.4, 1.0))] {
            let ring = shapes::tube(0.035, 64, 8, |t| (Vec2::from_angle(t * TAU) * radius).extend(0.0));
            set.add(ring.moved(side * 1.7, 1.2, 0.0), glow(color * 40.0))?;
            set.renderer.add_light(&Light::point(vec3(side * 1.7, 1.2, 0.0), color, 6.0, 3.0))?;
        }
    }
    set.compare(|it| it.bloom_quality = Quality::Off)
}

pub fn fog(set: &mut Set) -> Result<RgbImage> {
    set.sun()?;
    set.change(|it| {
        (it.fog_color, it.fog_density, it.fog_start) = ([0.9, 0.7, 0.55], 0.04, 7.0);
        (it.background, it.background_color) = (Background::Color, [0.9, 0.7, 0.55, 1.0]);
    })?;
    set.look(vec3(0.5, 1.3, 8.0), vec3(0.0, 1.5, 0.0))?;
    set.floor(paint(vec3(0.2, 0.2, 0.17), 0.9))?;
    let gate = [
        block(0.25, 2.8, 0.25).moved(-1.7, 0.0, 0.0),
        block(0.25, 2.8, 0.25).moved(1.7, 0.0, 0.0),
        block(4.6, 0.25, 0.35).moved(0.0, 2.8, 0.0),
    ];
    let gates = (0..16).flat_map(|step| gate.clone().map(|part| part.moved(0.0, 0.0, step as f32 * -4.0)));
    set.add(gates.collect(), paint(vec3(0.6, 0.04, 0.02), 0.6))?;
    set.shoot()
}
