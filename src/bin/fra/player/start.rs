//! Where the player begins in a level that has no camera for that.

use fra::glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;

use super::bodies::Bodies;
use super::surroundings::blocks;
use super::walker::Build;
use crate::level::{Component, Level, NodeId};

/// How many places are tried, in a spiral from the middle, and how many floors over each other at each.
const PLACES: usize = 400;
const MOST_FLOORS: usize = 64;
const GOLDEN_ANGLE: f32 = 2.399_963;

/// The first of the level's own objects that has a component.
pub fn own(level: &Level, component: Component) -> Option<NodeId> {
    level.with_components().find(|(node, it)| it.has(component) && !level.is_in_prop(*node)).map(|(node, _)| node)
}

/// The lowest floor with room to stand, as near the middle as there is one.
pub fn floor(level: &Level, bodies: &Bodies, bounds: Aabb) -> Option<Vec3> {
    let (build, cast) =
        (Build::default(), |from, way, reach| bodies.cast_ray(from, way, reach, |node| blocks(level, node)));
    let is_free = |feet: Vec3, is_strict: bool| {
        let (knees, sides) = (feet + Vec3::Y * build.step, [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]);
        // From inside a wall or a rock, one sees its back.
        let has_room = cast(feet + Vec3::Y * 0.01, Vec3::Y, f32::MAX)
            .is_none_or(|it| it.distance > build.height && (it.is_front || !is_strict));
        has_room && sides.into_iter().all(|side| cast(knees, side, build.radius).is_none())
    };
    let floor_at = |index: usize, is_strict: bool| {
        let (sine, cosine) = (index as f32 * GOLDEN_ANGLE).sin_cos();
        let offset = Vec3::new(cosine, 0.0, sine) * (2.0 * index as f32 / PLACES as f32).sqrt() * bounds.half_extents();
        let first = cast((bounds.center() + offset).with_y(bounds.maxs.y + 1.0), Vec3::NEG_Y, f32::MAX);
        let hits: Vec<_> =
            std::iter::successors(first, |hit| cast(hit.position - Vec3::Y * 0.01, Vec3::NEG_Y, f32::MAX))
                .take(MOST_FLOORS)
                .collect();
        let mut floors =
            hits.iter().rev().filter(|hit| hit.normal.y >= build.slope.cos() && (hit.is_front || !is_strict));
        // Only the lowest, so that it is not the top of a table.
        floors.next().map(|hit| hit.position).filter(|feet| is_free(*feet, is_strict))
    };
    [true, false].into_iter().find_map(|is_strict| (0..PLACES).find_map(|index| floor_at(index, is_strict)))
}
