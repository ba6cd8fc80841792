//! A record of which slots changed, that any number of readers follow at their own pace.

use std::collections::VecDeque;

/// The changes that are always kept, however small the scene.
const MIN_KEPT: usize = 1024;
const ONLY_MOVED: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Change(u32);

impl Change {
    pub fn anything(slot: u32) -> Self {
        Self(slot)
    }

    /// A change of a dynamic instance's transform alone.
    pub fn moved(slot: u32) -> Self {
        Self(slot | ONLY_MOVED)
    }

    pub fn slot(self) -> u32 {
        self.0 & !ONLY_MOVED
    }

    pub fn is_move(self) -> bool {
        self.0 & ONLY_MOVED != 0
    }
}

/// Readers hold a position and nothing else, so one that goes away costs nothing.
#[derive(Default)]
pub(crate) struct Journal {
    /// The position of `changes[0]`.
    start: u64,
    changes: VecDeque<Change>,
}

impl Journal {
    /// Makes room for twice as many changes as slots. A reader that is further behind reads all slots for less.
    pub fn reserve(&mut self, slot_count: usize) {
        self.changes.reserve((2 * slot_count.max(MIN_KEPT)).saturating_sub(self.changes.len()));
    }

    /// Notes a change. It never allocates: once the room is used up, the oldest change goes.
    #[inline]
    pub fn record(&mut self, change: Change) {
        if self.changes.len() == self.changes.capacity() {
            self.start += u64::from(self.changes.pop_front().is_some());
        }
        self.changes.push_back(change);
    }

    pub fn end(&self) -> u64 {
        self.start + self.changes.len() as u64
    }

    /// The changes since `position`, in two runs and with repeats, or `None` if the record no longer reaches it.
    pub fn since(&self, position: u64) -> Option<[&[Change]; 2]> {
        let (read, (older, newer)) = (position.checked_sub(self.start)? as usize, self.changes.as_slices());
        Some([&older[read.min(older.len())..], newer.get(read.saturating_sub(older.len())..)?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_gets_what_it_missed_or_is_told_to_start_again() {
        let mut journal = Journal::default();
        journal.reserve(7);
        for round in 0..3000 {
            let (before, changes) = (journal.end(), [Change::moved(round % 7), Change::anything(3), Change::moved(0)]);
            changes.into_iter().for_each(|change| journal.record(change));
            assert_eq!(journal.since(before).unwrap().concat(), changes);
        }
        assert_eq!(journal.since(0), None);
        assert_eq!(journal.since(journal.end()).unwrap().concat(), []);
    }
}
