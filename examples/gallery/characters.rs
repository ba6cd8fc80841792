//! Layers of animation, and ray casts.

use fra::glam::{Mat4, Vec3, vec3};
use fra::*;
use image::RgbImage;

use crate::Result;
use crate::set::*;

const IDLE: u32 = 0;
const WALK: u32 = 1;
const RUN: u32 = 2;
const AIM: u32 = 3;

/// Between standing at a speed of 0 and running at 2.
fn robot(set: &Set, x: f32, speed: f32) -> Result<Placement> {
    let model =
        Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/models/robot.gltf"), &LoadOptions::default())?;
    let mut robot = model.place(
        set.renderer.engine(),
        &set.scene,
        Mat4::from_translation(Vec3::X * x) * Mat4::from_rotation_y(1.0),
    )?;
    robot.set_layer(0, &AnimationLayer { blend: [speed, 0.0], ..Default::default() })?;
    robot.set_blend_space(
        0,
        &[IDLE, WALK, RUN].map(|clip| BlendPoint { clip, position: [clip as f32, 0.0], ..Default::default() }),
    )?;
    robot.set_root_motion(model.find_node("Hips"), false)?;
    robot.set_layer_phase(0, 0.25)?;
    robot.update(0.0)?;
    Ok(robot)
}

fn node(robot: &Placement, name: &str) -> Result<u32> {
    Ok(robot.model().find_node(name).ok_or("the robot lacks a joint")? as u32)
}

pub fn robots(set: &mut Set) -> Result<RgbImage> {
    set.floor(paint(CHALK, 0.9))?;
    set.sun()?;
    robot(set, -2.3, 1.0)?;
    robot(set, -1.0, 2.0)?;
    let mut aiming = robot(set, 0.3, 1.6)?;
    aiming.set_layer(1, &AnimationLayer { clip: AIM, ..Default::default() })?;
    aiming.set_layer_mask(1, node(&aiming, "RightArm")? as usize, 1.0)?;
    aiming.update(0.0)?;
    let (mut reaching, lamp) = (robot(set, 1.8, 0.0)?, vec3(2.35, 1.85, 0.25));
    set.add(block(0.6, 0.4, 0.6).moved(2.3, 0.0, 0.3), paint(TEAL, 0.5))?;
    set.add(ball(0.08).moved(lamp.x + 0.08, lamp.y, lamp.z), paint(GOLD, 0.3))?;
    for (name, target, bend) in
        [("RightFoot", vec3(2.15, 0.48, 0.35), [1.0, 1.0, 0.6]), ("LeftHand", lamp, [0.0, -1.0, 0.0])]
    {
        reaching.reach(&Reach { node: node(&reaching, name)?, target: target.into(), bend, ..Default::default() })?;
    }
    reaching.look_at(&LookAt { node: node(&reaching, "Head")?, target: lamp.into(), ..Default::default() })?;
    set.look(vec3(0.0, 1.9, 6.5), vec3(0.0, 0.95, 0.0))?;
    set.shoot()
}

/// A fan of rays, each with the normal where it ends.
pub fn rays(set: &mut Set) -> Result<RgbImage> {
    set.floor(paint(CHALK * 0.3, 0.9))?;
    set.sun()?;
    robot(set, 1.8, 2.0)?;
    set.add(ball(0.55).moved(-0.2, 0.0, 0.0), paint(BLUE, 0.4))?;
    let origin = vec3(-2.6, 2.0, 0.0);
    let fan = (0..16).map(|step| Ray {
        origin: origin.into(),
        direction: [1.0, -0.06 - 0.05 * step as f32, 0.0],
        ..Default::default()
    });
    let hits = RayCaster::new(set.renderer.engine(), &set.scene).cast_many(&Vec::from_iter(fan))?;
    set.look(vec3(-0.6, 2.2, 6.5), vec3(0.0, 1.0, 0.0))?;
    set.shoot_with(|draw| {
        hits.iter().flatten().try_for_each(|hit| {
            let (end, line) = (Vec3::from(hit.position), |color| LineStyle { color, width: 1.0, ..Default::default() });
            draw.world_line(origin, end, &line([1.0, 0.7, 0.1, 0.6]))?;
            draw.world_line(end, end + Vec3::from(hit.normal) * 0.25, &line([0.2, 1.0, 0.4, 1.0]))
        })
    })
}
