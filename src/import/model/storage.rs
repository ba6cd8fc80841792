//! How a model holds its bytes and names.

use std::ffi::c_char;
use std::ops::{Deref, Range};
use std::sync::Arc;

use serde::Deserialize;

/// A part of a file, which shares the file's memory.
#[derive(Clone, Default)]
pub(crate) struct Bytes {
    file: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl Bytes {
    /// `len` bytes from `offset`, if there are that many.
    pub(crate) fn part(&self, offset: usize, len: usize) -> Option<Self> {
        let start = self.range.start.checked_add(offset)?;
        let end = start.checked_add(len).filter(|end| *end <= self.range.end)?;
        Some(Self { file: self.file.clone(), range: start..end })
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(file: Vec<u8>) -> Self {
        Self { range: 0..file.len(), file: Arc::new(file) }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.file[self.range.clone()]
    }
}

/// Text that C can borrow too: it is empty, or ends in its only NUL.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Option<String>")]
pub(crate) struct Text(Box<str>);

impl Text {
    pub(crate) fn new(text: &str) -> Self {
        if text.is_empty() { Self::default() } else { Self((text.replace('\0', "\u{fffd}") + "\0").into()) }
    }

    pub(crate) fn as_str(&self) -> &str {
        self.0.strip_suffix('\0').unwrap_or_default()
    }

    pub(crate) fn as_ptr(&self) -> *const c_char {
        if self.0.is_empty() { c"".as_ptr() } else { self.0.as_ptr().cast() }
    }
}

impl From<Option<String>> for Text {
    fn from(text: Option<String>) -> Self {
        Self::new(text.as_deref().unwrap_or_default())
    }
}
