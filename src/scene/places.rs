//! Where a scene's instances are. The dynamic ones lie together, so that moving them streams through memory however
//! many static ones there are.

use super::instance::Mobility;
use crate::id::{Id, InstanceId};

/// Stands for an empty slot, and is past the end of any list.
const NOWHERE: u32 = u32::MAX;

/// All that a move reads and writes, in one cache line. Shaders read it as an `InstanceMove`.
#[repr(C, align(64))]
#[derive(Clone, Copy, bytemuck::NoUninit)]
pub(crate) struct Place {
    /// The top three rows, by columns.
    pub transform: [f32; 12],
    pub id: InstanceId,
    pub mobility: Mobility,
    /// The low bits of the position of its last change in the journal, so that readers can skip earlier ones.
    pub last_change: u32,
}

#[derive(Default)]
pub(super) struct Places {
    /// The dynamic ones, and then the static ones.
    list: Vec<Place>,
    /// Their ids again, so that checking a batch reads an eighth of the memory.
    ids: Vec<InstanceId>,
    dynamic_count: usize,
    /// Each slot's index in the list.
    indices: Vec<u32>,
}

impl Places {
    #[inline]
    pub fn get(&self, slot: u32) -> Option<&Place> {
        self.list.get(*self.indices.get(slot as usize)? as usize)
    }

    /// Its id and mobility must not be changed.
    #[inline]
    pub fn get_mut(&mut self, slot: u32) -> Option<&mut Place> {
        self.list.get_mut(*self.indices.get(slot as usize)? as usize)
    }

    pub fn dynamic(&self) -> &[Place] {
        &self.list[..self.dynamic_count]
    }

    /// An instance's index in the list. A batch mostly comes in the list's order, so `guess` is tried first.
    #[inline(always)]
    pub fn find(&self, id: InstanceId, guess: usize) -> Option<usize> {
        let holds = |index: &usize| self.ids.get(*index) == Some(&id);
        Some(guess).filter(holds).or_else(|| Some(*self.indices.get(id.slot() as usize)? as usize).filter(holds))
    }

    /// Its id and mobility must not be changed.
    #[inline(always)]
    pub fn at_mut(&mut self, index: usize) -> &mut Place {
        &mut self.list[index]
    }

    /// Fills the slot of the place's id, which must be empty.
    pub fn insert(&mut self, place: Place) {
        let (slot, index) = (place.id.slot() as usize, self.list.len());
        self.indices.resize(self.indices.len().max(slot + 1), NOWHERE);
        self.indices[slot] = index as u32;
        self.list.push(place);
        self.ids.push(place.id);
        if place.mobility == Mobility::Dynamic {
            self.swap(index, self.dynamic_count);
            self.dynamic_count += 1;
        }
    }

    /// Empties a slot that is in use.
    pub fn remove(&mut self, slot: u32) {
        let mut index = self.indices[slot as usize] as usize;
        if index < self.dynamic_count {
            self.dynamic_count -= 1;
            self.swap(index, self.dynamic_count);
            index = self.dynamic_count;
        }
        self.swap(index, self.list.len() - 1);
        self.list.pop();
        self.ids.pop();
        self.indices[slot as usize] = NOWHERE;
    }

    /// Replaces what is in the slot of the place's id.
    pub fn replace(&mut self, place: Place) {
        match self.get_mut(place.id.slot()).filter(|old| old.mobility == place.mobility) {
            Some(old) => *old = place,
            None => {
                self.remove(place.id.slot());
                self.insert(place);
            }
        }
    }

    fn swap(&mut self, first: usize, second: usize) {
        self.list.swap(first, second);
        self.ids.swap(first, second);
        for index in [first, second] {
            self.indices[self.list[index].id.slot() as usize] = index as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slot_keeps_its_place_and_the_dynamic_ones_come_first() {
        let (mut places, mut expected, mut random) = (Places::default(), [None; 20], fastrand::Rng::with_seed(1));
        for last_change in 0..2000 {
            let (slot, mobility) = (random.usize(0..20), [Mobility::Dynamic, Mobility::Static][random.usize(0..2)]);
            let place = Place { transform: [0.0; 12], id: InstanceId::with_bits(slot as u64), mobility, last_change };
            match (expected[slot].replace(last_change), random.bool()) {
                (None, _) => places.insert(place),
                (_, true) => places.replace(place),
                (_, false) => {
                    places.remove(slot as u32);
                    expected[slot] = None;
                }
            }
            assert_eq!(std::array::from_fn(|slot| places.get(slot as u32).map(|it| it.last_change)), expected);
            let is_in_order =
                |(index, it): (usize, &Place)| (it.mobility == Mobility::Dynamic) == (index < places.dynamic_count);
            assert!(places.list.iter().enumerate().all(is_in_order));
        }
    }
}
