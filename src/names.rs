//! Compares names as they read. An accent may be part of its letter (NFC) or follow it (NFD): keyboards give the
//! first, and macOS's file names often have the second.

use std::borrow::Cow;
use std::collections::HashMap;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// A name that is looked for.
#[derive(Clone, Debug)]
pub struct Wanted<'a> {
    text: Cow<'a, str>,
    /// Such a name has one spelling, so its bytes are compared as they are.
    is_ascii: bool,
}

impl<'a> Wanted<'a> {
    /// Readies a name to be compared with many.
    pub fn new(name: &'a str) -> Self {
        Self { text: composed(name), is_ascii: name.is_ascii() }
    }

    /// Whether it is `name`. Letter case counts.
    #[inline]
    pub fn is(&self, name: &str) -> bool {
        if self.is_ascii { name == self.text } else { composed(name) == self.text }
    }
}

/// A name in lower case and in NFC, for comparisons in which letter case does not count.
pub fn folded(name: &str) -> String {
    let lower = name.to_lowercase();
    if is_composed(&lower) { lower } else { lower.nfc().collect() }
}

/// A name in NFC.
pub fn composed(name: &str) -> Cow<'_, str> {
    if is_composed(name) { name.into() } else { name.nfc().collect::<String>().into() }
}

fn is_composed(name: &str) -> bool {
    name.is_ascii() || is_nfc_quick(name.chars()) == IsNormalized::Yes
}

/// Finds entries by name in constant time. Of those that share a name, the first that it was given counts.
pub(crate) struct NameIndex(HashMap<Box<str>, usize>);

impl NameIndex {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.0.get(&*composed(name)).copied()
    }
}

impl<'a> FromIterator<(usize, &'a str)> for NameIndex {
    fn from_iter<I: IntoIterator<Item = (usize, &'a str)>>(entries: I) -> Self {
        let mut indices = HashMap::new();
        for (index, name) in entries {
            indices.entry(composed(name).into()).or_insert(index);
        }
        Self(indices)
    }
}
