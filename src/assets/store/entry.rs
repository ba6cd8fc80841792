//! The name, the contents and the checksum of an entry.

use std::fmt;

use bytemuck::Pod;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

/// Raise it when an entry's layout changes, or what is made from the same input.
const FORMAT: u64 = 1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub(super) u128);

impl Key {
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut hasher = Xxh3::with_seed(FORMAT);
        for part in [env!("CARGO_PKG_VERSION").as_bytes()].into_iter().chain(parts) {
            hasher.update(&(part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Self(hasher.digest128())
    }

    /// The key of one of several things that are made from the same input.
    pub fn with(self, variant: &str) -> Self {
        Self::of([&self.0.to_le_bytes()[..], variant.as_bytes()])
    }

    /// What follows an entry where it is stored.
    pub(super) fn seal(self, entry: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(entry, self.0 as u64).to_le_bytes()
    }

    /// The entry without its seal, unless it is damaged or another key's.
    pub(super) fn open(self, mut sealed: Vec<u8>) -> Option<Vec<u8>> {
        let len = sealed.split_last_chunk().filter(|(entry, seal)| self.seal(entry) == **seal)?.0.len();
        sealed.truncate(len);
        Some(sealed)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

/// An entry is lists, each after its length in bytes.
#[derive(Default)]
pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub fn list<T: Pod>(&mut self, items: &[T]) -> &mut Self {
        self.0.extend((size_of_val(items) as u64).to_le_bytes());
        self.0.extend_from_slice(bytemuck::cast_slice(items));
        self
    }

    pub fn finish(self) -> Vec<u8> {
        self.0
    }
}

pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(entry: &'a [u8]) -> Self {
        Self(entry)
    }

    pub fn is_at_end(&self) -> bool {
        self.0.is_empty()
    }

    pub fn list<T: Pod>(&mut self) -> Option<Vec<T>> {
        let len = u64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?);
        let bytes = self.0.split_off(..usize::try_from(len).ok()?)?;
        bytes.len().is_multiple_of(size_of::<T>()).then(|| bytemuck::pod_collect_to_vec(bytes))
    }
}
