//! The building: the stage, its arches, the drapes, and the house that mirrors show.

use std::f32::consts::{PI, TAU};

use fra::glam::{FloatExt, Vec2, Vec3, vec3};

use super::finishes::{Finishes, GRADIENT_END};
use super::nodes::Group;
use crate::gltf_writer::GltfWriter;
use crate::shapes::{self, Shape};

const HALF_WIDTH: f32 = 7.0;
const STAGE_FRONT: f32 = 3.4;
const STAGE_BACK: f32 = -4.6;
const HOUSE_BACK: f32 = 13.0;
const HOUSE_FLOOR: f32 = -0.5;
const CEILING: f32 = 8.0;
const DRAPE_TOP: f32 = 5.2;
const DRAPE_LINE: f32 = 1.2;
/// The height of the point that the arches go round.
const ARCH_CENTER: f32 = 1.25;

pub fn build(gltf: &mut GltfWriter, finishes: &Finishes) {
    stage(&mut Group { gltf, name: "Stage" }, finishes);
    arches(&mut Group { gltf, name: "Arches" }, finishes);
    drapes(&mut Group { gltf, name: "Drapes" }, finishes);
    house(&mut Group { gltf, name: "House" }, finishes);
}

fn stage(group: &mut Group, finishes: &Finishes) {
    let (width, depth) = (HALF_WIDTH * 2.0, STAGE_FRONT - STAGE_BACK);
    let mut boards = shapes::plane(width, depth);
    boards.uvs.iter_mut().for_each(|uv| *uv *= Vec2::new(width, depth) / 2.4);
    group.put("Boards", &boards, finishes.parquet, Vec3::Z * (STAGE_FRONT + STAGE_BACK) / 2.0);
    let apron = shapes::cube(vec3(width, -HOUSE_FLOOR, 0.2));
    group.put("Apron", &apron, finishes.black_lacquer, vec3(0.0, HOUSE_FLOOR / 2.0, STAGE_FRONT + 0.1));
    let step = shapes::cube(vec3(2.4, -HOUSE_FLOOR / 2.0, 0.4));
    group.put("Step", &step, finishes.black_lacquer, vec3(0.0, HOUSE_FLOOR * 0.75, STAGE_FRONT + 0.4));

    let row = (-6..=6).map(|index| vec3(index as f32 * 0.62, 0.0, STAGE_FRONT - 0.45));
    let socket = shapes::lathe(&[[0.0, 0.03], [0.04, 0.03], [0.06, 0.0]], 16);
    group.put_each("Footlight socket", &socket, finishes.brass, row.clone());
    group.put_each("Footlight", &shapes::sphere(0.036, 12).moved(0.0, 0.06, 0.0), finishes.bulb, row);
}

/// A point on an arch, which runs from under the floor on the left to the same on the right.
fn on_arch(radius: f32, along: f32) -> Vec3 {
    let below = ((ARCH_CENTER + 0.1) / radius).min(1.0).asin();
    (Vec2::from_angle((PI + below).lerp(-below, along)) * radius).extend(0.0)
}

fn arches(group: &mut Group, finishes: &Finishes) {
    let radii = [4.7, 3.9, 3.35, 2.85, 2.35];
    let place = |index: usize| vec3(0.0, ARCH_CENTER, -1.4 - 0.6 * index as f32);
    for (index, &radius) in radii.iter().enumerate() {
        let (outer, material) = match index.checked_sub(1) {
            Some(before) => (radii[before] + 0.25, finishes.coves[before]),
            None => (HALF_WIDTH * 1.42, finishes.plaster),
        };
        let mut face = shapes::surface(96, 1, |uv| on_arch(outer.lerp(radius, uv.y), uv.x));
        face.uvs.iter_mut().for_each(|uv| uv.y *= GRADIENT_END);
        let (low, high) = (vec3(-HALF_WIDTH, HOUSE_FLOOR, 0.0), vec3(HALF_WIDTH, CEILING, 0.0));
        let center = Vec3::Y * ARCH_CENTER;
        face.positions.iter_mut().for_each(|position| *position = position.clamp(low - center, high - center));
        group.put(&format!("Arch {}", index + 1), &face, material, place(index));
        let (thickness, finish) =
            if index + 1 == radii.len() { (0.028, finishes.halo) } else { (0.045, finishes.brass) };
        let rim = shapes::tube(thickness, 160, 8, |along| on_arch(radius, along));
        group.put(&format!("Arch rim {}", index + 1), &rim, finish, place(index) + Vec3::Z * 0.05);
    }
    let mut cloth = shapes::surface(1, 1, |uv| vec3((uv.x - 0.5) * 8.0, (1.0 - uv.y) * 4.0, 0.0));
    cloth.uvs.iter_mut().for_each(|uv| uv.y *= GRADIENT_END);
    group.put("Cyclorama", &cloth, finishes.night, Vec3::Z * STAGE_BACK);
}

/// How far the cloth stands out at a place across it, in folds that are not quite regular.
fn folds(across: f32, count: f32, down: f32) -> f32 {
    let phase = across * count * TAU + (across * 23.0 + down * 2.0).sin() * 0.9;
    phase.sin() + (phase * 2.0 + across * 31.0).sin() * 0.2
}

/// A curtain that is tied back to the side that `side` is the sign of. Its origin is its outer foot.
fn curtain(side: f32) -> Shape {
    const TIE: f32 = 0.74;
    shapes::surface(170, 36, |uv| {
        let across = if side < 0.0 { uv.x } else { 1.0 - uv.x };
        let width = match uv.y < TIE {
            true => 1.25 + 1.75 * (1.0 - (uv.y / TIE).powi(2)).powf(0.9),
            false => 1.25 + 0.3 * ((uv.y - TIE) / (1.0 - TIE) * PI / 2.0).sin(),
        };
        vec3(-side * across * width, DRAPE_TOP * (1.0 - uv.y), folds(across + side, 13.0, uv.y) * 0.075)
    })
}

fn drapes(group: &mut Group, finishes: &Finishes) {
    for (name, side) in [("Left", -1.0), ("Right", 1.0)] {
        let foot = vec3(side * 5.35, 0.0, DRAPE_LINE);
        group.put(&format!("{name} curtain"), &curtain(side), finishes.velvet, foot);
        let cord = shapes::tube(0.03, 24, 8, |along| {
            vec3(-side * along * 1.3, 1.75 - 0.42 * (along * 1.7).sin(), 0.15 - 0.15 * along.powi(12))
        });
        group.put(&format!("{name} cord"), &cord, finishes.brass, foot);
        let leg = shapes::surface(48, 1, |uv| {
            vec3((uv.x - 0.5) * 1.8, DRAPE_TOP * (1.0 - uv.y), folds(uv.x, 6.0, 0.0) * 0.07)
        });
        group.put(
            &format!("{name} leg"),
            &leg,
            finishes.velvet,
            vec3(side * (HALF_WIDTH - 0.9), 0.0, DRAPE_LINE + 0.15),
        );
    }

    const SWAG_WIDTH: f32 = 2.0;
    let hang = |uv: Vec2| {
        let sag = (uv.x * PI).sin();
        let ripple = (uv.y * 5.5 * TAU).sin() * 0.05;
        vec3(
            (uv.x - 0.5) * SWAG_WIDTH,
            -uv.y * (0.75 + 0.45 * sag),
            (0.16 * (uv.y * PI).sin() + ripple) * (0.3 + 0.7 * sag),
        )
    };
    let row = (-3..=3).map(|index| vec3(index as f32 * SWAG_WIDTH, DRAPE_TOP, DRAPE_LINE + 0.3));
    group.put_each("Swag", &shapes::surface(20, 44, hang), finishes.velvet, row.clone());
    group.put_each("Swag braid", &shapes::tube(0.025, 20, 6, |along| hang(Vec2::new(along, 1.0))), finishes.brass, row);
}

fn house(group: &mut Group, finishes: &Finishes) {
    let (width, height, depth) = (HALF_WIDTH * 2.0, CEILING - HOUSE_FLOOR, HOUSE_BACK - STAGE_BACK);
    let middle = vec3(0.0, (CEILING + HOUSE_FLOOR) / 2.0, (HOUSE_BACK + STAGE_BACK) / 2.0);
    let mut slab = |name, size, position, material| group.put(name, &shapes::cube(size), material, position);
    slab("Carpet", vec3(width, 0.2, depth), middle.with_y(HOUSE_FLOOR - 0.1), finishes.velvet);
    slab("Ceiling", vec3(width, 0.2, depth), middle.with_y(CEILING + 0.1), finishes.plaster);
    slab("Left wall", vec3(0.2, height, depth), middle.with_x(-HALF_WIDTH - 0.1), finishes.plaster);
    slab("Right wall", vec3(0.2, height, depth), middle.with_x(HALF_WIDTH + 0.1), finishes.plaster);
    slab("Rear wall", vec3(width, height, 0.2), middle.with_z(HOUSE_BACK + 0.1), finishes.plaster);
    slab("Back wall", vec3(width, height, 0.2), middle.with_z(STAGE_BACK - 0.2), finishes.plaster);
    let header = vec3(width, CEILING - DRAPE_TOP, 0.4);
    slab("Proscenium", header, vec3(0.0, (CEILING + DRAPE_TOP) / 2.0, DRAPE_LINE + 0.2), finishes.plaster);

    let horseshoe = |along: f32, y| vec3((along * PI).cos() * 6.6, y, 5.0 + (along * PI).sin() * 7.6);
    let lamps = [2.6, 5.0].into_iter().flat_map(|y| (0..=10).map(move |index| horseshoe(index as f32 / 10.0, y)));
    group.put_each("House lamp", &shapes::sphere(0.2, 16), finishes.bulb, lamps);
}
