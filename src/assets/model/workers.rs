//! Threads that share a list of jobs, and end with it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use crate::error::{Result, error};

/// Each thread may hold a decoded image, so more of them would cost much memory for little time.
const MOST_BY_DEFAULT: usize = 8;

/// The number of threads that an option of `threads` stands for.
pub(crate) fn count(threads: usize) -> usize {
    match threads {
        0 => thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_BY_DEFAULT)),
        _ => threads.min(256),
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
