//! The memory that one import may use.

use parking_lot::Mutex;

use crate::error::{Result, ensure};

/// Accessors can be shared or made of zeros, so a tiny file can describe any amount of geometry. Real
/// files stay far below this much, plus [`DECODED_PER_BYTE`] for each of their bytes.
const DECODED_FREELY: u64 = 512 << 20;
const DECODED_PER_BYTE: u64 = 1000;

/// Is charged before anything that a file sizes is allocated. Nothing is paid back, so it bounds the
/// time that a small file can ask for, too.
pub(super) struct Budget {
    limit: u64,
    left: Mutex<Left>,
}

struct Left {
    in_all: u64,
    to_decode: u64,
}

impl Budget {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, left: Mutex::new(Left { in_all: limit, to_decode: DECODED_FREELY }) }
    }

    pub(super) fn left_to_read(&self) -> u64 {
        self.left.lock().in_all
    }

    pub(super) fn left_to_decode(&self) -> u64 {
        let left = self.left.lock();
        left.in_all.min(left.to_decode)
    }

    /// Counts a file that was read.
    pub(super) fn read(&self, bytes: usize) -> Result<()> {
        let mut left = self.left.lock();
        left.to_decode += bytes as u64 * DECODED_PER_BYTE;
        self.take(&mut left, "its data", bytes as u64)
    }

    /// Counts the texels of an image. One of a single colour rightly compresses to next to nothing.
    pub(super) fn texels(&self, bytes: u64) -> Result<()> {
        self.take(&mut self.left.lock(), "its pixels", bytes)
    }

    /// Counts anything else that is made from the files.
    pub(super) fn spend(&self, what: &str, bytes: usize) -> Result<()> {
        let (mut left, bytes) = (self.left.lock(), bytes as u64);
        self.take(&mut left, what, bytes)?;
        ensure!(
            bytes <= left.to_decode,
            Limit,
            "{what} would take {bytes} bytes, and the model over its limit for a file this small"
        );
        left.to_decode -= bytes;
        Ok(())
    }

    fn take(&self, left: &mut Left, what: &str, bytes: u64) -> Result<()> {
        let limit = self.limit;
        ensure!(
            bytes <= left.in_all,
            Limit,
            "{what} would take {bytes} bytes, and the model over its limit of {limit} bytes"
        );
        left.in_all -= bytes;
        Ok(())
    }
}
