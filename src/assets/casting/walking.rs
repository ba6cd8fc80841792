//! Follows a ray through a tree of boxes, the nearer ones first.

use glam::{Vec3A, Vec4};

use crate::assets::box_tree::BoxTree;
use crate::gpu::shaders::{TREE_LEAF, TREE_MAX_LEVELS, TREE_NO_CHILD, TreeNode};
use crate::scene::bounds::Bounds;

/// Rounding must not lose a box that a ray only touches.
const SLACK: f32 = 1.0 + 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub origin: Vec3A,
    /// Distances count in its length.
    pub direction: Vec3A,
}

impl Line {
    /// Finite also along an axis.
    #[inline(always)]
    pub fn inverse_direction(self) -> Vec3A {
        self.direction.recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30))
    }
}

impl BoxTree {
    /// `nodes` are its own, or a refitted copy. `visit` gets each item whose leaf is met, and may shorten the reach.
    #[inline(always)]
    pub(super) fn walk(&self, nodes: &[TreeNode], line: Line, reach: &mut f32, mut visit: impl FnMut(u32, &mut f32)) {
        let inverse = line.inverse_direction();
        // A ray that runs along a side of a box does not leave it there.
        let margin = inverse.abs() * 1e-20;
        let (mut stack, mut height) = ([(0, 0.0); 3 * TREE_MAX_LEVELS as usize + 2], usize::from(!nodes.is_empty()));
        while height > 0 {
            height -= 1;
            let (child, entry) = stack[height];
            if entry > *reach {
                continue;
            }
            if child >= TREE_LEAF {
                self.leaf(child).iter().for_each(|item| visit(*item, reach));
                continue;
            }
            let (node, mut near, mut far) = (&nodes[child as usize], Vec4::ZERO, Vec4::splat(*reach));
            for axis in 0..3 {
                let sides = if inverse[axis] < 0.0 {
                    [node.high[axis], node.low[axis]]
                } else {
                    [node.low[axis], node.high[axis]]
                };
                let [entry, exit] = sides.map(|side| (Vec4::from(side) - line.origin[axis]) * inverse[axis]);
                (near, far) = (near.max(entry), far.min(exit + margin[axis]));
            }
            let (mut met, bottom, near) = (near.cmple(far * SLACK).bitmask(), height, near.to_array());
            while met != 0 {
                let (side, mut at) = (met.trailing_zeros() as usize & 3, height);
                met &= met - 1;
                if node.children[side] == TREE_NO_CHILD {
                    continue;
                }
                while at > bottom && stack[at - 1].1 < near[side] {
                    (stack[at], at) = (stack[at - 1], at - 1);
                }
                (stack[at], height) = ((node.children[side], near[side]), height + 1);
            }
        }
    }

    /// Its nodes around items that have moved.
    pub(super) fn refitted(&self, bounds_of: impl Fn(u32) -> Bounds) -> Vec<TreeNode> {
        let (mut nodes, mut wholes) = (self.nodes.clone(), vec![Bounds::EMPTY; self.nodes.len()]);
        for (index, node) in nodes.iter_mut().enumerate().rev() {
            for (side, child) in node.children.into_iter().enumerate().filter(|(_, child)| *child != TREE_NO_CHILD) {
                let bounds = match child {
                    TREE_LEAF.. => {
                        self.leaf(child).iter().map(|item| bounds_of(*item)).fold(Bounds::EMPTY, Bounds::union)
                    }
                    _ => wholes[child as usize],
                };
                (0..3).for_each(|axis| {
                    (node.low[axis][side], node.high[axis][side]) = (bounds.min[axis], bounds.max[axis])
                });
                wholes[index] = wholes[index].union(bounds);
            }
        }
        nodes
    }
}
