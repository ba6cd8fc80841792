//! Volumetric fog, the physical sky and particles.

use fra::glam::{Mat4, Vec3, vec3};
use fra::*;
use image::RgbImage;

use crate::Result;
use crate::set::*;

pub fn shafts(set: &mut Set) -> Result<RgbImage> {
    set.floor(paint(CHALK, 0.8))?;
    let pillars = (-8..=8).map(|index| block(2.4, 5.0, 0.3).moved(index as f32 * 3.4, 0.0, -3.0));
    let walls = [block(40.0, 1.9, 0.3).moved(0.0, 0.0, -3.0), block(40.0, 0.3, 24.0).moved(0.0, 3.4, 9.0)];
    set.add(pillars.chain(walls).collect(), paint(CHALK * 0.25, 0.9))?;
    set.add(pawn().moved(2.3, 0.0, -0.4), paint(CORAL, 0.4))?;
    set.light(Light::directional(vec3(0.3, -0.5, 1.0), vec3(1.0, 0.85, 0.6), 30.0))?;
    set.change(|it| {
        (it.volumetric_density, it.volumetric_height, it.volumetric_falloff, it.ibl_intensity) = (0.06, 3.4, 5.0, 0.1)
    })?;
    set.look(vec3(10.0, 1.6, 3.0), vec3(1.0, 1.5, -1.0))?;
    set.shoot()
}

/// Four hours of a day, side by side.
pub fn sky(set: &mut Set) -> Result<RgbImage> {
    set.add(crate::shapes::plane(60_000.0, 60_000.0), paint(vec3(0.2, 0.25, 0.12), 1.0))?;
    let tower = |index: u32| {
        let distance = 300.0 * 1.55f32.powi((index % 9) as i32);
        block(0.04 * distance, 0.07 * distance, 20.0).moved((index as f32 / 36.0 - 0.49) * distance, 0.0, -distance)
    };
    set.add((0..36).map(tower).collect(), paint(CHALK * 0.5, 0.9))?;
    set.look(vec3(0.0, 8.0, 0.0), vec3(0.0, 22.0, -100.0))?;
    let mut hours = Vec::new();
    for (to_sun, exposure) in
        [([-0.5, 1.0, 0.5], 1.6), ([1.0, 0.25, 0.1], 2.5), ([0.12, 0.035, -1.0], 1.0), ([0.3, -0.08, -1.0], 40.0)]
    {
        set.renderer.set_environment(&Environment::Atmosphere(Atmosphere { to_sun, ..Default::default() }))?;
        set.change(|it| (it.exposure, it.draw_distance) = (exposure, 40_000.0))?;
        hours.push(set.shoot()?);
    }
    Ok(side_by_side(&hours))
}

pub fn particles(set: &mut Set) -> Result<RgbImage> {
    set.floor(paint(CHALK * 0.5, 0.7))?;
    set.add(block(0.9, 0.5, 0.9).moved(0.9, 0.0, 0.3), paint(TEAL, 0.5))?;
    set.night()?;
    set.light(Light::point(vec3(-1.7, 0.6, 0.0), vec3(1.0, 0.45, 0.12), 20.0, 4.0))?;
    set.light(Light::directional(vec3(-0.5, -0.6, 0.6), vec3(0.5, 0.65, 1.0), 2.0))?;
    set.change(|it| it.accumulate = false)?;
    set.renderer.set_time_step(1.0 / 60.0)?;
    let at =
        |x: f32, y: f32| (Mat4::from_translation(vec3(x, y, 0.0)) * Mat4::from_scale(Vec3::splat(0.5))).to_cols_array();
    let key = |age, width, color| ParticleKey { age, width, color, ..Default::default() };
    let glow = Emitter { additive: true, lit: false, ..Default::default() };
    let flames = Emitter {
        transform: at(-1.7, 0.1),
        shape: EmitterShape::Disc,
        rate: 250.0,
        lifetime: [0.4, 1.0],
        turbulence: 3.0,
        width: [0.2, 0.4],
        ..glow
    };
    let smoke = Emitter {
        transform: at(-1.7, 0.9),
        rate: 30.0,
        warm_up: 4.0,
        lifetime: [3.0; 2],
        drag: 1.0,
        wind: [0.6, 0.45, 0.0],
        turbulence: 1.2,
        width: [0.4, 0.7],
        ..Default::default()
    };
    let sparks = Emitter {
        transform: at(1.9, 0.3),
        rate: 1200.0,
        speed: [2.0, 6.0],
        spread: 0.5,
        gravity: [0.0, -14.0, 0.0],
        width: [0.012; 2],
        stretch: 0.03,
        bounces: true,
        ..glow
    };
    let ribbon = Emitter {
        transform: at(0.0, 0.1),
        rate: 40.0,
        warm_up: 2.0,
        lifetime: [2.0; 2],
        spread: 0.0,
        turbulence: 2.0,
        ribbon: true,
        ..glow
    };
    for (emitter, keys) in [
        (flames, &[key(0.0, 1.0, [2.0, 0.7, 0.1, 0.5]), key(1.0, 0.3, [1.5, 0.1, 0.0, 0.0])][..]),
        (
            smoke,
            &[
                key(0.0, 0.6, [0.8, 0.8, 0.8, 0.0]),
                key(0.15, 1.0, [0.8, 0.8, 0.8, 0.35]),
                key(1.0, 2.2, [0.8, 0.8, 0.8, 0.0]),
            ],
        ),
        (sparks, &[key(0.0, 1.0, [6.0, 4.0, 1.5, 1.0]), key(1.0, 1.0, [4.0, 0.6, 0.0, 0.3])]),
        (ribbon, &[key(0.0, 0.5, [0.2, 1.5, 3.0, 1.0]), key(1.0, 2.0, [1.0, 0.2, 3.0, 0.0])]),
    ] {
        let id = set.renderer.add_emitter(&emitter)?;
        set.renderer.set_emitter_curve(id, keys)?;
    }
    set.look(vec3(0.0, 2.2, 7.0), vec3(0.0, 1.1, 0.0))?;
    set.shoot()
}
