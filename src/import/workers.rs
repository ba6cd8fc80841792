//! Threads that share lists of jobs, and end with them.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering};
use std::thread;

use parking_lot::Mutex;

use crate::error::{Result, error};

/// Each of a model's jobs may hold a decoded image, so more of them at once would cost much memory.
const MOST_AT_ONCE: usize = 8;
const MOST_THREADS: usize = 256;

/// The numbers of threads that an option of `threads` stands for.
#[derive(Clone, Copy)]
pub(crate) struct Threads {
    /// Reading knows no engine, so by default it leaves a core for any frames.
    pub reading: usize,
    uploading: usize,
}

impl Threads {
    pub(crate) fn new(option: usize) -> Self {
        Self::on_cores(option, thread::available_parallelism().map_or(1, usize::from))
    }

    fn on_cores(option: usize, cores: usize) -> Self {
        match option {
            0 => Self { reading: (cores - 1).clamp(1, MOST_THREADS), uploading: cores.min(MOST_THREADS) },
            _ => Self { reading: option.min(MOST_THREADS), uploading: option.min(MOST_THREADS) },
        }
    }

    /// Frames that go on meanwhile need their share of the cores.
    pub(crate) fn uploading(self, frames_go_on: bool) -> usize {
        if frames_go_on { self.uploading.div_ceil(2) } else { self.uploading }
    }
}

/// So many threads at work, also where a job has a list of jobs of its own. The calling thread is one of them.
pub(crate) struct Crew {
    spare: AtomicIsize,
}

impl Crew {
    pub(crate) fn new(threads: usize) -> Self {
        Self { spare: AtomicIsize::new(threads as isize - 1) }
    }

    /// The results in the order of the jobs.
    pub(crate) fn map<J: Send, T: Send>(
        &self,
        jobs: impl IntoIterator<Item = J>,
        work: impl Fn(J) -> T + Sync,
    ) -> Vec<T> {
        self.share(jobs.into_iter().collect(), usize::MAX, &|| (), work)
    }

    /// Does every job, or stops at the failure that comes first in the list. The calling thread tells `progress` the
    /// share that is done.
    pub(crate) fn try_map<J: Sync, T: Send>(
        &self,
        jobs: &[J],
        progress: &dyn Fn(f32),
        work: impl Fn(&J) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (done, failed) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let report = || progress(done.load(Ordering::Relaxed) as f32 / jobs.len() as f32);
        let results = self.share(jobs.iter().enumerate().collect(), MOST_AT_ONCE, &report, |(index, job)| {
            let result = (index < failed.load(Ordering::Relaxed)).then(|| work(job))?;
            failed.fetch_min(if result.is_err() { index } else { usize::MAX }, Ordering::Relaxed);
            done.fetch_add(1, Ordering::Relaxed);
            Some(result)
        });
        results.into_iter().flatten().collect()
    }

    fn share<J: Send, T: Send>(
        &self,
        jobs: Vec<J>,
        most: usize,
        after_own: &dyn Fn(),
        work: impl Fn(J) -> T + Sync,
    ) -> Vec<T> {
        let queue = Mutex::new(jobs.into_iter().enumerate());
        let next = || queue.lock().next();
        let help = || {
            let results: Vec<_> = std::iter::from_fn(next).map(|(index, job)| (index, work(job))).collect();
            self.spare.fetch_add(1, Ordering::Relaxed);
            results
        };
        let hire = || self.spare.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |it| (it > 0).then_some(it - 1));
        let mut results = thread::scope(|scope| {
            let (mut helpers, mut results) = (Vec::new(), Vec::new());
            while let Some((index, job)) = next() {
                while helpers.len() < queue.lock().len().min(most - 1) && hire().is_ok() {
                    // Where the system refuses a thread, the others do its share.
                    helpers.extend(thread::Builder::new().name("fra-worker".into()).spawn_scoped(scope, help));
                }
                results.push((index, work(job)));
                after_own();
            }
            // While this thread only waits, another may work in its place.
            let lent = isize::from(!helpers.is_empty());
            self.spare.fetch_add(lent, Ordering::Relaxed);
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
            }
            self.spare.fetch_sub(lent, Ordering::Relaxed);
            results
        });
        results.sort_unstable_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// Runs another crate's decoder. It shares no state with Fra, so a panic in it is only a broken file.
pub(crate) fn decoding<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(error!(InvalidData, "the data is corrupt")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_keep_a_core_unless_the_host_asks_for_more_threads() {
        let counts = |option, cores| {
            let threads = Threads::on_cores(option, cores);
            [threads.reading, threads.uploading(true), threads.uploading(false)]
        };
        assert_eq!([1, 2, 8, 64].map(|cores| counts(0, cores)), [[1, 1, 1], [1, 1, 2], [7, 4, 8], [63, 32, 64]]);
        assert_eq!(counts(12, 2), [12, 6, 12]);
    }

    #[test]
    fn one_job_alone_shares_its_own_list_among_all_threads() {
        let (crew, together) = (Crew::new(4), std::sync::Barrier::new(4));
        let inner = |()| crew.map(0..4, |job| (together.wait(), job * 2).1);
        assert_eq!(crew.map([()], inner), [[0, 2, 4, 6]]);
        assert_eq!(crew.spare.into_inner(), 3);
    }
}
