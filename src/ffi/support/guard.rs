//! Turns errors and panics into result codes and the thread's last error.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::messages::{c_string, deliver_log};
use crate::error::{Error, Result, Status, error};

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
    static INSIDE_CALL: Cell<bool> = const { Cell::new(false) };
}

/// Runs the body of the export named `call`.
#[inline]
pub(in crate::ffi) fn guard(call: &str, body: impl FnOnce() -> Result<()>) -> Status {
    silence_panics();
    let outer = INSIDE_CALL.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    INSIDE_CALL.set(outer);
    // Before the last error is set, since the host's callback may call Fra.
    deliver_log();
    match outcome {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(error)) => fail(call, &error),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            fail(call, &error!(Internal, "a bug in Fra: {}", text.unwrap_or("panic")))
        }
    }
}

/// The default hook prints, which a library must not. Panics outside Fra's calls still reach it.
#[inline]
fn silence_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            // A worker's panic is thrown again on the thread that made the call.
            if !INSIDE_CALL.get() && std::thread::current().name() != Some("fra-worker") {
                previous(info);
            }
        }));
    });
}

#[cold]
fn fail(call: &str, error: &Error) -> Status {
    // A call from a thread's destructor can find the slot gone; the code is still returned.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&format!("{call}: {error}"))));
    error.status()
}

pub(in crate::ffi) fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
