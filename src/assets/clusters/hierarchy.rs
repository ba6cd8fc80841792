//! The hierarchy of detail, after Karis's Nanite: groups of clusters are halved and cut anew, round after round.
//!
//! Each round has other groups, so the borders that one had to keep lie inside those of the next.

use super::cutting::{Cutter, Meshlet};
use super::grouping::groups;
use super::pieces::Detached;
use crate::import::workers::Crew;
use crate::scene::bounds::Bounds;

/// So few triangles cost no more than fewer would.
const FEWEST_TRIANGLES: usize = 32;
/// Rounds end with one that leaves more than this share of the triangles, which bounds their time.
const MOST_KEPT: f64 = 0.9;
/// One thread lists all the clusters of a run.
const MOST_IN_RUN: usize = 32;

/// How far a group's coarser clusters stray from the full mesh, and where.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Detail {
    pub bounds: Bounds,
    /// Below 0 for the full mesh itself.
    pub error: f32,
}

/// See `Run` in `types.glsl`.
pub(super) struct MeshletRun {
    pub own: Detail,
    pub coarser: Detail,
    pub meshlets: Vec<Meshlet>,
}

impl Detail {
    pub const FULL: Self = Self { bounds: Bounds::EMPTY, error: -1.0 };
    /// Stands for the coarser clusters of those that have none.
    pub const NEVER: Self = Self { bounds: Bounds { min: glam::Vec3::ZERO, max: glam::Vec3::ZERO }, error: f32::MAX };
}

/// Adds clusters that share what is coarser. Those that also share their own detail should follow one another.
pub(super) fn add_runs(
    runs: &mut Vec<MeshletRun>,
    meshlets: impl IntoIterator<Item = (Detail, Meshlet)>,
    coarser: Detail,
) {
    let first = runs.len();
    for (own, meshlet) in meshlets {
        match runs[first..].last_mut().filter(|run| run.own == own && run.meshlets.len() < MOST_IN_RUN) {
            Some(run) => run.meshlets.push(meshlet),
            None => runs.push(MeshletRun { own, coarser, meshlets: vec![meshlet] }),
        }
    }
}

fn triangles_in(meshlets: &[(Detail, Meshlet)]) -> usize {
    meshlets.iter().map(|(_, meshlet)| meshlet.triangles().len()).sum()
}

fn halve(cutter: &Cutter, group: &[(Detail, Meshlet)], is_strict: bool) -> Option<(Detail, Vec<Meshlet>)> {
    let indices = group.iter().flat_map(|(_, meshlet)| meshlet.triangles()).flatten().collect();
    let (fewer, step) = Detached::new(indices, &cutter.positions, u32::MAX).simplified(cutter.mesh, is_strict)?;
    let bounds = group.iter().fold(Bounds::EMPTY, |all, (own, meshlet)| all.union(own.bounds).union(meshlet.bounds));
    // A little more, so that rounding cannot make a coarser group good enough where a finer one is not.
    let error = 1.001 * group.iter().map(|(own, _)| own.error).fold(0.0, f32::max).hypot(step * cutter.unit);
    (error < f32::MAX).then(|| (Detail { bounds, error }, cutter.cut_piece(&fewer)))
}

/// The runs of all levels. A group that cannot be halved tries again in the next round, with other neighbours.
pub(super) fn build(cutter: &Cutter, full: Vec<Meshlet>, is_strict: bool, crew: &Crew) -> Vec<MeshletRun> {
    let (mut runs, mut pending): (_, Vec<_>) = (Vec::new(), full.into_iter().map(|it| (Detail::FULL, it)).collect());
    for round in 0.. {
        let before = triangles_in(&pending);
        if before <= FEWEST_TRIANGLES {
            break;
        }
        let members = groups(&pending.iter().map(|(_, it)| it).collect::<Vec<_>>(), &cutter.positions, round, crew);
        let mut left: Vec<_> = pending.drain(..).map(Some).collect();
        let groups = members.into_iter().map(|mut members| {
            members.sort_unstable();
            members.into_iter().filter_map(|index| left[index].take()).collect::<Vec<_>>()
        });
        for (halved, group) in crew.map(groups, |group| (halve(cutter, &group, is_strict), group)) {
            match halved {
                Some((detail, meshlets)) => {
                    add_runs(&mut runs, group, detail);
                    pending.extend(meshlets.into_iter().map(|meshlet| (detail, meshlet)));
                }
                None => pending.extend(group),
            }
        }
        if triangles_in(&pending) as f64 > MOST_KEPT * before as f64 {
            break;
        }
    }
    add_runs(&mut runs, pending, Detail::NEVER);
    runs
}
