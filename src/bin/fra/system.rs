//! What the program asks of the C library: signals, and a thread's clock.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering};
use std::time::Duration;

#[cfg(unix)]
const INTERRUPTIONS: &[c_int] = &[libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
#[cfg(not(unix))]
const INTERRUPTIONS: &[c_int] = &[libc::SIGINT, libc::SIGTERM];
/// `timeout` and terminals can send one request twice, so only a signal this much later means "at once".
const REPEAT_SECONDS: u64 = 2;
/// How long the program may take to end, in case a script hangs where it cannot be interrupted.
#[cfg(unix)]
const GRACE_SECONDS: u32 = 30;

/// The first signal, or 0, and the second in which it came.
static SIGNAL: AtomicI32 = AtomicI32::new(0);
static SIGNAL_TIME: AtomicU64 = AtomicU64::new(u64::MAX);

extern "C" fn note_signal(signal: c_int) {
    // SAFETY: `time` takes null, and may be called in a signal's handler.
    let now = unsafe { libc::time(std::ptr::null_mut()) } as u64;
    if SIGNAL.compare_exchange(0, signal, Ordering::SeqCst, Ordering::SeqCst).is_ok() {
        SIGNAL_TIME.store(now, Ordering::SeqCst);
        #[cfg(unix)]
        // SAFETY: `alarm` takes any number, and may be called in a signal's handler.
        unsafe {
            libc::alarm(GRACE_SECONDS);
        }
    } else if now.saturating_sub(SIGNAL_TIME.load(Ordering::SeqCst)) >= REPEAT_SECONDS {
        end_by(signal);
    }
}

/// From now on, Ctrl+C, SIGTERM and a closed terminal only set [`is_interrupted`].
pub fn catch_interruptions() {
    // A limit on the size of files then fails the write, as a full disk does, and does not end the program.
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    for signal in INTERRUPTIONS {
        // SAFETY: the handler touches only atomics, and calls only what a handler may.
        unsafe {
            // What `nohup` or a shell has turned off stays off.
            if libc::signal(*signal, note_signal as *const () as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(*signal, libc::SIG_IGN);
            }
        }
    }
}

pub fn is_interrupted() -> bool {
    SIGNAL.load(Ordering::SeqCst) != 0
}

/// Ends the process by the signal that it got, if any. That is how a shell knows to stop its loop.
pub fn end_if_interrupted() {
    if is_interrupted() {
        end_by(SIGNAL.load(Ordering::SeqCst));
    }
}

fn end_by(signal: c_int) {
    // SAFETY: both take any signal's number, and may be called in a signal's handler.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

/// The time for which this thread has run.
#[cfg(unix)]
pub fn cpu_time() -> Duration {
    let mut time = libc::timespec::default();
    // SAFETY: the pointer is to a `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Without a clock for each thread, the wall's stands in.
#[cfg(not(unix))]
pub fn cpu_time() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}
