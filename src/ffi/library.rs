//! What belongs to no object: the version, the last error and the log.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_void};

use super::support::*;
use crate::error::Status;
use crate::log::{self, LogLevel};

thread_local! {
    static POLLED: RefCell<CString> = RefCell::default();
}

/// The library's version as `major * 1000000 + minor * 1000 + patch`, like `FRA_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn fra_version() -> u32 {
    env!("CARGO_PKG_VERSION").split('.').fold(0, |number, part| number * 1000 + part.parse().unwrap_or(0))
}

/// The library's version as text, such as "0.1.0". It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn fra_version_string() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why the last failed call on this thread failed, or "". It is valid until another one fails there.
#[unsafe(no_mangle)]
pub extern "C" fn fra_last_error() -> *const c_char {
    last_error()
}

/// Takes the oldest message of the log, which keeps the last 1,024. The message is null when there is
/// none, and otherwise valid until this thread polls again. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_log_poll(out_level: *mut LogLevel, out_message: *mut *const c_char) -> Status {
    guard("fra_log_poll", || {
        // SAFETY: the header's rule for pointers.
        let (out_level, out_message) = unsafe { (out("out_level", out_level)?, out("out_message", out_message)?) };
        let message = log::poll();
        out_level.write(message.as_ref().map_or(LogLevel::Info, |message| message.level));
        out_message.write(message.map_or(std::ptr::null(), |message| {
            POLLED.set(c_string(&message.text));
            POLLED.with_borrow(|text| text.as_ptr())
        }));
        Ok(())
    })
}

/// Sends the log to `callback`, or back to polling if that is null. Messages are delivered as a call
/// into Fra returns, on its thread, and never on two threads at once. `user` may be null. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_log_set_callback(callback: LogCallback, user: *mut c_void) -> Status {
    guard("fra_log_set_callback", || {
        set_log_callback(callback, user);
        Ok(())
    })
}
