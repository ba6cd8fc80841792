//! The memory that one import may use.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Result, error};

/// Is charged before anything that a file sizes is allocated. Nothing is paid back, so it bounds the
/// time that a small file can ask for, too.
pub(super) struct Budget {
    limit: u64,
    left: AtomicU64,
}

impl Budget {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, left: AtomicU64::new(limit) }
    }

    pub(super) fn left(&self) -> u64 {
        self.left.load(Ordering::Relaxed)
    }

    pub(super) fn spend(&self, what: &str, bytes: usize) -> Result<()> {
        let spent = self.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes as u64));
        spent.map(drop).map_err(|_| {
            error!(Limit, "{what} would take {bytes} bytes, and the model over its limit of {} bytes", self.limit)
        })
    }
}
