//! Where the player begins in a level that has no camera for that.

use fra::glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;

use super::surroundings::{Obstacles, blocks};
use super::walker::Build;

/// How many places are tried, in a spiral from the middle, and how many floors over each other at each.
const PLACES: usize = 400;
const MOST_FLOORS: usize = 64;
/// Of the first so many that have a floor, the lowest wins.
const COMPARED: usize = 16;
/// In metres.
const WIDEST_PILLAR: f32 = 20.0;
const GOLDEN_ANGLE: f32 = 2.399_963;

/// The lowest floor with room to stand, as near the middle as there is one.
pub fn floor(obstacles: &Obstacles) -> Option<Vec3> {
    let scenery: Vec<_> = obstacles.level.ids().filter(|node| blocks(obstacles.level, *node)).collect();
    let colliders =
        obstacles.physics.all_colliders().filter(|(_, it)| !it.is_sensor()).map(|(_, it)| it.compute_aabb());
    let bounds = colliders.chain(obstacles.bodies.bounds(&scenery)).reduce(|all, one| all.merged(&one))?;
    let top = |index: usize| {
        let (sine, cosine) = (index as f32 * GOLDEN_ANGLE).sin_cos();
        let offset = Vec3::new(cosine, 0.0, sine) * (2.0 * index as f32 / PLACES as f32).sqrt() * bounds.half_extents();
        (bounds.center() + offset).with_y(bounds.maxs.y + 1.0)
    };
    [true, false].into_iter().find_map(|minds_backs| {
        // Where a crate stands right on the floor, only its top is found.
        let places = (0..PLACES).filter_map(|index| floor_under(obstacles, top(index), minds_backs)).take(COMPARED);
        places.reduce(|best, next| if next.y < best.y - 0.05 { next } else { best })
    })
}

/// One sees a surface's back from inside a rock or from under the ground, but also in a level that was built carelessly.
fn floor_under(obstacles: &Obstacles, top: Vec3, minds_backs: bool) -> Option<Vec3> {
    let (build, cast) = (Build::default(), |from, way| obstacles.cast_ray(from, way, f32::MAX));
    let hits = std::iter::successors(cast(top, Vec3::NEG_Y), |hit| cast(hit.position - Vec3::Y * 0.01, Vec3::NEG_Y));
    let floors =
        hits.take(MOST_FLOORS).filter(|hit| hit.normal.y >= build.slope.cos() && (hit.is_front || !minds_backs));
    for feet in Vec::from_iter(floors).into_iter().rev().map(|hit| hit.position) {
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| cast(feet + Vec3::Y * 0.1, side));
        let ceiling = cast(feet + Vec3::Y * 0.01, Vec3::Y);
        let is_covered = minds_backs && ceiling.is_some_and(|it| !it.is_front);
        // A higher floor is tried only from under the ground, so that it is not the top of a table or a pillar.
        if !is_covered || sides.iter().all(|side| side.is_some_and(|it| it.distance < WIDEST_PILLAR)) {
            let has_room = ceiling.is_none_or(|it| it.distance > build.height)
                && sides.iter().flatten().all(|it| it.distance > build.radius || it.normal.y >= build.slope.cos());
            return (has_room && !is_covered).then_some(feet);
        }
    }
    None
}
