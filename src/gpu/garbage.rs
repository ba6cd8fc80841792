//! Objects that have been dropped, and wait until the GPU is done with them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// How much of what is no longer used one collection destroys: so many objects, and then more while there is time.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    objects: usize,
    time: Duration,
}

impl Effort {
    pub(super) const ALL: Self = Self { objects: usize::MAX, time: Duration::MAX };

    /// A driver takes half a millisecond to free a block of memory, so a large model goes over many frames. Each
    /// destroys as many objects as it dropped, so that they cannot pile up, and at least one.
    pub fn in_frame(dropped: usize, frame_time: Duration) -> Self {
        Self { objects: dropped.max(1), time: frame_time / 8 }
    }
}

struct Queues<T> {
    /// Dropped since the last submission, so commands that are being recorded may still use it.
    fresh: Vec<T>,
    /// With the timeline value after which nothing uses it.
    waiting: VecDeque<(u64, T)>,
}

pub(super) struct Garbage<T>(Mutex<Queues<T>>);

impl<T> Garbage<T> {
    pub fn new() -> Self {
        Self(Mutex::new(Queues { fresh: Vec::new(), waiting: VecDeque::new() }))
    }

    pub fn add(&self, object: T) {
        self.0.lock().fresh.push(object);
    }

    /// How many objects have been added since the last submission.
    pub fn fresh(&self) -> usize {
        self.0.lock().fresh.len()
    }

    /// Says that the first `count` fresh objects are unused once the timeline reaches `value`.
    pub fn date(&self, count: usize, value: u64) {
        let Queues { fresh, waiting } = &mut *self.0.lock();
        waiting.extend(fresh.drain(..count).map(|object| (value, object)));
    }

    /// Destroys objects that are unused now that the timeline has reached `completed`, the oldest first.
    pub fn collect(&self, completed: u64, effort: Effort, mut destroy: impl FnMut(T)) {
        let (start, mut destroyed) = (Instant::now(), 0);
        while destroyed < effort.objects || start.elapsed() < effort.time {
            // Taken out first, because destroying one object may add another.
            let Some((_, object)) = self.0.lock().waiting.pop_front_if(|(value, _)| *value <= completed) else { break };
            destroy(object);
            destroyed += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn collected(garbage: &Garbage<u32>, completed: u64, effort: Effort) -> Vec<u32> {
        let mut objects = Vec::new();
        garbage.collect(completed, effort, |object| objects.push(object));
        objects
    }

    #[test]
    fn nothing_is_destroyed_while_the_gpu_may_use_it() {
        let garbage = Garbage::new();
        (0..4).for_each(|object| garbage.add(object));
        garbage.date(2, 7);
        garbage.date(1, 8);
        assert!(collected(&garbage, 6, Effort::ALL).is_empty());
        assert_eq!(collected(&garbage, 7, Effort::ALL), [0, 1]);
        assert_eq!(collected(&garbage, u64::MAX, Effort::ALL), [2]);
        assert_eq!(garbage.fresh(), 1);
    }

    #[test]
    fn a_short_frame_destroys_as_much_as_it_dropped_and_a_long_one_everything() {
        let garbage = Garbage::new();
        (0..7).for_each(|object| garbage.add(object));
        garbage.date(7, 1);
        assert_eq!(collected(&garbage, 1, Effort::in_frame(0, Duration::ZERO)), [0]);
        assert_eq!(collected(&garbage, 1, Effort::in_frame(3, Duration::ZERO)), [1, 2, 3]);
        assert_eq!(collected(&garbage, 1, Effort::in_frame(0, Duration::from_secs(3600))), [4, 5, 6]);
    }
}
