//! What a fault costs, and how a message names the part that it is in.

use crate::error::{Error, Status};

/// Whether an error refuses the whole model, and not just the part that it is in.
pub(super) fn is_fatal(error: &Error) -> bool {
    matches!(error.status(), Status::Limit | Status::OutOfMemory)
}

/// Names an entry of the file in a message, such as `node 3 "Wheel"`.
pub(super) fn label(kind: &str, index: usize, name: &str) -> String {
    match name {
        "" => format!("{kind} {index}"),
        name => format!("{kind} {index} \"{name:.100}\""),
    }
}
