//! Threads that share a list of jobs, and end with it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use crate::error::{Result, error};

/// Each thread may hold a decoded image, so more of them would cost much memory for little time.
const MOST_BY_DEFAULT: usize = 8;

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
            0 => Self { reading: (cores - 1).clamp(1, MOST_BY_DEFAULT), uploading: cores.min(MOST_BY_DEFAULT) },
            _ => Self { reading: option.min(256), uploading: option.min(256) },
        }
    }

    /// Frames that go on meanwhile need their share of the cores.
    pub(crate) fn uploading(self, frames_go_on: bool) -> usize {
        if frames_go_on { self.uploading.div_ceil(2) } else { self.uploading }
    }
}

/// Does every job, or stops at the failure that comes first in the list. The calling thread works
/// too, and tells `progress` the share that is done.
pub(crate) fn map<J: Sync, T: Send>(
    threads: usize,
    jobs: &[J],
    progress: &dyn Fn(f32),
    work: impl Fn(&J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (next, done, failed) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
    let drain = |progress: &dyn Fn(f32)| {
        let mut results = Vec::new();
        while !failed.load(Ordering::Relaxed) {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else { break };
            let result = work(job);
            failed.fetch_or(result.is_err(), Ordering::Relaxed);
            results.push((index, result));
            progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / jobs.len() as f32);
        }
        results
    };
    let mut results = thread::scope(|scope| {
        // Where the system refuses a thread, the others do its share.
        let spawn = |_| thread::Builder::new().name("fra-worker".into()).spawn_scoped(scope, || drain(&|_| ())).ok();
        let helpers: Vec<_> = (1..threads.min(jobs.len())).map_while(spawn).collect();
        let mut results = drain(progress);
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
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
        assert_eq!([1, 2, 8, 64].map(|cores| counts(0, cores)), [[1, 1, 1], [1, 1, 2], [7, 4, 8], [8, 4, 8]]);
        assert_eq!(counts(12, 2), [12, 6, 12]);
    }
}
