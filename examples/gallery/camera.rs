//! The lens, the shutter and grading.

use fra::glam::{Mat4, Vec3, vec3};
use fra::*;
use image::RgbImage;

use crate::Result;
use crate::set::*;

pub fn focus(set: &mut Set) -> Result<RgbImage> {
    set.chequered_floor()?;
    set.sun()?;
    for (index, color) in (0..6u8).map(f32::from).zip([TEAL, CORAL, GOLD, BLUE].into_iter().cycle()) {
        set.add(pawn().moved(1.3 * index - 1.5, 0.0, 2.8 - 2.8 * index), paint(color, 0.3))?;
    }
    set.look(vec3(0.0, 1.9, 7.0), vec3(0.0, 1.1, 0.0))?;
    set.renderer.set_camera(&Camera { aperture: 0.3, focus_distance: 7.0, ..set.renderer.camera() })?;
    set.shoot()
}

pub fn motion(set: &mut Set) -> Result<RgbImage> {
    set.chequered_floor()?;
    set.sun()?;
    set.add(pawn().moved(-2.2, 0.0, 0.0), paint(TEAL, 0.4))?;
    let (flying, spinning) =
        (set.add(ball(0.5), paint(CORAL, 0.4))?, set.add(knot().moved(0.0, -1.04, 0.0), paint(GOLD, 0.4))?);
    set.change(|it| (it.accumulate, it.motion_blur) = (false, 1.0))?;
    let scene = set.scene.clone();
    let left = std::cell::Cell::new(FRAMES as f32);
    set.shoot_with(|_| {
        let frames = left.replace(left.get() - 1.0) - 2.0;
        scene.set_transform(flying, Mat4::from_translation(vec3(-0.5 - 0.55 * frames, 0.6, 0.5)))?;
        scene
            .set_transform(spinning, Mat4::from_translation(vec3(1.7, 1.1, 0.0)) * Mat4::from_rotation_z(0.35 * frames))
    })
}

/// ACES, AgX, and AgX with a warm balance and more contrast.
pub fn grading(set: &mut Set) -> Result<RgbImage> {
    set.chequered_floor()?;
    set.sun()?;
    for x in [-2.3, 0.0, 2.3] {
        set.add(pawn().moved(x, 0.0, 0.0), paint(CORAL, 0.4))?;
        set.add(ball(0.2).moved(x * 0.85 - 0.5, 0.0, 1.0), glow(Vec3::Z * 6.0))?;
        set.add(ball(0.2).moved(x * 0.85 + 0.5, 0.0, 1.0), glow(Vec3::X * 6.0))?;
    }
    let mut looks = vec![set.shoot()?];
    set.change(|it| it.tone_mapping = ToneMapping::Agx)?;
    looks.push(set.shoot()?);
    set.change(|it| (it.white_temperature, it.contrast, it.saturation) = (14_000.0, 1.4, 1.2))?;
    looks.push(set.shoot()?);
    Ok(side_by_side(&looks))
}
