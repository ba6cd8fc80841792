//! The shaders of `examples/materials`, decals, and the rarer layers of the built-in material.

use fra::glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use fra::*;
use image::RgbImage;

use crate::Result;
use crate::set::*;
use crate::shapes::{self, Shape};

fn shaded(set: &Set, name: &str, material: Material) -> Result<Material> {
    let path = format!("{}/examples/materials/{name}.glsl", env!("CARGO_MANIFEST_DIR"));
    Ok(Material { shader: set.renderer.engine().create_shader_from_file(path)?, ..material })
}

/// A grid that is so wide, with a height for each X and Z.
fn land(width: f32, height: impl Fn(Vec2) -> f32) -> Shape {
    const SIDE: u32 = 160;
    let mut shape = Shape::default();
    for at in 0..(SIDE + 1) * (SIDE + 1) {
        let uv = vec2((at % (SIDE + 1)) as f32, (at / (SIDE + 1)) as f32) / SIDE as f32;
        let point = (uv - 0.5) * width;
        let rise = |step: Vec2| height(point + step * 0.01) - height(point);
        shape.positions.push(vec3(point.x, height(point), point.y));
        shape.normals.push(vec3(-rise(Vec2::X), 0.01, -rise(Vec2::Y)).normalize());
        shape.uvs.push(uv);
        if uv.max_element() < 1.0 {
            shape.indices.extend([0, SIDE + 1, SIDE + 2, 0, SIDE + 2, 1].map(|step| at + step));
        }
    }
    shape
}

/// From 0 to 1.
fn scatter(seed: f32) -> f32 {
    ((seed * 12.9898).sin() * 43758.547).rem_euclid(1.0)
}

pub fn water(set: &mut Set) -> Result<RgbImage> {
    set.add(land(40.0, |at| 1.7 * (-at.length_squared() / 9.0).exp() - 1.4), paint(vec3(0.75, 0.62, 0.4), 0.9))?;
    set.add(land(30.0, |_| 0.0), shaded(set, "water", Material { transmission: 1.0, ..Default::default() })?)?;
    set.add(pawn().moved(0.0, 0.1, 0.0), paint(CORAL, 0.4))?;
    set.add(ball(0.5).moved(2.4, -0.35, 0.6), paint(GOLD, 0.4))?;
    set.sun()?;
    set.look(vec3(0.0, 3.2, 7.5), vec3(0.0, 0.5, 0.0))?;
    set.shoot()
}

pub fn wind(set: &mut Set) -> Result<RgbImage> {
    let blade = |index: u32| {
        let [x, z, turn, height] = [1.0, 1.3, 1.7, 1.9].map(|step| scatter(index as f32 * step + step));
        let mut shape = Shape::default();
        for (row, side) in (0..4).flat_map(|row| [(row, -1.0), (row, 1.0)]) {
            let down = row as f32 / 3.0;
            shape.positions.push(vec3(side * 0.03 * down.sqrt(), (1.0 - down) * (0.5 + 0.4 * height), 0.0));
            shape.normals.push(Vec3::Z);
            shape.uvs.push(vec2(0.5, down));
        }
        shape.indices.extend((0..3).flat_map(|row| [0, 2, 3, 0, 3, 1].map(|step| 2 * row + step)));
        turned(shape, 6.0 * turn).moved(6.0 * x - 3.0, 0.0, 3.0 * z - 1.5)
    };
    let green = Material {
        double_sided: true,
        diffuse_transmission: 0.3,
        diffuse_transmission_color: [0.4, 0.6, 0.05],
        ..paint(vec3(0.25, 0.5, 0.05), 0.6)
    };
    let grass = set.add((0..2500).map(blade).collect(), shaded(set, "wind", green)?)?;
    set.renderer.engine().set_material_parameter(set.scene.get(grass)?.material, "reach", &[0.5])?;
    set.floor(paint(CHALK, 0.9))?;
    set.sun()?;
    set.look(vec3(0.0, 2.2, 6.5), vec3(0.0, 0.3, 0.0))?;
    set.shoot()
}

pub fn dissolve(set: &mut Set) -> Result<RgbImage> {
    let burning =
        shaded(set, "dissolve", Material { alpha_mode: AlphaMode::Mask, double_sided: true, ..paint(BLUE, 0.4) })?;
    for (x, gone) in [(-2.0, 0.25), (0.0, 0.5), (2.0, 0.7)] {
        set.scene.set_data(&[set.add(ball(0.85).moved(x, 0.0, 0.0), burning)?], &[[gone; 8]])?;
    }
    set.floor(paint(CHALK, 0.25))?;
    set.sun()?;
    set.shoot()
}

pub fn terrain(set: &mut Set) -> Result<RgbImage> {
    let height = |at: Vec2| {
        0.5 + 0.9 * (2.5 * ((0.9 * at.x).sin() * (0.8 * at.y + 1.0).cos() - 0.45)).tanh()
            + 0.35 * (0.5 * at.x + at.y).sin()
    };
    let hills = set.add(land(30.0, height), shaded(set, "terrain", Material::default())?)?;
    let speckles = set.texture(|at| [(170.0 + 85.0 * scatter(at.x * 71.0 + at.y * 913.0)) as u8; 4])?;
    let (engine, material) = (set.renderer.engine(), set.scene.get(hills)?.material);
    engine.set_material_texture(material, "detail", &speckles.into())?;
    engine.set_material_parameter(material, "shore", &[-0.45])?;
    set.sun()?;
    set.look(vec3(0.0, 6.0, 10.0), Vec3::ZERO)?;
    set.shoot()
}

pub fn toon(set: &mut Set) -> Result<RgbImage> {
    let shader = shaded(set, "toon", Material::default())?.shader;
    for (shape, color) in
        [(ball(0.8).moved(-2.1, 0.0, 0.0), CORAL), (knot(), GOLD), (pawn().moved(2.0, 0.0, 0.0), TEAL)]
    {
        set.add(shape, Material { shader, ..paint(color, 1.0) })?;
    }
    set.floor(paint(CHALK, 0.9))?;
    set.sun()?;
    set.shoot()
}

pub fn decals(set: &mut Set) -> Result<RgbImage> {
    set.floor(paint(CHALK, 0.8))?;
    set.add(turned(block(1.5, 1.2, 1.5), 0.6).moved(1.3, 0.0, 0.0), paint(CHALK, 0.8))?;
    set.add(ball(0.8).moved(-1.6, 0.0, 0.0), paint(CHALK, 0.8))?;
    let splash =
        set.texture(|at| [255, 255, 255, (2550.0 * (0.75 + 0.15 * (7.0 * at.to_angle()).sin() - at.length())) as u8])?;
    let ring = set.texture(|at| [255, 255, 255, (2550.0 * (0.12 - (at.length() - 0.75).abs())) as u8])?;
    for (texture, material, place, tilt) in [
        (splash, paint(CORAL, 0.3), vec3(1.0, 0.6, 0.9), 0.8),
        (splash, paint(Vec3::splat(0.15), 0.02), vec3(-0.8, 0.0, 1.6), 1.57),
        (ring, glow(vec3(0.2, 2.0, 4.0)), vec3(-1.6, 1.1, 0.6), 0.4),
    ] {
        let material =
            set.renderer.engine().create_material(&Material { base_color_texture: texture.into(), ..material })?;
        let side = if texture == ring { 1.2 } else { 1.9 };
        let transform = Mat4::from_scale_rotation_translation(Vec3::splat(side), Quat::from_rotation_x(-tilt), place);
        set.renderer.add_decal(&Decal { material, transform: transform.to_cols_array(), ..Default::default() })?;
    }
    set.sun()?;
    set.shoot()
}

/// Sheen, anisotropy, iridescence, dispersion and diffuse transmission.
pub fn layers(set: &mut Set) -> Result<RgbImage> {
    let materials = [
        Material { sheen_color: [1.0, 0.6, 0.7], sheen_roughness: 0.4, ..paint(vec3(0.2, 0.01, 0.05), 1.0) },
        Material { anisotropy: 0.9, ..metal(GOLD, 0.2) },
        Material { iridescence: 1.0, iridescence_ior: 1.8, ..paint(Vec3::splat(0.02), 0.2) },
        Material { transmission: 1.0, thickness: 1.0, dispersion: 5.0, ..paint(Vec3::ONE, 0.0) },
        Material {
            diffuse_transmission: 0.7,
            diffuse_transmission_color: [0.5, 0.9, 0.1],
            double_sided: true,
            ..paint(vec3(0.1, 0.4, 0.05), 0.5)
        },
    ];
    for (index, material) in materials.into_iter().enumerate() {
        set.add(shapes::sphere(0.55, 48).moved(1.2 * index as f32 - 2.4, 0.55, 0.0), material)?;
    }
    set.chequered_floor()?;
    set.sun()?;
    set.look(vec3(0.0, 2.2, 6.4), vec3(0.0, 0.5, 0.0))?;
    set.shoot()
}
