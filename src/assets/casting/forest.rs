//! Boxes that come, go and move, at a cost that follows the changes.
//!
//! No tree is ever changed. What has moved goes into a new one, and its old leaf no longer counts. A new tree takes in
//! those that are not much larger, so there are few, and a box that stays is rebuilt only as they double.

use super::walking::Line;
use crate::assets::box_tree::BoxTree;
use crate::import::workers::Crew;
use crate::scene::bounds::Bounds;

struct Grove {
    tree: BoxTree,
    number: u64,
    /// How many of its items still count.
    kept: usize,
}

#[derive(Default)]
pub(super) struct Forest {
    /// The largest first.
    groves: Vec<Grove>,
    /// By slot: the number of its grove or 0, and its box.
    homes: Vec<(u64, Bounds)>,
    planted: u64,
    waiting: Vec<u32>,
}

impl Forest {
    /// It counts from the next [`Self::settle`] on, before which a slot may be set only once.
    pub fn set(&mut self, slot: u32, bounds: Option<Bounds>) {
        self.homes.resize(self.homes.len().max(slot as usize + 1), (0, Bounds::EMPTY));
        let home = &mut self.homes[slot as usize];
        if home.0 != 0 && bounds == Some(home.1) {
            return;
        }
        self.groves.iter_mut().filter(|grove| grove.number == home.0).for_each(|grove| grove.kept -= 1);
        *home = (0, bounds.unwrap_or(Bounds::EMPTY));
        self.waiting.extend(bounds.map(|_| slot));
    }

    pub fn settle(&mut self) {
        let Self { groves, homes, waiting, planted } = self;
        for index in (0..groves.len()).rev() {
            if groves[index].kept <= 2 * waiting.len() || 2 * groves[index].kept < groves[index].tree.items.len() {
                let Grove { tree, number, .. } = groves.remove(index);
                waiting.extend(tree.items.into_iter().filter(|slot| homes[*slot as usize].0 == number));
            }
        }
        if !waiting.is_empty() {
            *planted += 1;
            waiting.iter().for_each(|slot| homes[*slot as usize].0 = *planted);
            let tree = BoxTree::new(waiting.drain(..).map(|slot| (slot, homes[slot as usize].1)), &Crew::new(1));
            groves.push(Grove { kept: tree.items.len(), tree, number: *planted });
            groves.sort_by_key(|grove| std::cmp::Reverse(grove.kept));
        }
    }

    /// As [`BoxTree::walk`], for the slots whose own boxes the line meets.
    #[inline(always)]
    pub fn walk(&self, line: Line, reach: &mut f32, mut visit: impl FnMut(u32, &mut f32)) {
        let inverse = line.inverse_direction();
        for Grove { tree, number, .. } in &self.groves {
            tree.walk(&tree.nodes, line, reach, |slot, reach| {
                let (home, Bounds { min, max }) = self.homes[slot as usize];
                let [low, high] = [min, max].map(|corner| (glam::Vec3A::from(corner) - line.origin) * inverse);
                if home == *number && low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(*reach) {
                    visit(slot, reach);
                }
            });
        }
    }
}
