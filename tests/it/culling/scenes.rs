//! Seeded frames that are made to catch a culler out: gaps, seams, slivers, and things across the near plane.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;
use fra::culling::{Aabb, ClipDepth, Settings};
use fra::glam::camera::rh::proj::directx;
use fra::glam::{DMat4, EulerRot, Mat4, Quat, Vec3, Vec4};

use super::oracle::{Frame, Mesh};

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// Evenly spread over the orders of magnitude.
pub fn magnitude(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low * (high / low).powf(rng.f32())
}

pub fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| between(rng, -1.0, 1.0)))
}

/// A third of them keep to the axes, where faces are seen exactly edge-on.
fn rotation(rng: &mut Rng) -> Quat {
    let angles = if rng.u8(..3) == 0 { (vector(rng) * 2.0).round() * FRAC_PI_2 } else { vector(rng) * PI };
    Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, angles.z)
}

/// Sets the matrix and the depth conventions.
fn choose_lens(rng: &mut Rng, frame: &mut Frame, turn: Quat) {
    let (near, far, flat) = (magnitude(rng, 0.05, 2.0), magnitude(rng, 40.0, 2000.0), rng.u8(..4) == 0);
    let (fov, aspect) = (between(rng, 0.2, 2.2), between(rng, 0.7, 2.2));
    let mut lens = match (flat, rng.bool()) {
        (true, true) => directx::orthographic(-12.0, 12.0, -7.0, 9.0, near, far),
        (true, false) => directx::orthographic(-5.0, 9.0, -6.0, 6.0, -far, far),
        (false, true) => directx::perspective(fov, aspect, near, far),
        (false, false) => directx::perspective_infinite(fov, aspect, near),
    };
    let on_clip_space = |scale: Vec3, shift: Vec3| Mat4::from_translation(shift) * Mat4::from_scale(scale);
    if rng.u8(..4) == 0 {
        lens = on_clip_space(Vec3::new(1.0, -1.0, 1.0), (vector(rng) * 0.4).with_z(0.0)) * lens;
    }
    if rng.u8(..8) == 0 && !flat {
        // An oblique near plane, as a mirror's camera has.
        lens.x_axis.z = 0.2 * lens.x_axis.x * rng.f32();
    }
    frame.reversed = rng.u8(..3) == 0;
    frame.settings.reversed_depth = frame.reversed && flat && lens.w_axis.z > 0.0;
    if frame.reversed {
        lens = on_clip_space(Vec3::new(1.0, 1.0, -1.0), Vec3::Z) * lens;
    }
    if rng.u8(..3) == 0 {
        frame.settings.clip_depth = ClipDepth::MinusOneToOne;
        lens = on_clip_space(Vec3::new(1.0, 1.0, 2.0), -Vec3::Z) * lens;
    }
    let camera = DMat4::from_rotation_translation(turn.as_dquat().normalize(), frame.eye.as_dvec3());
    let matrix = (lens.as_dmat4() * camera.inverse()).as_mat4();
    frame.view_projection = matrix;
    assert!(!flat || matrix.row(3) == Vec4::W);
}

/// Rows of boxes that abut, overlap, or leave gaps far narrower than a pixel.
fn wall(rng: &mut Rng, centre: Vec3, boxes: &mut Vec<Aabb>) {
    let (along, size) = (rng.usize(..3), Vec3::from([(); 3].map(|()| magnitude(rng, 0.02, 12.0))));
    let mut min = centre - size;
    for _ in 0..rng.u8(1..8) {
        let max = min + size * (Vec3::ONE + vector(rng) * 0.3 * f32::from(rng.bool()));
        boxes.push(Aabb::new(min, max));
        min[along] = max[along] + magnitude(rng, 1e-5, 0.1) * f32::from(rng.i8(-1..=1));
    }
}

/// The triangles of a grid of points, leaving out a share of them.
fn sheet(rng: &mut Rng, cells: u32, holes: f32, mesh: &mut Mesh, mut point: impl FnMut(&mut Rng, f32, f32) -> Vec3) {
    let (first, side) = (mesh.vertices.len() as u32, cells + 1);
    for index in 0..side * side {
        let (u, v) = ((index % side) as f32 / cells as f32, (index / side) as f32 / cells as f32);
        mesh.vertices.push(point(rng, u, v));
        if index % side < cells && index / side < cells {
            let corner = first + index;
            let halves = [[corner, corner + 1, corner + side + 1], [corner, corner + side + 1, corner + side]];
            mesh.indices.extend(halves.into_iter().filter(|_| rng.f32() >= holes).flatten());
        }
    }
}

/// A closed cube from -1 to 1.
pub fn cube(rng: &mut Rng, cells: u32) -> Mesh {
    let mut mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), transform: None };
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        sheet(rng, cells, 0.0, &mut mesh, |_, u, v| {
            let (u, v) = if side > 0.0 { (u, v) } else { (v, u) };
            Vec3::AXES[axis] * side
                + Vec3::AXES[(axis + 1) % 3] * (2.0 * u - 1.0)
                + Vec3::AXES[(axis + 2) % 3] * (2.0 * v - 1.0)
        });
    }
    mesh
}

fn shape(rng: &mut Rng) -> Mesh {
    let (cells, roughness) = (rng.u32(1..14), magnitude(rng, 1e-5, 0.5));
    let holes = if rng.bool() { 0.0 } else { magnitude(rng, 0.01, 0.2) };
    let mut mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), transform: None };
    match rng.u8(..6) {
        0 => mesh = cube(rng, 1 + cells % 3),
        1 => {
            mesh = cube(rng, 1 + cells % 5);
            mesh.vertices
                .iter_mut()
                .for_each(|at| *at *= 1.0 + roughness * (at.x * 7.0 + at.y * 5.0 + at.z * 3.0).sin());
        }
        // A torus, which hides parts of itself.
        2 => sheet(rng, cells + 3, holes, &mut mesh, |_, u, v| {
            Quat::from_rotation_z(u.fract() * TAU) * (Vec3::X + Quat::from_rotation_y(-v.fract() * TAU) * Vec3::X * 0.4)
        }),
        // Sheets one behind another, in cells that shrink to slivers.
        3 | 4 => (0..rng.u8(1..4)).for_each(|_| {
            let (offset, power) = (vector(rng) * 0.3, between(rng, 1.0, 5.0));
            sheet(rng, cells, holes, &mut mesh, |rng, u, v| {
                offset + Vec3::new(u.powf(power) * 2.0 - 1.0, v * 2.0 - 1.0, rng.f32() * roughness)
            });
        }),
        // A soup, with repeated corners and edges that many triangles share.
        _ => {
            mesh.vertices = (0..8).map(|_| vector(rng)).collect();
            mesh.indices = (0..cells * 9).map(|_| rng.u32(..8)).collect();
        }
    }
    mesh
}

pub fn frame(seed: u64) -> Frame {
    let rng = &mut Rng::with_seed(seed);
    let (width, height) = match rng.u8(..4) {
        0 => (256, 144),
        1 => (rng.u32(1..20), rng.u32(1..20)),
        _ => (rng.u32(20..140), rng.u32(20..90)),
    };
    let mut frame = Frame {
        settings: Settings { width, height, adaptive: false, ..Default::default() },
        view_projection: Mat4::IDENTITY,
        eye: (vector(rng) * magnitude(rng, 0.1, 3000.0)).round(),
        reversed: false,
        boxes: Vec::new(),
        meshes: Vec::new(),
    };
    let turn = rotation(rng);
    choose_lens(rng, &mut frame, turn);
    for _ in 0..rng.u8(1..7) {
        let centre = frame.eye + turn * (vector(rng) * 0.5).with_z(-1.0) * magnitude(rng, 1.0, 35.0);
        if rng.bool() {
            wall(rng, centre, &mut frame.boxes);
            continue;
        }
        let (mut mesh, size) = (shape(rng), magnitude(rng, 1.0, 30.0));
        let scale = vector(rng).map(|factor| (factor.abs() + 0.05).copysign(factor)) * size;
        let transform = Mat4::from_scale_rotation_translation(scale, rotation(rng), centre);
        if rng.bool() {
            mesh.transform = Some(transform);
        } else {
            mesh.vertices.iter_mut().for_each(|at| *at = transform.transform_point3(*at));
        }
        frame.meshes.push(mesh);
    }
    if rng.u8(..4) == 0 {
        let (reach, floor) = (magnitude(rng, 10.0, 1e9), frame.eye - Vec3::Y * magnitude(rng, 0.01, 3.0));
        frame.boxes.push(Aabb::new(floor - reach, (floor + reach).with_y(floor.y)));
    }
    frame
}
