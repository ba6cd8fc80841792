//! The library's log. Fra never prints: hosts poll the messages.

use std::collections::VecDeque;

use parking_lot::Mutex;
use safer_ffi::derive_ReprC;

/// Messages kept for a host that does not poll. Older ones are dropped.
const CAPACITY: usize = 1024;

static MESSAGES: Mutex<VecDeque<Message>> = Mutex::new(VecDeque::new());

/// How much a log message matters.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LogLevel {
    /// A fact, such as the device that was chosen.
    Info = 0,
    /// Something was left out or replaced, and work went on.
    Warning = 1,
    /// A fault that no call could return, such as a validation error.
    Error = 2,
}

/// One entry of the log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Message {
    /// How much it matters.
    pub level: LogLevel,
    /// What happened. It can hold text from files, control characters included.
    pub text: String,
}

/// Takes the oldest message of the process's log. Any thread may call it.
pub fn poll() -> Option<Message> {
    MESSAGES.lock().pop_front()
}

pub(crate) fn write(level: LogLevel, text: String) {
    let mut messages = MESSAGES.lock();
    if messages.len() == CAPACITY {
        messages.pop_front();
    }
    messages.push_back(Message { level, text });
}

/// Logs a formatted message at a [`LogLevel`] variant.
macro_rules! log {
    ($level:ident, $($format:tt)+) => {
        $crate::log::write($crate::log::LogLevel::$level, format!($($format)+))
    };
}

pub(crate) use log;
