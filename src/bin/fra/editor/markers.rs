//! Lines in the picture for what has no shape of its own: lights, components, handles and the grid.

use std::f32::consts::TAU;

use fra::glam::{Affine3A, Vec3, Vec4};

use super::figures::figure;
use super::handles::{self, polygon};
use super::{Dialog, Editor, Viewport};
use crate::level::{Lamp, LampKind, NodeId};
use crate::player::World;

/// A marker's radius, in heights of a line of text.
const RADIUS: f32 = 0.55;
/// Linear, like every colour here.
pub const SELECTED: Vec3 = Vec3::new(1.0, 0.45, 0.03);
const AXES: [Vec3; 3] = [Vec3::new(1.0, 0.1, 0.1), Vec3::new(0.15, 0.9, 0.1), Vec3::new(0.1, 0.3, 1.0)];

/// By component.
const COLORS: [Vec3; 9] = {
    let (green, violet, blue) = (Vec3::new(0.2, 0.9, 0.3), Vec3::new(0.6, 0.35, 1.0), Vec3::new(0.1, 0.6, 1.0));
    [green, green, violet, violet, violet, violet, blue, blue, blue]
};
/// On each side of its middle.
const GRID_LINES: i32 = 24;

/// The objects that only a marker shows.
fn unseen(world: &World) -> impl Iterator<Item = NodeId> {
    let level = &world.level;
    level.with_components().map(|(id, _)| id).filter(|id| level.links(*id).mesh.is_none())
}

fn lamps(world: &World) -> impl Iterator<Item = (NodeId, Lamp)> {
    world.stage.lamps().filter(|id| world.level.contains(*id)).filter_map(|id| Some((id, world.level.node(id).lamp?)))
}

fn radius(view: &Viewport, point: Vec3) -> f32 {
    view.pixel_size(point) * view.cell.y * RADIUS
}

/// The nearest object whose marker a ray passes through.
pub fn at(world: &World, view: &Viewport, from: Vec3, direction: Vec3) -> Option<NodeId> {
    let hits = lamps(world).map(|(id, _)| id).chain(unseen(world)).filter_map(|id| {
        let (position, depth) = (world.level.position(id), (world.level.position(id) - from).dot(direction));
        (depth > view.camera.z_near && position.distance(from + direction * depth) < radius(view, position) * 1.3)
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
    for (id, components) in world.level.with_components().filter(|_| editor.is_editing()) {
        let (is_selected, has_mesh) =
            (editor.selection.all.binary_search(&id).is_ok(), world.level.links(id).mesh.is_some());
        let (to_world, position) = (world.level.placed(id).world, world.level.position(id));
        // A camera that one looks through would fill the view.
        let is_around = position.distance(view.camera.position()) < view.camera.z_near;
        for values in components.iter().filter(|_| !is_around && (is_selected || !has_mesh)) {
            let color = if is_selected && !has_mesh { SELECTED } else { COLORS[values.component as usize] };
            let diamond =
                polygon(position, [facing.x_axis, facing.y_axis].map(|it| it.truncate() * radius(view, position)), 4);
            let figure = figure(values).into_iter().map(|ends| ends.map(|end| to_world.transform_point3(end)));
            figure.chain(diamond.filter(|_| !has_mesh)).for_each(|[from, to]| line(from, to, color));
        }
    }
    if editor.is_editing() && editor.dialog.is_none() && !editor.is_flying() {
        let all = handles::all(&world.level, &editor.selection.tops, view);
        let hovered = handles::at(&all, view, editor.cursor);
        for (index, handle) in all.iter().enumerate() {
            let color = if hovered == Some(index) {
                Vec3::new(1.0, 1.0, 0.1)
            } else {
                handle.axis.map_or(Vec3::ONE, |axis| AXES[axis])
            };
            handle.lines.iter().for_each(|[from, to]| line(*from, *to, color));
        }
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

/// The ground's grid around where the view meets it. From far away, it has only every second line, or fourth.
pub fn grid(editor: &Editor, view: &Viewport, mut line: impl FnMut(Vec3, Vec3, Vec4)) {
    let (eye, way) = view.ray(view.size / 2.0);
    if !editor.shows_grid || !editor.is_editing() {
        return;
    }
    let distance = (eye.y / way.y).abs().min(eye.y.abs() * 4.0);
    let step = editor.step * (distance / editor.step / GRID_LINES as f32).log2().ceil().max(0.0).exp2();
    // A little up, so that a floor does not hide it.
    let middle = (((eye + way * distance) / step).round() * step).with_y(distance * 1e-3 * eye.y.signum());
    for (index, axis) in (-GRID_LINES..=GRID_LINES).flat_map(|index| [(index, 0), (index, 2)]) {
        let (through, along) =
            (middle + Vec3::AXES[2 - axis] * step * index as f32, Vec3::AXES[axis] * step * GRID_LINES as f32);
        let is_axis = through[2 - axis].abs() < step / 2.0;
        line(
            through - along,
            through + along,
            if is_axis { AXES[axis].extend(0.7) } else { Vec4::new(0.6, 0.6, 0.6, 0.25) },
        );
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
