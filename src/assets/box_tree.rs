//! A tree of boxes with four children to a node, for devices without ray tracing and for rays on the CPU. See
//! `world/rays/trees/nodes.glsl`.
//!
//! It is built from the top down by the surface area heuristic, and by halving wherever that would make it deeper than
//! traversal allows. So its time is bounded for any mesh, repeated triangles and long rows included.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use crate::gpu::shaders::{TREE_COUNT_SHIFT, TREE_FAR, TREE_LEAF, TREE_MAX_LEVELS, TREE_NO_CHILD, TreeNode};
use crate::import::workers::Crew;
use crate::scene::bounds::Bounds;

/// A thread takes the runs of about so many items at a time.
const SHARED_ITEMS: usize = 1 << 14;
const BINS: usize = 12;
/// A node with room splits a run of more items than the first. One of more than the second gets a node of its own.
const LEAF_ITEMS: (usize, usize) = (2, 4);
/// What a leaf's bits can count.
const MOST_IN_LEAF: u64 = 8;

#[derive(Default)]
pub(super) struct BoxTree {
    pub nodes: Vec<TreeNode>,
    /// What the boxes stand for, in the order of the leaves.
    pub items: Vec<u32>,
    /// The nodes of each level, from the root down.
    pub levels: Vec<Range<u32>>,
}

#[derive(Clone, Copy)]
struct Extent {
    low: Vec3A,
    high: Vec3A,
}

#[derive(Clone, Copy)]
struct Item {
    extent: Extent,
    id: u32,
}

impl Extent {
    const EMPTY: Self = Self { low: Vec3A::splat(TREE_FAR), high: Vec3A::splat(-TREE_FAR) };

    fn around(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { low: point, high: point }))
    }

    fn of(items: &[Item]) -> Self {
        items.iter().fold(Self::EMPTY, |all, item| all.union(item.extent))
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn center(self) -> Vec3A {
        (self.low + self.high) / 2.0
    }

    fn half_area(self) -> f64 {
        let [x, y, z] = (self.high - self.low).max(Vec3A::ZERO).to_array().map(f64::from);
        x * y + y * z + z * x
    }
}

/// Puts the items of the first part first, and returns how many they are. Neither part is empty.
fn split(items: &mut [Item], must_halve: bool) -> usize {
    let centers = Extent::around(items.iter().map(|item| item.extent.center()));
    let sides = centers.high - centers.low;
    let scale = BINS as f32 / sides.max(Vec3A::splat(1e-30));
    let bins_of =
        |item: &Item| ((item.extent.center() - centers.low) * scale).to_array().map(|at| (at as usize).min(BINS - 1));
    let Some((axis, first_after)) = (!must_halve).then(|| cheapest_cut(items, bins_of)).flatten() else {
        let (axis, half) = (sides.max_position(), items.len() / 2);
        items.select_nth_unstable_by(half, |a, b| a.extent.center()[axis].total_cmp(&b.extent.center()[axis]));
        return half;
    };
    let mut count = 0;
    for index in 0..items.len() {
        if bins_of(&items[index])[axis] < first_after {
            items.swap(count, index);
            count += 1;
        }
    }
    count
}

/// An axis, and the first bin after the cut. There is none if all items share a bin.
fn cheapest_cut(items: &[Item], bins_of: impl Fn(&Item) -> [usize; 3]) -> Option<(usize, usize)> {
    let (mut bins, join) =
        ([[(Extent::EMPTY, 0); BINS]; 3], |a: (Extent, usize), b: (Extent, usize)| (a.0.union(b.0), a.1 + b.1));
    for item in items {
        bins.iter_mut().zip(bins_of(item)).for_each(|(along, bin)| along[bin] = join(along[bin], (item.extent, 1)));
    }
    let (mut cheapest, cost) = (None, |(extent, count): (Extent, usize)| extent.half_area() * count as f64);
    for (axis, along) in bins.iter().enumerate() {
        let (mut before, mut after) = (along[0], *along);
        (1..BINS - 1).rev().for_each(|bin| after[bin] = join(after[bin], after[bin + 1]));
        for bin in (1..BINS).filter(|bin| along[*bin].1 > 0) {
            let both = cost(before) + cost(after[bin]);
            if before.1 > 0 && cheapest.is_none_or(|(least, _)| both < least) {
                cheapest = Some((both, (axis, bin)));
            }
            before = join(before, along[bin]);
        }
    }
    cheapest.map(|(_, cut)| cut)
}

/// Cuts a run into at most four, each with its extent. None has more than `most` items, if four times that is enough.
fn children_of(items: &mut [Item], run: Range<usize>, most: u64) -> Vec<(Range<usize>, Extent)> {
    let must_halve = run.len() as u64 > most;
    let mut children = vec![(run, Extent::EMPTY)];
    while children.len() < 4 {
        let size =
            |(run, extent): &(Range<usize>, Extent)| if must_halve { run.len() as f64 } else { extent.half_area() };
        let splittable = children.iter().enumerate().filter(|(_, (run, _))| run.len() > LEAF_ITEMS.0);
        let Some((largest, _)) = splittable.max_by(|a, b| size(a.1).total_cmp(&size(b.1))) else { break };
        let (run, _) = children.swap_remove(largest);
        let middle = run.start + split(&mut items[run.clone()], must_halve);
        children.extend([run.start..middle, middle..run.end].map(|run| (run.clone(), Extent::of(&items[run]))));
    }
    if let [(run, extent)] = &mut children[..] {
        *extent = Extent::of(&items[run.clone()]);
    }
    children
}

/// The same for each of a level's runs, which must be in order.
fn children_of_all(
    mut items: &mut [Item],
    runs: &[Range<usize>],
    most: u64,
    crew: &Crew,
) -> impl Iterator<Item = Vec<(Range<usize>, Extent)>> + use<> {
    let mut taken = 0;
    let jobs = runs.chunk_by(|a, b| a.start / SHARED_ITEMS == b.start / SHARED_ITEMS).map(|runs| {
        let end = runs[runs.len() - 1].end;
        let start = std::mem::replace(&mut taken, end);
        (items.split_off_mut(..end - start).expect("the runs are in order"), start, runs)
    });
    let work = |(items, start, runs): (&mut [Item], usize, &[Range<usize>])| {
        let of_run = |run: &Range<usize>| {
            let mut children = children_of(items, run.start - start..run.end - start, most);
            children.iter_mut().for_each(|(run, _)| *run = run.start + start..run.end + start);
            children.sort_unstable_by_key(|(run, _)| run.start);
            children
        };
        runs.iter().map(of_run).collect::<Vec<_>>()
    };
    crew.map(jobs, work).into_iter().flatten()
}

impl BoxTree {
    /// Its items are the triangles' indices.
    pub fn of_triangles(positions: &[[f32; 3]], triangles: &[[u32; 3]], crew: &Crew) -> Self {
        let bounds_of = |corners: &[u32; 3]| corners.iter().map(|at| Vec3::from(positions[*at as usize])).collect();
        Self::new((0..).zip(triangles.iter().map(bounds_of)), crew)
    }

    pub fn new(boxes: impl Iterator<Item = (u32, Bounds)>, crew: &Crew) -> Self {
        let mut items: Vec<_> =
            boxes.map(|(id, it)| Item { extent: Extent { low: it.min.into(), high: it.max.into() }, id }).collect();
        let (mut tree, mut runs) = (Self::default(), Vec::from_iter((!items.is_empty()).then_some(0..items.len())));
        while !runs.is_empty() {
            let (first, levels_below) = (tree.nodes.len() as u32, TREE_MAX_LEVELS - 1 - tree.levels.len() as u32);
            let next_level = first + runs.len() as u32;
            tree.levels.push(first..next_level);
            for children in
                children_of_all(&mut items, &std::mem::take(&mut runs), MOST_IN_LEAF << (2 * levels_below), crew)
            {
                let mut node =
                    TreeNode { low: [[TREE_FAR; 4]; 3], high: [[-TREE_FAR; 4]; 3], children: [TREE_NO_CHILD; 4] };
                for (side, (run, extent)) in children.into_iter().enumerate() {
                    (0..3).for_each(|axis| {
                        (node.low[axis][side], node.high[axis][side]) = (extent.low[axis], extent.high[axis])
                    });
                    node.children[side] = if run.len() <= LEAF_ITEMS.1 || levels_below == 0 {
                        TREE_LEAF | (run.len() as u32 - 1) << TREE_COUNT_SHIFT | run.start as u32
                    } else {
                        runs.push(run);
                        next_level + runs.len() as u32 - 1
                    };
                }
                tree.nodes.push(node);
            }
        }
        Self { items: items.iter().map(|item| item.id).collect(), ..tree }
    }

    /// The items of a child that is a leaf.
    pub fn leaf(&self, child: u32) -> &[u32] {
        &self.items[(child & ((1 << TREE_COUNT_SHIFT) - 1)) as usize..][..=(child >> TREE_COUNT_SHIFT & 7) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Collects the triangles below a node, each of which must lie in every box above it.
    fn walk(tree: &BoxTree, positions: &[[f32; 3]], node: u32, found: &mut Vec<u32>) {
        let TreeNode { low, high, children } = tree.nodes[node as usize];
        for (side, child) in children.into_iter().enumerate().filter(|(_, child)| *child != TREE_NO_CHILD) {
            let start = found.len();
            if child < TREE_LEAF {
                walk(tree, positions, child, found);
            } else {
                found.extend(tree.leaf(child));
            }
            for position in found[start..].iter().flat_map(|triangle| &positions[3 * *triangle as usize..][..3]) {
                assert!((0..3).all(|axis| (low[axis][side]..=high[axis][side]).contains(&position[axis])));
            }
        }
    }

    #[test]
    fn every_triangle_lies_in_one_leaf_of_a_shallow_tree() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut scattered = |_| [0; 3].map(|_| random.f32());
        let shapes: [&mut dyn FnMut(u32) -> [f32; 3]; 4] = [
            &mut scattered,
            &mut |vertex| [(vertex % 3) as f32, (vertex % 3 / 2) as f32, 0.0],
            &mut |vertex| [vertex as f32, (vertex % 2) as f32, 0.0],
            // Each is larger than all before it, which the heuristic alone would make a chain of.
            &mut |vertex| [1.5_f32.powi((vertex / 3 % 160) as i32 - 80), (vertex % 2) as f32 * 1e-20, 0.0],
        ];
        for shape in shapes {
            for count in [1, 2, 5, 20_000] {
                let positions: Vec<_> = (0..3 * count).map(&mut *shape).collect();
                let triangles: Vec<_> = (0..count).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
                let (tree, mut found) = (BoxTree::of_triangles(&positions, &triangles, &Crew::new(2)), Vec::new());
                walk(&tree, &positions, 0, &mut found);
                found.sort_unstable();
                assert!(found.into_iter().eq(0..count));
                assert!(tree.levels.len() <= TREE_MAX_LEVELS as usize);
            }
        }
    }
}
