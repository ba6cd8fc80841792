//! What stands on the stage, and how it moves.

use std::f32::consts::TAU;

use fra::glam::{Mat4, Quat, Vec2, Vec3, vec3};
use serde_json::json;

use super::finishes::Finishes;
use super::nodes::Group;
use crate::gltf_writer::GltfWriter;
use crate::shapes::{self, Shape};

const DAIS_HEIGHT: f32 = 0.24;
const KNOT_CENTER: Vec3 = vec3(0.0, 2.05, -0.2);
/// The seconds after which the animation repeats.
const PERIOD: f32 = 24.0;

pub fn build(gltf: &mut GltfWriter, finishes: &Finishes) {
    let knot = centerpiece(&mut Group { gltf, name: "Centrepiece" }, finishes);
    companions(&mut Group { gltf, name: "Sculptures" }, finishes);
    mirrors(&mut Group { gltf, name: "Mirrors" }, finishes);
    spin(gltf, knot);
}

/// A circle in the XY plane.
fn ring(radius: f32, thickness: f32) -> Shape {
    shapes::tube(thickness, 72, 8, |along| (Vec2::from_angle(along * TAU) * radius).extend(0.0))
}

fn pedestal(radius: f32, height: f32) -> Shape {
    let top = [[0.0, 0.0], [1.25, 0.0], [1.25, 0.05], [1.05, 0.08], [0.9, 0.13]];
    let foot = [[0.98, 0.15], [1.15, 0.09], [1.35, 0.06], [1.35, 0.0]];
    let profile: Vec<_> = top
        .map(|[r, drop]| [r * radius, height - drop])
        .into_iter()
        .chain(foot.map(|[r, y]| [r * radius, y]))
        .collect();
    // One picture over the whole height, and not one on each band.
    let mut shape = shapes::lathe(&profile, 48);
    shape.uvs.iter_mut().zip(&shape.positions).for_each(|(uv, position)| uv.y = position.y * 0.8 + 0.02);
    shape
}

/// Gives the knot's node.
fn centerpiece(group: &mut Group, finishes: &Finishes) -> usize {
    let (foot, step) = (KNOT_CENTER.with_y(0.0), DAIS_HEIGHT / 2.0);
    let dais = shapes::lathe(&[[0.0, DAIS_HEIGHT], [1.05, DAIS_HEIGHT], [1.05, step], [1.45, step], [1.45, 0.0]], 72);
    group.put("Dais", &dais, finishes.black_lacquer, foot);
    let lying = |radius, y| ring(radius, 0.016).transformed(Mat4::from_rotation_x(TAU / 4.0)).moved(0.0, y, 0.0);
    group.put("Dais trim", &Shape::from_iter([lying(1.05, DAIS_HEIGHT), lying(1.45, step)]), finishes.brass, foot);
    group.put("Pedestal", &pedestal(0.3, 0.8), finishes.marble, foot.with_y(DAIS_HEIGHT));

    let trefoil = shapes::tube(0.155, 240, 24, |along| {
        let (sin, cos) = (along * 3.0 * TAU).sin_cos();
        (Vec2::from_angle(along * 2.0 * TAU + TAU / 4.0) * (0.52 + 0.25 * cos)).extend(0.27 * sin)
    });
    group.put("Gold knot", &trefoil, finishes.gold, KNOT_CENTER)
}

/// A solid vase, 0.95 m high.
fn vase() -> Shape {
    let wall = (0..=24).map(|index| {
        let down = index as f32 / 24.0;
        let bump = |at: f32, width: f32| (-((down - at) / width).powi(2)).exp();
        [0.055 + 0.07 * bump(0.0, 0.1) + 0.19 * bump(0.62, 0.27) + 0.03 * bump(1.0, 0.06), 0.95 * (1.0 - down)]
    });
    shapes::lathe(&[[0.0, 0.9]].into_iter().chain(wall).chain([[0.0, 0.0]]).collect::<Vec<_>>(), 40)
}

fn companions(group: &mut Group, finishes: &Finishes) {
    // A hair above what it stands on, so that glass and stone do not share a surface.
    let resting = |radius: f32, foot: Vec3| foot + Vec3::Y * (radius + 0.002);
    let feet = [vec3(-2.05, 0.0, 0.7), vec3(2.05, 0.0, 0.7)];
    group.put_each("Plinth", &pedestal(0.3, 0.62), finishes.marble, feet);
    let globe = shapes::sphere(0.52, 64);
    group.put("Glass globe", &globe, finishes.glass, resting(0.52, feet[0].with_y(0.62)));
    group.put("Mirror globe", &globe, finishes.mirror, resting(0.52, feet[1].with_y(0.62)));

    for (name, material, radius, x, z) in [
        ("Red ball", finishes.red_lacquer, 0.26, -1.15, 1.75),
        ("Porcelain ball", finishes.porcelain, 0.14, -0.62, 2.15),
        ("Glass ball", finishes.glass, 0.2, 0.55, 2.1),
        ("Copper ball", finishes.copper, 0.27, 1.2, 1.7),
        ("Jade ball", finishes.jade, 0.15, 1.8, 2.1),
    ] {
        group.put(name, &shapes::sphere(radius, 40), material, resting(radius, vec3(x, 0.0, z)));
    }
    group.put("Jade vase", &vase(), finishes.jade, vec3(-2.85, 0.002, 1.65));
    group.put("Amber vase", &vase(), finishes.amber_glass, vec3(2.85, 0.002, 1.65));
}

fn mirrors(group: &mut Group, finishes: &Finishes) {
    for (name, side) in [("Left", -1.0), ("Right", 1.0)] {
        let oval = Mat4::from_rotation_y(-side * 0.87) * Mat4::from_scale(vec3(0.7, 1.3, 1.0));
        let center = vec3(side * 3.35, 1.57, -0.5);
        let disc = shapes::lathe(&[[0.0, 0.01], [1.0, 0.01], [1.0, -0.01], [0.0, -0.01]], 72);
        group.put(
            &format!("{name} mirror"),
            &disc.transformed(oval * Mat4::from_rotation_x(TAU / 4.0)),
            finishes.mirror,
            center,
        );
        let stand = shapes::lathe(&[[0.0, 0.26], [0.03, 0.26], [0.04, 0.08], [0.28, 0.02], [0.28, 0.0]], 24);
        let frame = Shape::from_iter([ring(1.0, 0.05).transformed(oval), stand.moved(0.0, -center.y, 0.0)]);
        group.put(&format!("{name} mirror frame"), &frame, finishes.brass, center);
    }
}

/// Turns a node once about Y in each period.
fn spin(gltf: &mut GltfWriter, node: usize) {
    let quarters = [0.0, 0.25, 0.5, 0.75, 1.0];
    let input = gltf.accessor(&quarters.map(|turns| [turns * PERIOD]));
    let output = gltf.accessor(&quarters.map(|turns| Quat::from_rotation_y(turns * TAU).to_array()));
    let channel = json!({ "sampler": 0, "target": { "node": node, "path": "rotation" } });
    gltf.add(
        "animations",
        json!({ "name": "Turn", "samplers": [{ "input": input, "output": output }], "channels": [channel] }),
    );
}
