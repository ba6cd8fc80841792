//! Lines in the picture for what has no shape of its own: lights, and the axis of a grab.

use std::f32::consts::TAU;

use fra::glam::{Affine3A, Vec3};

use super::{Dialog, Editor, Viewport};
use crate::level::{Lamp, LampKind, NodeId};
use crate::player::World;

/// A marker's radius, in heights of a line of text.
const RADIUS: f32 = 0.55;
/// Linear, like every colour here.
pub const SELECTED: Vec3 = Vec3::new(1.0, 0.45, 0.03);
const AXES: [Vec3; 3] = [Vec3::new(1.0, 0.1, 0.1), Vec3::new(0.15, 0.9, 0.1), Vec3::new(0.1, 0.3, 1.0)];

fn lamps(world: &World) -> impl Iterator<Item = (NodeId, Lamp)> {
    world.stage.lamps().filter(|id| world.level.contains(*id)).filter_map(|id| Some((id, world.level.node(id).lamp?)))
}

fn radius(view: &Viewport, point: Vec3) -> f32 {
    view.pixel_size(point) * view.cell.y * RADIUS
}

/// The nearest light whose marker a ray passes through.
pub fn at(world: &World, view: &Viewport, from: Vec3, direction: Vec3) -> Option<NodeId> {
    let hits = lamps(world).filter_map(|(id, _)| {
        let (position, depth) = (world.level.position(id), (world.level.position(id) - from).dot(direction));
        (depth > 0.0 && position.distance(from + direction * depth) < radius(view, position) * 1.3)
            .then_some((id, depth))
    });
    hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
}

/// Calls `line` with the ends and the colour of each.
pub fn draw(editor: &Editor, world: &World, view: &Viewport, mut line: impl FnMut(Vec3, Vec3, Vec3)) {
    let facing = view.camera.to_world();
    for (id, lamp) in lamps(world).filter(|_| editor.is_editing()) {
        let (position, is_selected) = (world.level.position(id), editor.selection.all.binary_search(&id).is_ok());
        let color = if is_selected { SELECTED } else { Vec3::from(lamp.color).max(Vec3::splat(0.15)) };
        let size = radius(view, position);
        // A little sun.
        let around = |step: u32, reach: f32| position + facing.transform_vector3(circle(step, 8)) * size * reach;
        for step in 0..8 {
            line(around(step, 0.4), around(step + 1, 0.4), color);
            line(around(step, 0.65), around(step, 1.0), color);
        }
        let length = size * if is_selected { 9.0 } else { 4.0 };
        shape(&lamp, &world.level.placed(id).world, length, is_selected, |from, to| line(from, to, color));
    }
    if let Some(Dialog::Grab(grab)) = &editor.dialog {
        let size = radius(view, grab.pivot);
        for axis in (0..3).filter(|axis| grab.axis.is_none_or(|only| only == *axis)) {
            let (back, ahead) = if grab.axis.is_some() { (-300.0, 300.0) } else { (0.0, 6.0) };
            let along = Vec3::AXES[axis] * size;
            line(grab.pivot + along * back, grab.pivot + along * ahead, AXES[axis]);
        }
    }
}

fn circle(step: u32, steps: u32) -> Vec3 {
    let (sine, cosine) = (step as f32 * TAU / steps as f32).sin_cos();
    Vec3::new(cosine, sine, 0.0)
}

/// Which way a light shines, an area light's edge, and a selected spot's cone.
fn shape(lamp: &Lamp, world: &Affine3A, length: f32, is_selected: bool, mut line: impl FnMut(Vec3, Vec3)) {
    let origin = Vec3::from(world.translation);
    let toward = |direction: Vec3| origin + world.transform_vector3(direction).normalize_or_zero() * length;
    if lamp.kind != LampKind::Point {
        line(origin, toward(Vec3::NEG_Z));
    }
    if lamp.kind == LampKind::Area {
        let corner = |index: usize| {
            let [x, y] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]][index % 4];
            world.transform_point3(Vec3::new(x * lamp.size[0], y * lamp.size[1], 0.0))
        };
        (0..4).for_each(|index| line(corner(index), corner(index + 1)));
    }
    if lamp.kind == LampKind::Spot && is_selected {
        let rim = |step| toward(circle(step, 24) * lamp.cone[1].sin() - Vec3::Z * lamp.cone[1].cos());
        (0..24).for_each(|step| line(rim(step), rim(step + 1)));
        (0..4).for_each(|quarter| line(origin, rim(quarter * 6)));
    }
}
