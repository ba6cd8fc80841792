//! Particles, fog, the sky and the lens.

use fra::glam::{Mat4, Vec3, vec3};
use fra::*;

use crate::yard::{Step, Yard};

fn with_emitter(yard: &mut Yard, emitter: &Emitter) -> Result<Step> {
    yard.renderer.add_emitter(&Emitter { warm_up: 9.0, lifetime: [2.0; 2], ..*emitter })?;
    Ok(Box::new(|_, _| Ok(())))
}

fn with_settings(yard: &mut Yard, change: impl FnOnce(RenderSettings) -> RenderSettings) -> Result<Step> {
    yard.renderer.set_settings(&change(yard.renderer.settings()))?;
    Ok(Box::new(|_, _| Ok(())))
}

/// Each is two to four pixels wide, and all are in view.
pub fn sparks(yard: &mut Yard) -> Result<Step> {
    let transform = (Mat4::from_translation(Vec3::Y * 1.5) * Mat4::from_scale(vec3(8.0, 0.1, 4.0))).to_cols_array();
    let fountain = Emitter {
        transform,
        shape: EmitterShape::Box,
        rate: 500_000.0,
        speed: [1.0, 2.5],
        gravity: [0.0, -1.5, 0.0],
        ..Default::default()
    };
    with_emitter(
        yard,
        &Emitter { width: [0.015, 0.025], color: [2.0, 0.7, 0.1, 1.0], additive: true, lit: false, ..fountain },
    )
}

/// Each is lit, and half as high as the picture.
pub fn smoke(yard: &mut Yard) -> Result<Step> {
    let transform = Mat4::from_translation(Vec3::Y * 2.0).to_cols_array();
    with_emitter(
        yard,
        &Emitter {
            transform,
            rate: 100.0,
            speed: [0.3; 2],
            width: [5.0; 2],
            color: [1.0, 1.0, 1.0, 0.02],
            ..Default::default()
        },
    )
}

pub fn fog(yard: &mut Yard) -> Result<Step> {
    with_settings(yard, |settings| RenderSettings { volumetric_density: 0.05, ..settings })
}

pub fn sky(_: &mut Yard) -> Result<Step> {
    Ok(Box::new(|yard, frame| {
        let to_sun = [1.0, 1.0 - frame as f32 / 200.0, 0.0];
        yard.renderer.set_environment(&Environment::Atmosphere(Atmosphere { to_sun, ..Default::default() }))
    }))
}

pub fn depth_of_field(yard: &mut Yard) -> Result<Step> {
    yard.renderer.set_camera(&Camera { aperture: 0.4, focus_distance: 9.0, ..yard.renderer.camera() })?;
    Ok(Box::new(|_, _| Ok(())))
}

pub fn motion_blur(yard: &mut Yard) -> Result<Step> {
    with_settings(yard, |settings| RenderSettings { motion_blur: 2.0, ..settings })
}
