//! A record of which slots changed, that any number of readers follow at their own pace.

/// The changes that are always kept, however small the scene.
const MIN_KEPT: usize = 1024;

/// Readers hold a position and nothing else, so one that goes away costs nothing.
#[derive(Default)]
pub(crate) struct Journal {
    /// The position of `slots[0]`.
    start: u64,
    slots: Vec<u32>,
}

impl Journal {
    /// Notes a change. Far enough behind, reading all `slot_count` slots is cheaper than the
    /// record, so the older half is dropped.
    #[inline]
    pub(crate) fn record(&mut self, slot: u32, slot_count: usize) {
        if self.slots.len() >= 2 * slot_count.max(MIN_KEPT) {
            let dropped = self.slots.len() / 2;
            self.slots.drain(..dropped);
            self.start += dropped as u64;
        }
        self.slots.push(slot);
    }

    /// Makes room for all that `record` will keep, so that a steady frame never allocates.
    pub(crate) fn reserve(&mut self, slot_count: usize) {
        self.slots.reserve((2 * slot_count.max(MIN_KEPT)).saturating_sub(self.slots.len()));
    }

    pub(crate) fn end(&self) -> u64 {
        self.start + self.slots.len() as u64
    }

    /// The slots changed since `position`, with repeats, or `None` if the record no longer reaches it.
    pub(crate) fn since(&self, position: u64) -> Option<&[u32]> {
        self.slots.get(position.checked_sub(self.start)? as usize..)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_gets_what_it_missed_or_is_told_to_start_again() {
        let mut journal = Journal::default();
        for slot in 0..5000 {
            let before = journal.end();
            journal.record(slot % 7, 7);
            assert_eq!(journal.since(before), Some(&[slot % 7][..]));
        }
        assert_eq!(journal.since(0), None);
        assert_eq!(journal.since(journal.end()), Some(&[][..]));
    }
}
