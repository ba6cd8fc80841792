//! The outlines of components, which have no picture of their own.

use fra::glam::Vec3;

use super::handles::polygon;
use crate::level::component::{Component, Values};

fn cuboid(size: Vec3) -> Vec<[Vec3; 2]> {
    let corner = |bits: usize| Vec3::from([0, 1, 2].map(|axis| (bits >> axis & 1) as f32 - 0.5)) * size;
    (0..8)
        .flat_map(|bits| {
            [1, 2, 4].into_iter().filter(move |bit| bits & bit == 0).map(move |bit| [corner(bits), corner(bits | bit)])
        })
        .collect()
}

/// A capsule's or a cylinder's two rings and four sides.
fn drum(radius: f32, bottom: f32, top: f32) -> Vec<[Vec3; 2]> {
    let ring = |height: f32, corners| polygon(Vec3::Y * height, [Vec3::X * radius, Vec3::Z * radius], corners);
    ring(bottom, 24).chain(ring(top, 24)).chain(ring(bottom, 4).map(|[at, _]| [at, at.with_y(top)])).collect()
}

/// The extent or the direction of a component, in its node's space.
pub fn figure(values: Values) -> Vec<[Vec3; 2]> {
    let arrow = |tip: Vec3, side: Vec3| vec![[Vec3::ZERO, tip], [tip, tip * 0.8 + side], [tip, tip * 0.8 - side]];
    match values.component {
        Component::Start => [drum(0.3, 0.0, 1.8), arrow(Vec3::NEG_Z, Vec3::X * 0.15)].concat(),
        Component::Camera => {
            let half = (values.number("fov") / 2.0).tan().min(3.0) * 0.5;
            let frame =
                polygon(Vec3::NEG_Z * 0.5, [Vec3::new(1.5, 1.0, 0.0) * half, Vec3::new(-1.5, 1.0, 0.0) * half], 4);
            frame.flat_map(|[from, to]| [[from, to], [Vec3::ZERO, from]]).collect()
        }
        Component::Emitter => arrow(Vec3::Y * 0.6, Vec3::X * 0.08),
        Component::Decal => [cuboid(Vec3::ONE), arrow(Vec3::NEG_Z * 0.5, Vec3::X * 0.08)].concat(),
        Component::Fog => cuboid(Vec3::ONE),
        Component::Character => drum(values.number("radius"), 0.0, values.number("height")),
        Component::Collider => {
            let (radius, half) = (values.number("radius"), values.number("height") / 2.0);
            match values.text("shape").as_str() {
                "box" => cuboid(values.numbers("size").into()),
                "sphere" => (0..3)
                    .flat_map(|axis| polygon(Vec3::ZERO, [axis, (axis + 1) % 3].map(|it| Vec3::AXES[it] * radius), 24))
                    .collect(),
                "capsule" | "cylinder" => drum(radius, -half, half),
                _ => Vec::new(),
            }
        }
        Component::Sound | Component::Body => Vec::new(),
    }
}
