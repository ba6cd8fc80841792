//! The handles on the selection: arrows to move it, rings to turn it and squares to scale it.

use std::f32::consts::TAU;

use fra::glam::{Vec2, Vec3};

use super::Viewport;
use crate::level::{Level, NodeId};

/// An arrow's length, in heights of a line of text, and how near a click has to be.
const LENGTH: f32 = 5.0;
const REACH: f32 = 0.4;
const RING_STEPS: u32 = 48;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Move,
    Rotate,
    Scale,
}

pub struct Handle {
    pub tool: Tool,
    /// None is the ground's plane for a move, and all axes for a scaling.
    pub axis: Option<usize>,
    pub direction: Vec3,
    pub lines: Vec<[Vec3; 2]>,
}

/// The middle of the nodes' origins.
pub fn pivot(level: &Level, nodes: &[NodeId]) -> Vec3 {
    (nodes.iter().map(|id| level.position(*id).as_dvec3()).sum::<fra::glam::DVec3>() / nodes.len() as f64).as_vec3()
}

/// A closed figure of so many corners.
pub fn polygon(center: Vec3, [across, up]: [Vec3; 2], corners: u32) -> impl Iterator<Item = [Vec3; 2]> {
    let corner = move |step: u32| {
        let (sine, cosine) = (step as f32 * TAU / corners as f32).sin_cos();
        center + across * cosine + up * sine
    };
    (0..corners).map(move |step| [corner(step), corner(step + 1)])
}

pub fn all(level: &Level, nodes: &[NodeId], view: &Viewport) -> Vec<Handle> {
    let (Some(first), pivot, facing) = (nodes.first(), pivot(level, nodes), view.camera.to_world()) else {
        return Vec::new();
    };
    let (size, to_eye) =
        (view.pixel_size(pivot) * view.cell.y * LENGTH, (view.camera.position() - pivot).normalize_or(Vec3::Z));
    let square = |center: Vec3| {
        let [right, up] = [facing.x_axis, facing.y_axis].map(|it| it.truncate() * size * 0.05);
        polygon(center, [right + up, up - right], 4).collect()
    };
    let ground = polygon(
        pivot + Vec3::new(0.25, 0.0, 0.25) * size,
        [Vec3::new(0.1, 0.0, 0.1) * size, Vec3::new(-0.1, 0.0, 0.1) * size],
        4,
    );
    let mut handles = vec![
        Handle { tool: Tool::Move, axis: None, direction: Vec3::Y, lines: ground.collect() },
        Handle { tool: Tool::Scale, axis: None, direction: Vec3::Y, lines: square(pivot) },
    ];
    for (axis, direction) in Vec3::AXES.into_iter().enumerate() {
        let (tip, side) = (pivot + direction * size, direction.cross(to_eye).normalize_or_zero() * size * 0.05);
        let barbs = [side, -side].map(|side| [tip, tip - direction * size * 0.15 + side]);
        let ring = polygon(pivot, [1, 2].map(|next| Vec3::AXES[(axis + next) % 3] * size * 0.7), RING_STEPS);
        // Only its near half, or the three would be a tangle.
        let ring = ring.filter(|[from, _]| (from - pivot).dot(to_eye) > -0.15 * size).collect();
        // A node is scaled along its own axes.
        let own = level.placed(*first).world.transform_vector3(direction).normalize_or(direction);
        handles.extend([
            Handle { tool: Tool::Scale, axis: Some(axis), direction: own, lines: square(pivot + own * size * 1.2) },
            Handle {
                tool: Tool::Move,
                axis: Some(axis),
                direction,
                lines: vec![[pivot + direction * size * 0.2, tip], barbs[0], barbs[1]],
            },
            Handle { tool: Tool::Rotate, axis: Some(axis), direction, lines: ring },
        ]);
    }
    handles
}

/// The index of the one at a pixel.
pub fn at(handles: &[Handle], view: &Viewport, pixel: Vec2) -> Option<usize> {
    let distance = |[from, to]: &[Vec3; 2]| {
        let (from, to) = (view.project(*from)?, view.project(*to)?);
        let share = ((pixel - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
        Some(pixel.distance(from.lerp(to, share)))
    };
    // Where a ring crosses another handle, that one wins: the ring can be had elsewhere.
    let rank = |(index, it): (usize, &Handle)| {
        let nearest = it.lines.iter().filter_map(distance).reduce(f32::min).filter(|it| *it <= view.cell.y * REACH)?;
        Some((it.tool == Tool::Rotate, nearest.to_bits(), index))
    };
    handles.iter().enumerate().filter_map(rank).min().map(|(.., index)| index)
}
