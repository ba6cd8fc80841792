//! Hands text to C, and the log to the host's callback.

use std::cell::Cell;
use std::ffi::{CString, c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::ReentrantMutex;

use crate::log::{self, LogLevel};

/// Receives a log message, which is valid until it returns.
pub type LogCallback = Option<unsafe extern "C" fn(user: *mut c_void, level: LogLevel, message: *const c_char)>;

/// The callback and its user pointer. The lock is held during delivery, so once the callback is
/// replaced, no other thread is still inside the old one.
static CALLBACK: ReentrantMutex<Cell<(LogCallback, usize)>> = ReentrantMutex::new(Cell::new((None, 0)));
static HAS_CALLBACK: AtomicBool = AtomicBool::new(false);

thread_local! {
    static DELIVERING: Cell<bool> = const { Cell::new(false) };
}

/// Runs at the end of each call, so that the callback is never on a thread of Fra's or the driver's.
#[inline]
pub(super) fn deliver_log() {
    if !HAS_CALLBACK.load(Ordering::Relaxed) || DELIVERING.replace(true) {
        return;
    }
    if let Some(slot) = CALLBACK.try_lock() {
        while let (Some(callback), user) = slot.get()
            && let Some(message) = log::poll()
        {
            // SAFETY: the host vouched for the callback and its pointer when it set them.
            unsafe { callback(user as *mut c_void, message.level, c_string(&message.text).as_ptr()) };
        }
    }
    DELIVERING.set(false);
}

pub(in crate::ffi) fn set_log_callback(callback: LogCallback, user: *mut c_void) {
    CALLBACK.lock().set((callback, user as usize));
    HAS_CALLBACK.store(callback.is_some(), Ordering::Relaxed);
}

/// Text for C. A NUL, which a name from a file can hold, would cut it short.
pub(in crate::ffi) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
