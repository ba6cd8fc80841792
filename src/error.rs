//! The one error type, and the result code that it becomes in C.

use std::fmt::Display;

use safer_ffi::derive_ReprC;

/// What a call came to. `fra_last_error` has the message of any result but `FRA_STATUS_OK`.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The call did what it says.
    Ok = 0,
    /// An argument or a field is null, not finite or out of range.
    InvalidArgument = 1,
    /// An id is 0, stale, of another kind or from another owner.
    InvalidId = 2,
    /// The call is not allowed at this point, such as ending a frame that has not begun.
    InvalidState = 3,
    /// A file cannot be read or written.
    File = 4,
    /// A file or a block of memory does not hold what it should.
    InvalidData = 5,
    /// The device, the system or Fra lacks a feature that the call needs.
    Unsupported = 6,
    /// A documented limit or a configured budget would be passed.
    Limit = 7,
    /// The host or the device is out of memory.
    OutOfMemory = 8,
    /// The device is lost. Destroy the engine and its renderers, and make new ones.
    DeviceLost = 9,
    /// The window's surface is lost. Destroy its renderer, and make a new one.
    SurfaceLost = 10,
    /// The Vulkan driver or the window system failed in another way.
    System = 11,
    /// A bug in Fra. The objects that the call was given can only be destroyed.
    Internal = 12,
}

/// A failure: its kind, and a message that names the argument or file and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    status: Status,
    message: String,
}

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    /// The kind of failure.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Puts what was being worked on, such as a file's name, before the message.
    pub(crate) fn within(self, subject: impl Display) -> Self {
        Self::new(self.status, format!("{subject}: {}", self.message))
    }
}

/// Makes an [`Error`] from a [`Status`] variant and a format string.
macro_rules! error {
    ($status:ident, $($format:tt)+) => {
        $crate::error::Error::new($crate::error::Status::$status, format!($($format)+))
    };
}

/// Returns an [`Error`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $status:ident, $($format:tt)+) => {
        // Matched, not negated, so that a comparison with NaN reads as the failure that it is.
        match $condition {
            true => {}
            false => return Err($crate::error::error!($status, $($format)+)),
        }
    };
}

pub(crate) use {ensure, error};
