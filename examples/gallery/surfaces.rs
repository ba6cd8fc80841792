//! Materials, and meshes that change their shape.

use std::f32::consts::{PI, TAU};

use fra::glam::{Mat4, Vec2, Vec3, vec3};
use fra::{AlphaMode, Material, MeshData, MorphTarget};
use image::RgbImage;

use crate::lighting::dusk;
use crate::set::*;
use crate::{Result, shapes};

pub fn transparency(set: &mut Set) -> Result<RgbImage> {
    set.sun()?;
    set.floor(paint(Vec3::splat(0.25), 0.9))?;
    set.add(pawn().moved(0.0, 0.0, -1.2), paint(CHALK, 0.4))?;
    let veil = |color: Vec3| Material {
        base_color: color.extend(0.55).into(),
        alpha_mode: AlphaMode::Blend,
        ..paint(color, 0.3)
    };
    for (x, angle, color) in [(-1.2, 0.5, CORAL), (0.0, -0.5, GOLD), (1.2, 0.5, BLUE)] {
        set.add(turned(block(2.6, 1.3, 0.02), angle).moved(x, 0.0, 0.6), veil(color))?;
    }
    set.shoot()
}

pub fn glass(set: &mut Set) -> Result<RgbImage> {
    set.sun()?;
    set.chequered_floor()?;
    let clear = Material { transmission: 1.0, thickness: 1.4, ..paint(Vec3::ONE, 0.0) };
    let green = Material { attenuation_color: [0.2, 0.8, 0.55], attenuation_distance: 1.2, ..clear };
    for (x, material, color) in
        [(-1.9, clear, CORAL), (0.0, green, GOLD), (1.9, Material { roughness: 0.35, ..clear }, BLUE)]
    {
        set.add(ball(0.8).moved(x, 0.0, 0.6), material)?;
        set.add(ball(0.4).moved(x * 1.3 + 0.6, 0.0, -1.5), paint(color, 0.4))?;
    }
    set.shoot()
}

pub fn clearcoat(set: &mut Set) -> Result<RgbImage> {
    dusk(set)?;
    set.look(vec3(0.0, 2.0, 6.0), vec3(0.0, 0.95, 0.0))?;
    set.floor(paint(Vec3::splat(0.12), 0.8))?;
    for (x, clearcoat) in [(-1.3, 0.0), (1.3, 1.0)] {
        let material = Material { clearcoat, clearcoat_roughness: 0.03, ..metal(vec3(0.45, 0.015, 0.03), 0.55) };
        set.add(ball(1.0).moved(x, 0.0, 0.0), material)?;
    }
    set.shoot()
}

pub fn deformation(set: &mut Set) -> Result<RgbImage> {
    const JOINTS: u16 = 8;
    const LENGTH: f32 = 1.9;
    set.sun()?;
    set.floor(paint(CHALK * 0.6, 0.9))?;

    // A horn that each joint bends a little further.
    let profile: Vec<_> =
        (0..=32).map(|ring| ring as f32 / 32.0).map(|t| [0.26 * t.sqrt(), LENGTH * (1.0 - t)]).collect();
    let horn = shapes::lathe(&profile, 24);
    let bone = LENGTH / f32::from(JOINTS - 1);
    let along = horn.positions.iter().map(|position| (position.y / bone).min(f32::from(JOINTS) - 1.001));
    let (joints, weights): (Vec<_>, Vec<_>) =
        along.map(|at| ([at as u16, at as u16 + 1, 0, 0], [1.0 - at.fract(), at.fract(), 0.0, 0.0])).unzip();

    // A ball that grows ribs.
    let globe = |depth: f32| {
        shapes::surface(96, 32, move |uv| {
            let (around, down) = (Vec2::from_angle(uv.x * TAU), Vec2::from_angle((0.01 + 0.98 * uv.y) * PI));
            let ring = down.y * (1.0 + depth * down.y * (uv.x * 6.0 * TAU + uv.y * 5.0).cos());
            vec3(around.y * ring, down.x + 1.0, around.x * ring) * 0.45
        })
    };
    let (smooth, ribbed) = (globe(0.0), globe(0.35));
    let changes =
        |to: &[Vec3], from: &[Vec3]| to.iter().zip(from).map(|(to, from)| (to - from).to_array()).collect::<Vec<_>>();
    let (positions, normals) =
        (changes(&ribbed.positions, &smooth.positions), changes(&ribbed.normals, &smooth.normals));
    let morph_targets = &[MorphTarget { positions: &positions, normals: &normals, ..Default::default() }];

    for (x, amount) in [(-2.1, 0.0), (-0.7, 0.33), (0.7, 0.67), (2.1, 1.0)] {
        let skinned =
            set.add_mesh(&MeshData { joints: &joints, weights: &weights, ..mesh_data(&horn) }, paint(TEAL, 0.35))?;
        let pose = (0..JOINTS).scan(Mat4::IDENTITY, |parent, joint| {
            let pivot = Mat4::from_translation(Vec3::Y * bone * (f32::from(joint) - 0.5));
            *parent *= pivot * Mat4::from_rotation_z(-0.11 * amount * f32::from(joint)) * pivot.inverse();
            Some(parent.to_cols_array())
        });
        set.scene.set_joint_matrices(skinned, &pose.collect::<Vec<_>>())?;
        set.scene.set_transform(skinned, Mat4::from_translation(vec3(x * 1.2 - 0.2, 0.0, -0.9)))?;
        let morphed = set.add_mesh(&MeshData { morph_targets, ..mesh_data(&smooth) }, paint(GOLD, 0.35))?;
        set.scene.set_morph_weights(morphed, &[amount])?;
        set.scene.set_transform(morphed, Mat4::from_translation(vec3(x, 0.0, 1.2)))?;
    }
    set.shoot()
}
